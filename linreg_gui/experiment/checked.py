"""A checked log as an experiment, to be seen beside the right run."""

from dataclasses import replace

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.diagnosis.check.checker import check_log
from linreg_gui.diagnosis.check.finding import Finding
from linreg_gui.diagnosis.check.precision import of_values
from linreg_gui.diagnosis.check.record import Record, nothing
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.settings import MAX_STEPS, Run


def check_run(table: Table, model: Model, run: Run, progress: Progress = unwatched) -> Finding:
    """Check the path in a run's log, on the model that it is shown on."""
    assert run.log
    steps, thetas = run.log.steps, of_values(run.log.thetas)
    record = Record(steps, thetas, nothing(len(steps)), numbered=True, alpha=run.alpha)
    return check_log(table, model, [record], ("scale", "intercept"), progress)


def with_finding(log: Log, finding: Finding) -> Log:
    diverges = finding.status == "diverged"
    return replace(log, wording=finding.wording, wrong_step=finding.marked_step, diverges=diverges)


def scene_of(finding: Finding) -> Scene:
    """The learner's run and then the right run, at the first wrong step.

    If the log gives no path to draw, the finding is the note.
    """
    table, model, run = finding.table, finding.model, finding.logged_run
    if not (run and run.log):
        return Scene(Experiment(table, model, (finding.right_run,), note=finding.message))
    log = replace(with_finding(run.log, finding), checked_on=(table, model))
    # The learner's line is the dashed one, so that the right one shows through where they agree.
    runs, styles = (replace(run, log=log), finding.right_run), (RunStyle(1), RunStyle(0))
    step = log.wrong_step
    if step is None:
        step = log.step_from(0, 1) if log.diverges else int(log.steps[-1])
    return Scene(Experiment(table, model, runs, styles), View(step=min(step, MAX_STEPS)))
