"""A checked log as an experiment, to be seen beside the right run."""

from linreg_gui.diagnosis.check.finding import Finding
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View


def scene_of(finding: Finding) -> Scene:
    """The learner's run, if the log gives one, and then the right run; at the first wrong step."""
    runs = (*filter(None, [finding.logged_run]), finding.right_run)
    experiment = Experiment(finding.table, finding.model, runs, note=finding.message)
    return Scene(experiment, View(step=finding.marked_step or 0))
