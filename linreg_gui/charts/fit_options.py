"""Which of the fit plot's settings apply to a frame, and their choices."""

from linreg_gui.charts.fit_answers import truth_along
from linreg_gui.charts.guessing import can_place_points
from linreg_gui.charts.projection import needs_a_column, projection_of
from linreg_gui.charts.row_colours import colouring_columns
from linreg_gui.charts.section import variables
from linreg_gui.experiment.frame import Frame

FIT_OPTIONS = ("colour_by", "band", "truth")
"""These have no control of their own, and are in the menu of residuals."""


def fit_choices(name: str, frame: Frame) -> dict[str | None, str] | None:
    """They are empty for a switch; None if the setting does not apply."""
    dataset = frame.problem.dataset
    across, residuals = projection_of(dataset, frame.view)
    choices: dict[str | None, str] = {}
    if name == "fit_feature":
        choices = {} if needs_a_column(dataset) else {None: "Predicted against actual"}
        choices |= {column: f"Against {column}" for column in variables(dataset)}
        applies = len(choices) > 1 and not residuals
    elif name == "colour_by":
        choices = {None: "Nothing", **{column: column for column in colouring_columns(dataset)}}
        applies = len(choices) > 1
    elif name == "band":
        problems = [run.plan.problem for run in frame.runs] or [frame.problem]
        applies = across is not None and any(problem.uncertainty for problem in problems)
    elif name == "truth":
        applies = truth_along(dataset, across) is not None
    else:
        applies = can_place_points(dataset, across)
    return choices if applies else None
