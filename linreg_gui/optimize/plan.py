"""A run with every automatic setting decided, for one problem."""

from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats, frozen
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.annealing import Annealing
from linreg_gui.optimize.automatic import Automatic
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.estimates import Estimates
from linreg_gui.optimize.schedules import Schedule
from linreg_gui.optimize.settings import MAX_STEPS, Run
from linreg_gui.optimize.theory import full_batch_limit, refusal, repeats_one_map


class Plan:
    """It never changes once built. `run` is `asked` with the automatic values filled in."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.asked = problem, run
        self.start = frozen(_start(problem, run))
        self.batching = Batching(problem.training.rows, run.batch_size)
        with np.errstate(all="ignore"):
            self.estimates = Estimates(problem, run, self.batching, self.start)
            self.first_cost = at_zero = self.estimates.first_cost
            if self.start.any():
                at_zero = float(problem.objective.cost(np.zeros(problem.size)))
            self._check()
            chooser = Automatic if problem.objective.loss.quadratic else Annealing
            self.automatic = automatic = chooser(self.estimates)
        self.usual_cost = max(self.first_cost, at_zero)
        """What an exploding cost is measured against; the start alone may be too good."""
        self.run, self.alpha, self.budget = automatic.run, automatic.alpha, automatic.budget
        self.last_step = self.budget if self.run.steps is None else self.run.steps
        if run.log:
            self.last_step = int(run.log.steps[-1])
        decay = self.run.decay or "none"
        self.schedule = Schedule(self.alpha, run.branches, decay, self.run.half_life)
        self.predictable = repeats_one_map(problem, self.run, self.batching) and not run.log
        """Whether the theory of rates is exact for it."""

    @property
    def pinned(self) -> Run:
        """The run as it was asked for, with its automatic rate written in so that it stays."""
        run = self.asked
        if run.log:
            return run
        if self.automatic.decays_unasked:
            run = replace(run, decay=self.run.decay, half_life=self.run.half_life)
        return replace(run, alpha=self.alpha)

    @property
    def limit(self) -> float | None:
        """The α above which this run diverges, where theory gives one."""
        return full_batch_limit(self.problem, self.run) if self.predictable else None

    def _check(self) -> None:
        problem, method = self.problem, self.asked.optimizer
        if reason := refusal(problem, self.asked, self.batching):
            raise InputError(reason)
        if (self.asked.epochs or 0) * self.batching.steps_per_epoch > MAX_STEPS:
            most = MAX_STEPS // self.batching.steps_per_epoch
            raise InputError(
                f"A run may take {MAX_STEPS:,} steps; ask for at most {most:,} epochs."
            )
        line = problem.scaling.to_data_units(self.start)
        if not np.isfinite(np.hstack([self.first_cost, *line])).all():
            raise InputError("That start is too far out to compute with; start nearer zero.")
        if method.adaptive and not _can_square(problem.objective.gradient(self.start)):
            raise InputError(
                f"The gradient is too large for {method.label} to square; "
                "normalize the features, or change the target's unit."
            )


def _can_square(gradient: Floats) -> bool:
    """With room to add up many squares."""
    return bool(np.abs(gradient).max() < 1e152)


def _start(problem: Problem, run: Run) -> Floats:
    start = run.log.thetas[0] if run.log else run.start
    if start is None:
        return np.zeros(problem.size)
    if len(start) != problem.size:
        order = "the intercept, then each weight" if problem.model.intercept else "one a weight"
        raise InputError(
            f"The start has {counted(len(start), 'value')} and this model needs "
            f"{problem.size}: {order}."
        )
    return np.array(start)
