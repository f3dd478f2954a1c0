"""What the user can do to the choice of features and target."""

from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.data.columns import likely_targets
from linreg_gui.data.derived import gives_away
from linreg_gui.data.parsing import column_for
from linreg_gui.data.table import Column
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.workspace.workspace import Workspace


def choose_features(workspace: Workspace, features: Sequence[str], target: str) -> None:
    """Change the features without changing the target, or whether it counts as guessed."""

    def choose(experiment: Experiment) -> Experiment:
        table = experiment.table
        likeliest = likely_targets(table, [column_for(table, name) for name in features])[:1]
        guessed = experiment.model.target is None and [c.name for c in likeliest] == [target]
        named = experiment if guessed else _naming_target(experiment, target)
        return with_model_edit(named, workspace.view, features=features)

    workspace.edit(choose)


def choose_target(workspace: Workspace, target: Column) -> None:
    old = workspace.frame.problem.dataset.target

    def choose(experiment: Experiment) -> Experiment:
        table, edited = experiment.table, experiment.with_model(target=target.name)
        for index, model in enumerate(experiment.models):
            # Default features follow the target, as they do in the command.
            if model.features:
                chosen = (column_for(table, name) for name in model.features)
                kept = [c.name for c in chosen if not gives_away(c, target)]
                # If the new target was the only feature, the two change places.
                edited = edited.with_model(index, features=kept or [old.name])
        return edited

    workspace.edit(choose)


def keep_target(workspace: Workspace, target: str) -> None:
    """Confirm a target that was guessed."""
    workspace.edit(lambda experiment: _naming_target(experiment, target))


def _naming_target(experiment: Experiment, target: str) -> Experiment:
    """θ keeps its meaning, so the runs keep their starts."""
    return replace(experiment, model=replace(experiment.model, target=target))
