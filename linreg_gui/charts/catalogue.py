"""Every plot, by its name in `View`. A plot's code is imported when it is first shown."""

from importlib import import_module

from linreg_gui.charts.plot import Plot
from linreg_gui.experiment.frame import Frame

# The module, then its plots from left to right.
PLOTS = {
    "fit": ("fit", "FitPlot"),
    "contours": ("contours", "ContourPlot"),
    "bowl": ("bowl", "BowlPlot"),
    "surface": ("surface", "SurfacePlot"),
    "scalings": ("scalings", "RawPlot", "NormalizedPlot"),
    "cost": ("cost", "CostPlot"),
    "parameters": ("parameters", "ParameterPlot"),
    "rates": ("rate_map", "RateMapPlot"),
    "penalty": ("penalty_path", "PenaltyPathPlot"),
    "degrees": ("degree_plot", "DegreePlot"),
    "hidden": ("hidden", "HiddenPlot"),
}
_ALL_ANSWER = ("rates", "penalty", "degrees")


def plot_types(name: str) -> list[type[Plot]]:
    module, *classes = PLOTS[name]
    return [getattr(import_module(f"linreg_gui.charts.{module}"), each) for each in classes]


def shown_for(name: str, frame: Frame) -> str:
    """What is drawn of this frame where a plot is asked for."""
    return "hidden" if frame.hides and name in _ALL_ANSWER else drawable(name, frame)


def drawable(name: str, frame: Frame) -> str:
    """With one parameter there are no contours and no surface, so the bowl stands in."""
    return "bowl" if name in ("contours", "surface") and frame.problem.size == 1 else name
