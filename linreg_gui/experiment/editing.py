"""Where an edit of the model goes: to every run, or to the selected one."""

from typing import Any

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import View


def shares_one_model(experiment: Experiment, view: View) -> bool:
    return not (experiment.models_differ or view.own_models)


def with_model_edit(experiment: Experiment, view: View, **changes: Any) -> Experiment:
    """What a run cannot have to itself, such as the target, goes to every run regardless."""
    if shares_one_model(experiment, view) or not experiment.runs:
        return experiment.with_model(**changes)
    return experiment.with_model(min(view.selected, len(experiment.runs) - 1), **changes)
