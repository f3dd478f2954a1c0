"""The bundled lessons: one TOML file each in `resources/lessons`, laid out as a saved one is."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from linreg_gui.experiment.lesson.pages import Lesson
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments import stored_lesson

_WRAP = re.compile(r"(?<!\n)\n(?!\n)")


@dataclass(frozen=True)
class BundledLesson:
    key: str
    title: str
    text: str
    """Its file, which is not parsed until the lesson is wanted."""

    def read(self) -> Lesson:
        """Always the same object, so that its tables compare equal."""
        return self._lesson

    def scene(self) -> Scene:
        return self.read().scene()

    @cached_property
    def _lesson(self) -> Lesson:
        return stored_lesson.restore(_unwrapped(tomllib.loads(self.text)) | {"key": self.key})


@cache
def lessons() -> tuple[BundledLesson, ...]:
    """Every lesson, in the order of the files' names."""
    found = []
    for file in sorted((files("linreg_gui.resources") / "lessons").iterdir(), key=lambda f: f.name):
        if not file.name[0].isdigit():
            continue  # Such as the .DS_Store that macOS leaves.
        text = file.read_text(encoding="utf-8")
        title = tomllib.loads(text.partition("\n")[0])["title"]
        found.append(BundledLesson(file.name.removesuffix(".toml").partition("-")[2], title, text))
    return tuple(found)


def _unwrapped(value: Any) -> Any:
    """Join the lines of each paragraph, which the files break only to stay legible."""
    if isinstance(value, Mapping):
        return {key: _unwrapped(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_unwrapped, value))
    return _WRAP.sub(" ", value) if isinstance(value, str) else value
