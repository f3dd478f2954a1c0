"""What a run's automatic settings come to. docs/mathematics.md gives the rules."""

import math
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.ladder import round_down
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.theory import full_batch_limit, repeats_one_map

_NEGLIGIBLE_R2 = 3e-4
# What a run in batches may be allowed, when it needs more than the usual budget.
_MOST_STEPS, _MOST_ADAPTIVE_STEPS = 1_000_000, 200_000
_MOST_VALUES = 1_000_000_000


class Automatic:
    """`run` is the run with every choice made."""

    @np.errstate(all="ignore")
    def __init__(self, problem: Problem, run: Run, batching: Batching, start: Floats) -> None:
        self._problem, self._run, self._batching, self._start = problem, run, batching, start
        self._first_cost = float(problem.objective.cost(start))
        self.distance = np.abs(problem.optimum - start).max()
        """The furthest that any parameter has to go."""
        self.rate = self._rate()
        """The constant rate that suits the run, whether or not it has been given another."""
        self.alpha, self.budget = run.alpha or self.rate, self._budget()
        unasked = self._unasked_half_life() if run.alpha is None and run.decay is None else None
        self.decays_unasked = unasked is not None
        self.run = replace(
            run,
            alpha=self.alpha,
            epsilon=run.eps,
            decay=run.decay or ("exponential" if unasked else "none"),
            half_life=unasked or run.half_life or self._half_life(),
            stop=run.stopping_rule,
            tolerance=run.tolerance or self._tolerance(),
        )

    @property
    def gradient_variances(self) -> Floats:
        """About how much each element of a batch's gradient varies, at the optimum."""
        objective, rmse = self._problem.objective, self._problem.exact.metrics.rmse
        full, count = self._batching.steps_per_epoch - 1, self._batching.steps_per_epoch
        share = (
            objective.factor
            * self._batching.stochastic
            * (full / self._batching.size + 1 / self._batching.last_size)
        )
        share /= count
        return np.asarray(np.diag(self._problem.curvature.hessian) * share * np.square(rmse))

    def _rate(self) -> float:
        """A round rate that is safe, and slow enough to watch."""
        problem = self._problem
        steep, flat = problem.curvature.steepest, problem.curvature.flattest
        if self._run.optimizer.adaptive:
            # When gradients are smaller than ε, the rule is plain descent at the rate α / ε.
            distance = self.distance + self._run.eps / steep
            return round_down(
                self._run.optimizer.reach * distance / math.sqrt(self._batching.steps_per_epoch)
            )
        if self._batching.stochastic:
            return round_down((1 - self._run.beta) * self._stochastic_rate())
        if steep > 1e4 * flat and self._run.optimizer.stability:
            # In a valley this narrow every factor counts, so go nearer the limit than a rung may.
            return float(f"{0.65 * full_batch_limit(problem, self._run):.0e}")
        return round_down(min(1 / steep, (0.1 if self._run.beta else 0.35) / flat))

    def _safe_rate(self) -> float:
        """A rate at which no batch overshoots."""
        problem, objective, scaling = self._problem, self._problem.objective, self._problem.scaling
        rows, steep = problem.training.rows, problem.curvature.steepest
        # No row is steeper than one that has every term at its extreme.
        ends = np.abs([problem.dataset.low, problem.dataset.high] - scaling.centres).max(axis=0)
        steepest_row = objective.factor * (
            1 + problem.model.l2 + np.sum((ends / scaling.units) ** 2)
        )
        sampling = (rows - self._batching.last_size) / (self._batching.last_size * (rows - 1))
        return float(1 / (steep + sampling * steepest_row))

    def _stochastic_rate(self) -> float:
        problem = self._problem
        quiet = 0.1 * self._batching.size / problem.curvature.eigenvalues.sum()
        sufficient = max(30, 4 * self._e_folds) / (
            problem.curvature.flattest * self._batching.steps_per_epoch
        )
        return float(min(self._safe_rate(), quiet, sufficient, 0.35 / problem.curvature.steepest))

    def noise_floor(self, rate: float) -> float:
        """About how far above the minimum the run's own steps keep the cost, at a constant rate."""
        problem, variances = self._problem, self.gradient_variances
        if not self._run.optimizer.adaptive:
            # An epoch's last batch may be much smaller than the rest, and gives a kick of its own.
            kick = (
                rate * problem.curvature.steepest * self._batching.size / self._batching.last_size
            )
            return float(rate / (1 - self._run.beta) * variances.sum() * (1 / 4 + min(kick, 1) / 2))
        # Each parameter hops about by α, and batches push it about as well.
        hops = np.square(rate * np.sqrt(np.diag(problem.curvature.hessian)).sum()) / 2
        return float(rate * np.sqrt(variances).sum() + hops) / 4

    def _unasked_half_life(self) -> int | None:
        """Let an automatic α fall, if the noise of its steps would otherwise spoil the fit."""
        run, half_life = self._run, None
        if self._batching.stochastic:
            half_life = self._pace_batches()
        elif run.forgetting and self.alpha * self._problem.curvature.steepest > run.eps:
            # A rate that falls faster than old squares are forgotten never outgrows the limit.
            half_life = min(max(1 / run.forgetting, 30 * self._narrowness), self.budget / 40)
        return None if half_life is None else max(1, int(float(f"{half_life:.1e}")))

    def _pace_batches(self) -> float | None:
        """Allow steps enough to arrive; return the half-life that leaves no noise by their end."""
        excess = self.noise_floor(self.alpha) / self._negligible
        halvings, rate = math.log2(excess) if excess > 1 else 0, self.alpha / (1 - self._run.beta)
        if self._run.optimizer.adaptive:
            # Its squares grow until its steps are stable, and its noise comes in bursts.
            halvings, rate = min(halvings, self._e_folds / math.log(2)) + 5, self._safe_rate()
        needed = 2 * self._steps_to_arrive(rate) * max(1, halvings)
        most = min(
            _MOST_ADAPTIVE_STEPS if self._run.optimizer.adaptive else _MOST_STEPS,
            _MOST_VALUES / self._values_per_step,
        )
        epochs = math.ceil(min(needed, most) / self._batching.steps_per_epoch)
        self.budget = max(self.budget, epochs * self._batching.steps_per_epoch)
        if not self._run.optimizer.adaptive:
            return self.budget / max(1, halvings) if halvings else None
        # Old squares hold the steps down until they are forgotten, so more halvings would stall.
        half_life = self.budget / min(
            halvings, 12 + self.budget * self._run.forgetting / math.log(4)
        )
        # Its steps are about α long, and it must arrive while they still are.
        share = 20 / half_life if self._run.forgetting else self._run.optimizer.reach
        self.alpha = max(self.alpha, round_down(share * self.distance))
        return half_life

    def _steps_to_arrive(self, rate: float) -> float:
        """At a constant rate, until the cost left in each direction of curvature is negligible."""
        problem = self._problem
        curvatures = problem.curvature.eigenvalues
        errors = problem.curvature.eigenvectors @ (self._start - problem.optimum)
        # While the residuals are large, batches spill some of the cost into every direction.
        costs = curvatures * (errors**2 / 2 + rate * self._first_cost)
        paces = rate * np.maximum(curvatures, curvatures[0] / self._narrowness)
        return float(np.nanmax(np.log(np.fmax(costs / self._negligible, 1)) / (2 * paces)))

    @property
    def _values_per_step(self) -> int:
        return self._batching.size * self._problem.size

    @property
    def _narrowness(self) -> float:
        """The condition number, up to one so large that its flattest direction is given up."""
        return float(min(self._problem.curvature.steepest / self._problem.curvature.flattest, 1000))

    @property
    def _negligible(self) -> float:
        """A cost above the minimum that takes next to nothing off R²."""
        problem = self._problem
        variance = np.square(problem.training.spread) or 1e-12 * self._first_cost or 1.0
        return float(max(_NEGLIGIBLE_R2 * problem.objective.factor * variance / 2, 1e-300))

    @property
    def _e_folds(self) -> float:
        """How many times the first error must shrink by a factor of e to be negligible."""
        return float(np.clip(np.log(self._first_cost / self._negligible) / 2, 1, 40))

    def _budget(self) -> int:
        """How many steps to allow: a few seconds' work, whatever the problem's size."""
        size = self._problem.size
        if self._batching.stochastic:
            cells = self._problem.training.rows * size
            epochs = min(2000, 50_000 // self._batching.steps_per_epoch, 50_000_000 // cells)
            return (
                max(epochs, -(-500 // self._batching.steps_per_epoch))
                * self._batching.steps_per_epoch
            )
        if repeats_one_map(self._problem, self._run, self._batching):
            return int(
                min(1e7, round_down(3e10 / (size * (1 + len(self._run.optimizer.memory))) ** 2))
            )
        return int(min(1e5, round_down(1e10 / size**2)))

    def _half_life(self) -> int | None:
        """Decay slowly enough to arrive first, whatever number of steps is asked for."""
        if self._run.decay in (None, "none"):
            return None
        # How many steps the undecayed run takes to shrink its error by a factor of e.
        problem = self._problem
        creeping = 1 / (self.alpha * problem.curvature.flattest)
        if not self._run.optimizer.adaptive:
            pace = max(creeping * (1 - self._run.beta), 2 / (1 - self._run.beta))
        else:
            # Steps are α long on the way there, and then divided by the batches' noise.
            noise = np.sqrt(self.gradient_variances) @ problem.curvature.eigenvectors[-1] ** 2
            pace = max(30, self.distance / self.alpha, creeping * noise)
            pace = pace if self._run.forgetting else np.square(pace) / 3
        # A stochastic run need only reach its noise floor; any other needs seven digits.
        steps = (
            max(3 * pace, self._batching.steps_per_epoch) if self._batching.stochastic else 8 * pace
        )
        return int(float(f"{min(1e7, steps * (1 if self._run.decay == 'inverse' else 4)):.0e}"))

    def _tolerance(self) -> float | None:
        if self._run.stop == "cost":
            return round_down(1e-9 * self._first_cost)
        if self._run.stop == "gradient":
            return round_down(
                1e-6 * np.hypot.reduce(self._problem.objective.shortest_subgradient(self._start))
            )
        return None
