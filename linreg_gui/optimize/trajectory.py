"""A sequence of θ on a problem, whether it is computed here or was supplied."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot, Status, blown_up, take_snapshot
from linreg_gui.optimize.stopping import Ending

_LOG_BLOCK = 4096


class Trajectory(ABC):
    """Belongs to one thread at a time; its `plan` and its snapshots may be shared."""

    plan: Plan
    reached: int
    """The furthest step known so far: the last, once there is an `ending`."""
    ending: Ending | None

    @abstractmethod
    def extend(self) -> None:
        """Reach a little further along a trajectory that has not ended."""

    def prepare_with(self, others: Iterable["Trajectory"]) -> None:
        """Do the work of the next `extend` for all of these that can share it with this one."""
        return

    @abstractmethod
    def history(self, first: int = 0, last: int | None = None) -> Iterator[tuple[Indices, Floats]]:
        """Yield step numbers and their θ, a block at a time, for steps already reached."""

    @abstractmethod
    def _describe(self, step: int, ending: Ending | None) -> Snapshot: ...

    def snapshot(self, step: int, progress: Progress = unwatched) -> Snapshot:
        """Describe a step, or the last one if the trajectory ends sooner."""
        while not self.ending and self.reached <= step:
            progress(self.reached / max(1, step))
            self.extend()
        step = min(step, self.reached)
        return self._describe(step, self.ending if step == self.reached else None)

    def finish(self, progress: Progress = unwatched) -> Snapshot:
        """Go to the end, and describe the last step."""
        return self.snapshot(self.plan.last_step, progress)


def finish_together(trajectories: Sequence[Trajectory]) -> list[Snapshot]:
    """As `finish` on each, but abreast, so that runs of one method are stepped as one array."""
    while going := [each for each in trajectories if not each.ending]:
        behind = min(going, key=lambda each: each.reached)
        behind.prepare_with(going)
        behind.extend()
    return [each.finish() for each in trajectories]


class Replay(Trajectory):
    """Follows a log. Between two logged steps it stands at the earlier one."""

    def __init__(self, plan: Plan, log: Log) -> None:
        self.plan, self._log = plan, log
        self._reach(0)

    def extend(self) -> None:
        self._reach(self._log.row_at(self.reached) + _LOG_BLOCK)

    def history(self, first: int = 0, last: int | None = None) -> Iterator[tuple[Indices, Floats]]:
        last = self.reached if last is None else min(last, self.reached)
        rows = slice(self._log.row_at(first - 1) + 1, self._log.row_at(last) + 1)
        if rows.start < rows.stop:
            yield self._log.steps[rows], self._log.thetas[rows]

    def _describe(self, step: int, ending: Ending | None) -> Snapshot:
        row, plan = self._log.row_at(step), self.plan
        step, theta = int(self._log.steps[row]), self._log.thetas[row]
        status: Status = "unfinished"
        with np.errstate(all="ignore"):
            if plan.problem.converged(self._log.thetas[row:]).all():
                status = "converged"
            elif step and (self._log.diverges or blown_up(plan, self._log.thetas[[row, -1]])):
                status = "diverged"
        return take_snapshot(plan.problem, step, theta, status, ending)

    def _reach(self, row: int) -> None:
        self.reached = int(self._log.steps[: row + 1][-1])
        self.ending = "steps" if self.reached == self.plan.last_step else None
