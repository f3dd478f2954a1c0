"""`--figure` and its options."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.figure_settings import Figure
from linreg_gui.cli.arguments import flag_of
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.view import Scene
from linreg_gui.model.problem import Problem

_PREFIX = "figure_"
FIGURE_OPTIONS = {_PREFIX + name: each for name, each in Figure.declared().items()}


def figure_of(given: Mapping[str, Any]) -> Figure:
    """A width or a height implies a custom size."""
    chosen = {
        name.removeprefix(_PREFIX): declaration.accept(flag_of(name), given[name])
        for name, declaration in FIGURE_OPTIONS.items()
        if name in given
    }
    if chosen and "figure" not in given:
        raise InputError(f"{flag_of(_PREFIX + next(iter(chosen)))} needs --figure FILE.")
    if (others := chosen.keys() - {"title"}) and _is_page(given["figure"]):
        raise InputError(f"{flag_of(_PREFIX + min(others))} is for a picture, not a web page.")
    if chosen.keys() & {"width", "height"} and chosen.setdefault("size", "custom") != "custom":
        raise InputError("Give --figure-size, or a width and a height, but not both.")
    figure = Figure(**chosen)
    if chosen and given["figure"].suffix.lower() == ".gif":
        figure.check_gif_size()
    elif "speed" in chosen:
        raise InputError("--figure-speed is for a figure whose name ends in .gif.")
    return figure


def draw_figure(scene: Scene, opened: Scene, figure: Figure, path: Path, built: Problem) -> None:
    """A picture is of the last step, unless that would give hidden answers away."""
    if _is_page(path):
        from linreg_gui.files.web.document import save_web_page

        # Options change the page that a lesson is open at, and none of the others.
        if scene != opened:
            scene = replace(scene, experiment=replace(scene.experiment, lesson=None))
        save_web_page(scene, path, built=built, title=figure.title)
        return
    from linreg_gui.ui.figures.headless import save_figure_headless

    if not scene.view.hide_answers:
        scene = replace(scene, view=replace(scene.view, step=MAX_TICK))
    save_figure_headless(scene, path, built, figure)


def _is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"
