"""Every plot, by its key in `View`. A plot's code is imported when it is first shown."""

from importlib import import_module

from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.plots.pane import Pane

# The module, then its panes from left to right.
PLOTS = {
    "fit": ("fit", "FitPane"),
    "contours": ("contours", "ContourPane"),
    "bowl": ("bowl", "BowlPane"),
    "surface": ("surface", "SurfacePane"),
    "scalings": ("scalings", "RawPane", "NormalizedPane"),
    "cost": ("cost", "CostPane"),
    "parameters": ("parameters", "ParameterPane"),
    "rates": ("rate_map", "RateMapPane"),
    "penalty": ("penalty", "PenaltyPane"),
}


def pane_types(key: str) -> list[type[Pane]]:
    module, *names = PLOTS[key]
    return [getattr(import_module(f"linreg_gui.ui.plots.{module}"), name) for name in names]


def drawable(key: str, frame: Frame) -> str:
    """With one parameter there are no contours and no surface, so the bowl stands in."""
    return "bowl" if key in ("contours", "surface") and frame.problem.size == 1 else key
