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
}


def plot_types(name: str) -> list[type[Plot]]:
    module, *classes = PLOTS[name]
    return [getattr(import_module(f"linreg_gui.charts.{module}"), each) for each in classes]


def drawable(name: str, frame: Frame) -> str:
    """With one parameter there are no contours and no surface, so the bowl stands in."""
    return "bowl" if name in ("contours", "surface") and frame.problem.size == 1 else name
