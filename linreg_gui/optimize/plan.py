"""A run with every automatic setting decided, for one problem."""

import math
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted
from linreg_gui.optimize.ladder import round_down
from linreg_gui.optimize.settings import Run
from linreg_gui.quadratic.problem import Problem

_NEGLIGIBLE_R2 = 3e-4
_MOST_STEPS = {True: 1_000_000, False: 200_000}
_MOST_VALUES = 1_000_000_000


class Plan:
    """It never changes once built. `run` is `asked` with the automatic values filled in."""

    def __init__(self, problem: Problem, run: Run) -> None:
        if problem.model.l1 and run.method != "gd":
            raise InputError(
                f"The lasso (l1) goes with plain gradient descent only, since its soft threshold "
                f"makes {run.optimizer.label} settle on the wrong answer; use gd, or set l1 to 0."
            )
        self.problem, self.asked = problem, run
        rows = problem.training.rows
        self.batch_size = min(run.batch_size or rows, rows)
        self.stochastic = self.batch_size < rows
        self.steps_per_epoch = -(-rows // self.batch_size)
        self.last_batch = rows % self.batch_size or self.batch_size
        """An epoch ends on the rows that are left over, which may be far fewer."""
        self.leaps = bool(run.optimizer.linear) and not (
            self.stochastic or problem.model.l1 or run.decay not in (None, "none")
        )
        """Whether every step is the same affine map, so that the theory of rates is exact."""
        self.start = frozen(_start(problem, run))
        with np.errstate(all="ignore"):
            line = problem.scaling.to_data_units(self.start)
            self.first_cost = float(problem.objective.cost(self.start))
            if not np.isfinite(np.hstack([self.first_cost, *line])).all():
                raise InputError("That start is too far out to compute with; start nearer zero.")
            if not (run.optimizer.linear or _can_square(problem.objective.gradient(self.start))):
                raise InputError(
                    f"The gradient is too large for {run.optimizer.label} to square; "
                    "normalize the features, or change the target's unit."
                )
            self.distance = np.abs(problem.optimum - self.start).max()
            """The furthest that any parameter has to go."""
            at_zero = float(problem.objective.cost(np.zeros(problem.size)))
            self.usual_cost = max(self.first_cost, at_zero)
            """What an exploding cost is measured against; the start alone may be too good."""
            self.budget = self._budget(run)
            self.alpha = run.alpha or self.automatic_rate(run)
            self.decays_unasked = False
            """Whether the automatic rate decays because at a constant one it would be too noisy."""
            if run.decay is None:
                run = self._with_automatic_decay(run)
            self.last_step = self.budget if run.steps is None else run.steps
            self.run = replace(
                run,
                alpha=self.alpha,
                epsilon=run.eps,
                half_life=run.half_life or self._half_life(run),
                stop=run.stopping_rule,
                tolerance=run.tolerance or self._tolerance(run),
            )

        self._changes = np.array([0, *(step for step, _ in run.branches)])
        self._chosen = np.array([self.alpha, *(alpha for _, alpha in run.branches)])

    @property
    def pinned(self) -> Run:
        """The run as it was asked for, with its automatic rate written in so that it stays."""
        run = self.asked
        if self.decays_unasked:
            run = replace(run, decay=self.run.decay, half_life=self.run.half_life)
        return replace(run, alpha=self.alpha)

    @property
    def limit(self) -> float | None:
        """The α above which this run diverges, where theory gives one."""
        return full_batch_limit(self.problem, self.run) if self.leaps else None

    @property
    def gradient_variances(self) -> Floats:
        """About how much each element of a batch's gradient varies, at the optimum."""
        objective, rmse = self.problem.objective, self.problem.exact.metrics.rmse
        full, count = self.steps_per_epoch - 1, self.steps_per_epoch
        share = objective.factor * self.stochastic * (full / self.batch_size + 1 / self.last_batch)
        share /= count
        return np.asarray(np.diag(objective.hessian) * share * np.square(rmse))

    def rates(self, first: int, count: int) -> Floats:
        """α for each of the updates that follow step `first`."""
        if self.run.decay == "none" and not self.run.branches:
            return np.full(count, self.alpha)
        return self.rates_at(np.arange(first, first + count))

    def rates_at(self, steps: Indices) -> Floats:
        run, rates = self.run, self._undecayed(steps)
        if run.decay == "none":
            return rates
        age = steps / (run.half_life or 1)
        return np.asarray(rates / (1 + age) if run.decay == "inverse" else rates * np.exp2(-age))

    def rate(self, step: int) -> float:
        """α for the update that follows this step."""
        return float(self.rates(step, 1)[0])

    def undecayed_rate(self, step: int) -> float:
        """The α that was chosen for that update: the run's own, or its latest branch's."""
        return float(self._undecayed(np.array([step]))[0])

    def branches_after(self, step: int) -> Indices:
        """The later steps at which the rate is changed."""
        return self._changes[max(1, self._changes.searchsorted(step, "right")) :]

    def _undecayed(self, steps: Indices) -> Floats:
        return self._chosen[self._changes.searchsorted(steps, "right") - 1]

    @np.errstate(all="ignore")
    def automatic_rate(self, run: Run) -> float:
        """A round rate that is safe, and slow enough to watch."""
        problem = self.problem
        steep, flat = problem.curvatures[0], problem.curvatures[-1]
        if not run.optimizer.linear:
            # When gradients are smaller than ε, the rule is plain descent at the rate α / ε.
            distance = self.distance + run.eps / steep
            return round_down(run.optimizer.reach * distance / math.sqrt(self.steps_per_epoch))
        if self.stochastic:
            return round_down((1 - run.beta) * self._stochastic_rate())
        if steep > 1e4 * flat:
            # In a valley this narrow every factor counts, so go nearer the limit than a rung may.
            return float(f"{0.65 * full_batch_limit(problem, run):.0e}")
        return round_down(min(1 / steep, (0.1 if run.beta else 0.35) / flat))

    def _safe_rate(self) -> float:
        """A rate at which no batch overshoots."""
        problem, objective, scaling = self.problem, self.problem.objective, self.problem.scaling
        rows, steep = problem.training.rows, problem.curvatures[0]
        # No row is steeper than one that has every term at its extreme.
        ends = np.abs([problem.dataset.low, problem.dataset.high] - scaling.centres).max(axis=0)
        steepest_row = objective.factor * (1 + objective.l2 + np.sum((ends / scaling.units) ** 2))
        sampling = (rows - self.last_batch) / (self.last_batch * (rows - 1))
        return float(1 / (steep + sampling * steepest_row))

    def _stochastic_rate(self) -> float:
        problem = self.problem
        quiet = 0.1 * self.batch_size / problem.curvatures.sum()
        sufficient = max(30, 4 * self._e_folds) / (problem.curvatures[-1] * self.steps_per_epoch)
        return float(min(self._safe_rate(), quiet, sufficient, 0.35 / problem.curvatures[0]))

    def noise_floor(self, run: Run, rate: float) -> float:
        """About how far above the minimum the run's own steps keep the cost, at a constant rate."""
        problem, variances = self.problem, self.gradient_variances
        if run.optimizer.linear:
            # An epoch's last batch may be much smaller than the rest, and gives a kick of its own.
            kick = rate * problem.curvatures[0] * self.batch_size / self.last_batch
            return float(rate / (1 - run.beta) * variances.sum() * (1 / 4 + min(kick, 1) / 2))
        # Each parameter hops about by α, and batches push it about as well.
        hops = np.square(rate * np.sqrt(np.diag(problem.objective.hessian)).sum()) / 2
        return float(rate * np.sqrt(variances).sum() + hops) / 4

    def _with_automatic_decay(self, run: Run) -> Run:
        """Let an automatic α fall, if the noise of its steps would otherwise spoil the fit."""
        half_life, steep = None, self.problem.curvatures[0]
        if run.alpha is None and self.stochastic:
            half_life = self._pace_batches(run)
        elif run.alpha is None and run.forgetting and self.alpha * steep > run.eps:
            # A rate that falls faster than old squares are forgotten never outgrows the limit.
            half_life = min(max(1 / run.forgetting, 30 * self._narrowness), self.budget / 40)
        if half_life is None:
            return replace(run, decay="none")
        self.decays_unasked = True
        return replace(run, decay="exponential", half_life=max(1, int(float(f"{half_life:.1e}"))))

    def _pace_batches(self, run: Run) -> float | None:
        """Allow steps enough to arrive; return the half-life that leaves no noise by their end."""
        excess = self.noise_floor(run, self.alpha) / self._negligible
        halvings, rate = math.log2(excess) if excess > 1 else 0, self.alpha / (1 - run.beta)
        if not run.optimizer.linear:
            # Its squares grow until its steps are stable, and its noise comes in bursts.
            halvings, rate = min(halvings, self._e_folds / math.log(2)) + 5, self._safe_rate()
        needed = 2 * self._steps_to_arrive(rate) * max(1, halvings)
        most = min(_MOST_STEPS[bool(run.optimizer.linear)], _MOST_VALUES / self._values_per_step)
        epochs = math.ceil(min(needed, most) / self.steps_per_epoch)
        self.budget = max(self.budget, epochs * self.steps_per_epoch)
        if run.optimizer.linear:
            return self.budget / max(1, halvings) if halvings else None
        # Old squares hold the steps down until they are forgotten, so more halvings would stall.
        half_life = self.budget / min(halvings, 12 + self.budget * run.forgetting / math.log(4))
        # Its steps are about α long, and it must arrive while they still are.
        share = 20 / half_life if run.forgetting else run.optimizer.reach
        self.alpha = max(self.alpha, round_down(share * self.distance))
        return half_life

    def _steps_to_arrive(self, rate: float) -> float:
        """At a constant rate, until the cost left in each direction of curvature is negligible."""
        problem = self.problem
        curvatures = problem.curvatures
        errors = problem.directions @ (self.start - problem.optimum)
        # While the residuals are large, batches spill some of the cost into every direction.
        costs = curvatures * (errors**2 / 2 + rate * self.first_cost)
        paces = rate * np.maximum(curvatures, curvatures[0] / self._narrowness)
        return float(np.nanmax(np.log(np.fmax(costs / self._negligible, 1)) / (2 * paces)))

    @property
    def _values_per_step(self) -> int:
        return self.batch_size * self.problem.size

    @property
    def _narrowness(self) -> float:
        """The condition number, up to one so large that its flattest direction is given up."""
        return float(min(self.problem.curvatures[0] / self.problem.curvatures[-1], 1000))

    @property
    def _negligible(self) -> float:
        """A cost above the minimum that takes next to nothing off R²."""
        problem = self.problem
        variance = np.square(problem.training.spread) or 1e-12 * self.usual_cost or 1.0
        return float(max(_NEGLIGIBLE_R2 * problem.objective.factor * variance / 2, 1e-300))

    @property
    def _e_folds(self) -> float:
        """How many times the first error must shrink by a factor of e to be negligible."""
        return float(np.clip(np.log(self.first_cost / self._negligible) / 2, 1, 40))

    def _budget(self, run: Run) -> int:
        """How many steps to allow: a few seconds' work, whatever the problem's size."""
        size = self.problem.size
        if self.stochastic:
            cells = self.problem.training.rows * size
            epochs = min(2000, 50_000 // self.steps_per_epoch, 50_000_000 // cells)
            return max(epochs, -(-500 // self.steps_per_epoch)) * self.steps_per_epoch
        if self.leaps:
            return int(min(1e7, round_down(3e10 / (size * (1 + len(run.optimizer.memory))) ** 2)))
        return int(min(1e5, round_down(1e10 / size**2)))

    def _half_life(self, run: Run) -> int | None:
        """Decay slowly enough to arrive first, whatever number of steps is asked for."""
        if run.decay == "none":
            return None
        # How many steps the undecayed run takes to shrink its error by a factor of e.
        problem = self.problem
        creeping = 1 / (self.alpha * problem.curvatures[-1])
        if run.optimizer.linear:
            pace = max(creeping * (1 - run.beta), 2 / (1 - run.beta))
        else:
            # Steps are α long on the way there, and then divided by the batches' noise.
            noise = np.sqrt(self.gradient_variances) @ problem.directions[-1] ** 2
            pace = max(30, self.distance / self.alpha, creeping * noise)
            pace = np.square(pace) / 3 if run.method == "adagrad" else pace
        # A stochastic run need only reach its noise floor; any other needs seven digits.
        steps = max(3 * pace, self.steps_per_epoch) if self.stochastic else 8 * pace
        return int(float(f"{min(1e7, steps * (1 if run.decay == 'inverse' else 4)):.0e}"))

    def _tolerance(self, run: Run) -> float | None:
        if run.stop == "cost":
            return round_down(1e-9 * self.first_cost)
        if run.stop == "gradient":
            return round_down(1e-6 * np.hypot.reduce(self.problem.objective.steepest(self.start)))
        return None


def full_batch_limit(problem: Problem, run: Run) -> float:
    """The stability limit of the run's rule at a constant rate; an adaptive rule has none."""
    linear = run.optimizer.linear
    return linear.stable(run.beta) * problem.stability_limit / 2 if linear else math.inf


def _can_square(gradient: Floats) -> bool:
    """With room to add up many squares."""
    return bool(np.abs(gradient).max() < 1e152)


def _start(problem: Problem, run: Run) -> Floats:
    if run.start is None:
        return np.zeros(problem.size)
    if len(run.start) != problem.size:
        order = "the intercept, then each weight" if problem.model.intercept else "one a weight"
        raise InputError(
            f"The start has {counted(len(run.start), 'value')} and this model needs "
            f"{problem.size}: {order}."
        )
    return np.array(run.start)
