"""Automatic settings for a loss whose slope is bounded, as the absolute and Huber losses' are.

Far from the optimum such a run moves the same distance at every step, however far off it is. So α
starts in proportion to that distance, and halves until the steps are far finer than the residuals.
"""

import math
from functools import cached_property

import numpy as np

from linreg_gui.optimize.automatic import MOST_SLOW_STEPS, MOST_VALUES, Automatic
from linreg_gui.optimize.ladder import round_down

_LEAST_STEPS = 500
_PASSES_TO_SEARCH = 10
"""About how many gradients a line search takes."""
_WATCHABLE_STEPS = 300


class Annealing(Automatic):
    def _rate(self) -> float:
        if self._run.optimizer.adaptive or self._problem.objective.loss.smooth:
            return super()._rate()
        return self._rate_for(self._first_error / 30 / math.sqrt(self._batching.steps_per_epoch))

    def _budget(self) -> int:
        if self._batching.stochastic:
            return super()._budget()
        steps = 1e5
        if not (self._problem.objective.loss.smooth or self._run.decays):
            # It will never settle, so there is nothing to wait for once it has arrived.
            steps = min(steps, max(1000, 30 * self._steps_to_shrink()))
        return int(min(round_down(steps), self._affordable))

    def _unasked_half_life(self) -> float | None:
        problem, run, batching = self._problem, self._run, self._batching
        steady = problem.objective.loss.smooth and not (
            batching.stochastic or run.optimizer.adaptive
        )
        if steady and self._steps_to_travel(self.alpha) < _WATCHABLE_STEPS:
            return None
        residual = max(self._typical_residual, 1e-9 * self._first_error, 1e-300)
        if run.optimizer.adaptive:
            self.alpha = max(self.alpha, round_down(run.optimizer.reach * self._estimates.distance))
        else:
            self.alpha = max(self.alpha, self._rate_for(max(self._first_error / 10, residual)))
        halvings = math.log2(max(self._first_error / 10, residual) / residual) + 12
        half_life = max(
            100 / math.sqrt(1 - run.beta),
            40 * self._narrowness,
            4 * self._steps_to_travel(self.alpha),
            # The noise of batches must be averaged away while the run can still move.
            3000 * problem.size * batching.noisiness,
        )
        # On the full batch it may as well go on to the exact solution, if that is cheap.
        finer = 0 if batching.stochastic else 16
        affordable = self._affordable
        half_life = min(half_life, affordable / halvings)
        epochs = math.ceil(
            min((halvings + finer) * half_life, affordable) / batching.steps_per_epoch
        )
        self.budget = epochs * batching.steps_per_epoch
        return half_life

    def _steps_to_shrink(self) -> float:
        return max(
            self._steps_to_travel(self.alpha), 3 * self._narrowness, super()._steps_to_shrink()
        )

    def _rate_for(self, stride: float) -> float:
        """At which a step moves the predictions this far, unless ridge alone would overshoot."""
        problem = self._problem
        rate = stride / self._stride_per_rate * (1 - self._run.beta)
        return round_down(min(rate, 1 / problem.model.l2) if problem.model.l2 else rate)

    def _steps_to_travel(self, rate: float) -> float:
        """To cover the first error, at the loss's steepest slope."""
        if self._run.optimizer.adaptive:
            return float(self._estimates.distance / rate)
        return float(self._first_error / (rate * self._stride_per_rate) * (1 - self._run.beta))

    @property
    def _affordable(self) -> float:
        """The most steps that there is time for."""
        values = self._batching.size * self._problem.size
        passes = _PASSES_TO_SEARCH if self._run.optimizer.natural_rate else 1
        return max(_LEAST_STEPS, min(MOST_SLOW_STEPS, 3 * MOST_VALUES / values) / passes)

    @cached_property
    def _stride_per_rate(self) -> float:
        """How far a step at a rate of 1 can move the predictions."""
        problem = self._problem
        steepest = problem.curvature.steepest - problem.model.l2
        return float(
            problem.objective.loss.steepest_slope * max(steepest, problem.model.intercept, 1e-300)
        )

    @cached_property
    def _first_error(self) -> float:
        """How far the start's predictions are from the optimum's, or at least a residual."""
        curvature = self._problem.curvature
        errors = curvature.eigenvectors @ (self._estimates.start - self._problem.optimum)
        distance = np.hypot.reduce(np.sqrt(curvature.eigenvalues) * errors)
        return float(max(distance, self._typical_residual))

    @property
    def _typical_residual(self) -> float:
        problem = self._problem
        slope = problem.objective.loss.steepest_slope
        return min(problem.minimum / slope, problem.exact.metrics.rmse)

    @property
    def _narrowness(self) -> float:
        """Only the rows within δ give Huber's bowl its curvature, so it may be narrower."""
        local, narrowness = self._problem.eigenvalues_at_optimum, self._estimates.narrowness
        if local is None or not local[-1] > 0:
            return narrowness
        return float(np.clip(self._problem.curvature.steepest / local[-1], narrowness, 1000))
