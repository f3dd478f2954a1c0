"""Check a learner's own loop from Python."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.diagnosis.check.checker import check_log
from linreg_gui.diagnosis.check.finding import Finding
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.experiment.checked import scene_of
from linreg_gui.experiment.view import Scene
from linreg_gui.files.overrides import NAMES, Overrides
from linreg_gui.files.read import ReadOptions
from linreg_gui.files.read_log import log_from_arrays, read_log
from linreg_gui.files.read_log.arrays import plain
from linreg_gui.library import scene_from
from linreg_gui.model.settings import Model
from linreg_gui.notebook import Playable, Summary
from linreg_gui.optimize.settings import Run

__all__ = ["CheckResult", "Finding", "check"]


class CheckResult(Finding, Playable):
    """A finding, which a notebook shows as the learner's loop beside the right run."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(**vars(finding))
        self._built = None

    def _scene(self) -> Scene:
        return scene_of(self)

    def _opening(self) -> Scene:
        """Without the note, which would say the message a second time."""
        scene = self._scene()
        return replace(scene, experiment=replace(scene.experiment, note=""))

    def _summarize(self, progress: Progress) -> Summary:
        return Summary("\n".join([self.message, *self.notices]), folds=False)


def check(
    X: Any,
    y: Any = None,
    thetas: Any = None,
    costs: Any = None,
    steps: Any = None,
    alpha: float | None = None,
    **options: Any,
) -> CheckResult:
    """Say whether your own gradient descent is right, and if not what is wrong, from its log.

    X and y are as for `fit`. Give `thetas` (a row a step), `costs`, or both; `thetas` may also be
    a log file's path, or the lines that your loop printed. `steps` numbers the rows where they are
    not consecutive, and `alpha` is the rate that you used. The options are the model's, such as
    `scale="zscore"`; what is not given is worked out. Print the result to read it.
    """
    for name in options:
        if name in Run.declared():
            raise InputError(f"check works out {name} from the log; leave it out.")
        if name in NAMES and name not in (*Model.declared(), *ReadOptions.declared(), "leave_out"):
            raise InputError(f"{name} is an option of fit, and has no part in a check; drop it.")
    experiment = scene_from(plain(X), plain(y), Overrides(options)).experiment
    records = _records(thetas, costs, steps, plain(alpha))
    return CheckResult(check_log(experiment.table, experiment.model, records, options))


def _records(thetas: Any, costs: Any, steps: Any, alpha: Any) -> list[Record]:
    if getattr(alpha, "size", None) == 1:
        alpha = alpha.item()
    if not isinstance(thetas, str | os.PathLike):
        return log_from_arrays(thetas, costs, steps, alpha)
    if costs is not None or steps is not None:
        raise InputError("A log in a file or in text holds its own costs and steps; give it alone.")
    if isinstance(thetas, str) and ("\n" in thetas or thetas.startswith(("[", "{"))):
        return read_log(thetas, alpha)
    return read_log(Path(thetas), alpha)
