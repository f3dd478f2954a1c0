"""Which plots a figure holds, and the numbers that they need."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request, Study
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS, View

_SLICE_SECONDS = 0.02


def view_for(view: View, key: str) -> View:
    """The view in which the window would show this figure's plots, and no editing aids."""
    view = replace(view, edit_points=False, side_by_side=view.side_by_side and key == "all")
    if key == "all" and not view.side_by_side:
        return view
    return replace(
        view,
        surface_plot=key if key in SURFACE_PLOTS else "contours",
        curve_plot=key if key in CURVE_PLOTS else view.curve_plot,
    )


def plots_in(frame: Frame, key: str) -> list[str]:
    """Side by side, the first is the one that is repeated."""
    view = frame.view
    if key != "all":
        return [key]
    if view.side_by_side:
        return [view.repeated, *[view.curve_plot] * view.shows_run_table(len(frame.runs))]
    places = {"fit": "fit", "surface": view.surface_plot, "curve": view.curve_plot}
    return [places[view.filling]] if view.filling else list(places.values())


def settled_frame(engine: Engine, request: Request, progress: Progress = unwatched) -> Frame:
    """As `Engine.complete`, but in slices, so that `progress` can stop it."""

    def work_a_little() -> Frame:
        deadline = time.perf_counter() + _SLICE_SECONDS
        return engine.frame(request, lambda: time.perf_counter() > deadline, lambda _: progress(0))

    while not (frame := work_a_little()).settled:
        reached = max((run.trace.steps[-1] for run in frame.runs), default=0)
        progress(min(1, reached / max(1, frame.last_step)))
    return frame


def with_view(frame: Frame, view: View, progress: Progress = unwatched) -> Frame:
    """The frame under another view. Runs are computed again only if they must be."""
    request, earlier = Request(frame.experiment, view, built=frame.problem), frame.view
    if (
        frame.step != min(view.step, frame.last_step)
        or (earlier.selected, earlier.hide_answers) != (view.selected, view.hide_answers)
        or view.surface_plot == "scalings" != earlier.surface_plot
    ):
        return settled_frame(Engine(), request, progress)
    # Until a frame has settled, its studies may be half done.
    return replace(frame, request=request, results=frame.results if frame.settled else {})


def with_studies(
    frame: Frame, studies: Iterable[Study[Any]], progress: Progress = unwatched
) -> Frame:
    results = dict(frame.results)
    for study in studies:
        results[study] = None
        for result in study(frame.problem):
            progress(0)
            if result is not None:
                results[study] = result
    return replace(frame, results=results)
