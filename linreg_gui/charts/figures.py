"""Which plots a figure holds, and the numbers that they need."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request, Study
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS, View

FIGURES = {"all": "All plots", "fit": "Fit", **SURFACE_PLOTS, **CURVE_PLOTS}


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


def plots_in(view: View, key: str) -> list[str]:
    if key != "all":
        return [key]
    return [view.repeated] if view.side_by_side else ["fit", view.surface_plot, view.curve_plot]


def with_view(frame: Frame, view: View) -> Frame:
    """The frame under another view. Runs are computed again only if they must be."""
    request = Request(frame.experiment, view, built=frame.problem)
    compares_scalings = view.surface_plot == "scalings"
    if (
        frame.step != min(view.step, frame.last_step)
        or frame.view.selected != view.selected
        or (compares_scalings and (frame.twin is None or frame.view != view))
    ):
        return Engine().complete(request)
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
