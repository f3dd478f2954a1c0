"""How an experiment is being looked at. It is saved with the experiment, and is never undone."""

from dataclasses import dataclass, field

from linreg_gui.basics.declaration import Settings, check_item_count, setting
from linreg_gui.experiment.document import MAX_RUNS, Experiment
from linreg_gui.experiment.zoom import Zoom
from linreg_gui.optimize.settings import MAX_STEPS

SURFACE_PLOTS = {
    "contours": "Cost contours",
    "bowl": "The bowl",
    "surface": "Surface in 3D",
    "scalings": "Raw against normalized",
}
CURVE_PLOTS = {
    "cost": "Cost curve",
    "parameters": "Parameters by step",
    "rates": "Rate map",
    "penalty": "Penalty path",
    "degrees": "Error by degree",
}
READOUTS = {
    "runs": "Runs",
    "parameters": "Parameters",
    "step": "This step",
    "maths": "Maths",
    "iterations": "Iterations",
    "errors": "Errors",
}
_MOST_ABOVE_THE_TABLE = 6
"""More small plots than this need the whole area to be legible."""


@dataclass(frozen=True)
class View(Settings):
    selected: int = setting(int, "Run", "the selected run", default=0, low=0, high=MAX_RUNS - 1)
    own_models: bool = setting(
        bool, "Own models", "edit only the selected run's model, even if all agree", default=False
    )
    surface_plot: str = setting(
        str, "Plot", "the picture of the cost surface", default="contours", choices=SURFACE_PLOTS
    )
    curve_plot: str = setting(
        str, "Plot", "the picture of progress", default="cost", choices=CURVE_PLOTS
    )
    filling: str | None = setting(
        str,
        "Fill the window",
        "the place whose plot fills the window",
        default=None,
        choices={"fit": "Fit", "surface": "Cost surface", "curve": "Progress"},
    )
    side_by_side: bool = setting(bool, "Side by side", "a small plot for each run", default=False)
    repeated: str = setting(
        str,
        "Plot",
        "the picture that each run gets, side by side",
        default="contours",
        choices={"contours": "Cost contours", "fit": "Fit", "cost": "Cost curve"},
    )
    run_table: bool | None = setting(
        bool,
        "Run table",
        "side by side: the runs' table and their progress underneath; else if there is room",
        default=None,
    )
    fit_feature: str | None = setting(
        str, "Against", "the feature to plot the fit against; else actual values", default=None
    )
    residuals: str = setting(
        str,
        "Residuals",
        "how the selected run's errors are drawn, and what else the plot shows",
        default="none",
        choices={
            "none": "No residuals",
            "sticks": "Sticks",
            "squares": "Squares",
            "fitted": "Residuals against fitted",
        },
    )
    colour_by: str | None = setting(
        str, "Colour points by", "the category that colours the rows", default=None
    )
    band: bool = setting(
        bool,
        "95% band",
        "for unpenalized least squares against a feature: the exact line's confidence interval",
        default=False,
    )
    truth: bool = setting(
        bool,
        "True line and fresh samples",
        "for generated data against a feature: the trend, and the fits to other draws of the noise",
        default=False,
    )
    edit_points: bool = setting(
        bool, "Edit points", "click to add, drag to move, right-click to delete", default=False
    )
    cost_scale: str = setting(
        str,
        "Scale",
        "the cost axis",
        default="linear",
        choices={"linear": "Linear", "log": "Logarithmic", "excess": "Above the minimum"},
    )
    step_scale: str = setting(
        str,
        "Step axis",
        "how steps are spaced; automatic is logarithmic when the early ones do most of the work",
        default="auto",
        choices={
            "auto": "Auto steps",
            "linear": "Linear steps",
            "log": "Log steps",
            "epochs": "Epochs",
        },
    )
    parameter: int | None = setting(
        int, "Parameter", "the element of θ to follow by step; else all", default=None, low=0
    )
    across: int | None = setting(
        int, "Across", "the element of θ on the x axis", default=None, low=0
    )
    up: int | None = setting(
        int, "Up", "the element of θ on the y axis, and the bowl's", default=None, low=0
    )
    equal_axes: bool = setting(bool, "Equal axes", "draw right angles true", default=False)
    azimuth: float | None = setting(
        float, "Turn", "of the 3D surface, in degrees; else to face the way down", default=None
    )
    elevation: float = setting(
        float, "Tilt", "of the 3D surface, in degrees", default=34.0, low=0, high=90
    )
    hide_answers: bool = setting(
        bool,
        "Hide the answers",
        "show nothing that gives the outcome away until the run gets there",
        default=False,
    )
    readout: str = setting(str, "Read-out", "the tab in front", default="runs", choices=READOUTS)
    shares: bool = setting(
        bool, "Each row’s share", "open This step to the rows behind the gradient", default=False
    )
    marked_row: int | None = setting(
        int, "Marked row", "the row that the shares and the fit plot point at", default=None, low=0
    )
    step: int = setting(int, "Step", "the cursor", default=0, low=0, high=MAX_STEPS)
    zooms: tuple[Zoom, ...] = setting(
        Zoom, "Zooms", "the plots that are zoomed or panned", default=(), many=True
    )

    def __post_init__(self) -> None:
        if isinstance(self.zooms, list | tuple):
            check_item_count("zooms", self.zooms)
            object.__setattr__(self, "zooms", tuple(map(Zoom.of, self.zooms)))
        super().__post_init__()

    def shows_run_table(self, runs: int) -> bool:
        """Side by side, under so many small plots."""
        return runs <= _MOST_ABOVE_THE_TABLE if self.run_table is None else self.run_table

    @property
    def shows_shares(self) -> bool:
        return self.shares and self.readout == "step"


@dataclass(frozen=True)
class Scene:
    """What a file or a lesson holds."""

    experiment: Experiment
    view: View = field(default_factory=View)
