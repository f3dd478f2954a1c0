"""A checked log as an experiment, to be seen beside the right run."""

from dataclasses import replace

from linreg_gui.diagnosis.check.finding import Finding
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.view import Scene, View
from linreg_gui.optimize.settings import MAX_STEPS


def scene_of(finding: Finding) -> Scene:
    """The learner's run and then the right run, at the first wrong step.

    If the log gives no path to draw, the finding is the note.
    """
    table, model, run = finding.table, finding.model, finding.logged_run
    if not (run and run.log):
        return Scene(Experiment(table, model, (finding.right_run,), note=finding.message))
    log = replace(
        run.log,
        wording=finding.wording,
        wrong_step=finding.marked_step,
        diverges=finding.status == "diverged",
        checked_on=(table, model),
    )
    # The learner's line is the dashed one, so that the right one shows through where they agree.
    runs, styles = (replace(run, log=log), finding.right_run), (RunStyle(1), RunStyle(0))
    step = log.wrong_step
    if step is None:
        step = log.step_from(0, 1) if log.diverges else int(log.steps[-1])
    return Scene(Experiment(table, model, runs, styles), View(step=min(step, MAX_STEPS)))
