"""The lessons: prepared experiments, one TOML file each in `resources/lessons`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from linreg_gui.experiment.view import Scene
from linreg_gui.files.examples import example
from linreg_gui.files.experiments.archive import scene_from_settings


@dataclass(frozen=True)
class BundledLesson:
    key: str
    title: str
    text: str
    question: str
    example: str
    settings: Mapping[str, Any]
    """The tables `model`, `runs` and `view`, as in an experiment file."""

    def scene(self) -> Scene:
        data = example(self.example)
        model = {"target": data.target, "features": list(data.features)}
        model |= self.settings.get("model", {})
        note = f"{self.title}\n\n{self.text}\n\nTry: {self.question}"
        changes = {"model": model, "note": note}
        return scene_from_settings(data.read(), {**self.settings, **changes})


@cache
def lessons() -> tuple[BundledLesson, ...]:
    """Every lesson, in the order of the files' names."""
    found = []
    for file in sorted((files("linreg_gui.resources") / "lessons").iterdir(), key=lambda f: f.name):
        if not file.name[0].isdigit():
            continue  # Such as the .DS_Store that macOS leaves.
        settings = tomllib.loads(file.read_text(encoding="utf-8"))
        words = [" ".join(settings.pop(key).split()) for key in ("title", "text", "question")]
        key = file.name.removesuffix(".toml").partition("-")[2]
        found.append(
            BundledLesson(key, words[0], words[1], words[2], settings.pop("example"), settings)
        )
    return tuple(found)
