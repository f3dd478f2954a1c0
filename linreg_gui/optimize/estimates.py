"""Rough sizes of a run: how far it has to go, how noisy its steps are, and what is safe."""

from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run

_NEGLIGIBLE_R2 = 3e-4
_MOST_NARROWNESS = 1000


class Estimates:
    """They come from the squared loss's curvature, and overflow quietly."""

    def __init__(self, problem: Problem, run: Run, batching: Batching, start: Floats) -> None:
        self.problem, self.run, self.batching, self.start = problem, run, batching, start
        self.first_cost = float(problem.objective.cost(start))
        self.distance = np.abs(problem.optimum - start).max()
        """The furthest that any parameter has to go."""

    @cached_property
    def gradient_variances(self) -> Floats:
        """About how much each element of a batch's gradient varies, at the optimum."""
        problem, batching = self.problem, self.batching
        slope = min(problem.exact.metrics.rmse, problem.objective.loss.steepest_slope)
        share = problem.objective.factor * batching.noisiness
        return np.asarray(np.diag(problem.curvature.hessian) * share * np.square(slope))

    @cached_property
    def safe_rate(self) -> float:
        """A rate at which no batch overshoots."""
        problem, scaling, last = self.problem, self.problem.scaling, self.batching.last_size
        # No row is steeper than one that has every term at its extreme.
        ends = np.abs([problem.dataset.low, problem.dataset.high] - scaling.centres).max(axis=0)
        steepest_row = 1 + problem.model.l2 + np.sum((ends / scaling.units) ** 2)
        sampling = (problem.training.rows - last) / (last * (problem.training.rows - 1))
        noise = sampling * (problem.objective.factor * steepest_row)
        return float(1 / (problem.curvature.steepest + noise))

    @property
    def narrowness(self) -> float:
        """The condition number, up to one so large that its flattest direction is given up."""
        curvature = self.problem.curvature
        return float(min(curvature.steepest / curvature.flattest, _MOST_NARROWNESS))

    @property
    def negligible_cost(self) -> float:
        """A cost above the minimum that takes next to nothing off R²."""
        problem = self.problem
        variance = np.square(problem.training.spread) or 1e-12 * self.first_cost or 1.0
        return float(max(_NEGLIGIBLE_R2 * problem.objective.factor * variance / 2, 1e-300))

    @property
    def e_folds(self) -> float:
        """How many times the first error must shrink by a factor of e to be negligible."""
        return float(np.clip(np.log(self.first_cost / self.negligible_cost) / 2, 1, 40))

    def noise_floor(self, rate: float) -> float:
        """About how far above the minimum the run's own steps keep the cost, at a constant rate."""
        curvature, batching = self.problem.curvature, self.batching
        variances = self.gradient_variances
        if self.run.optimizer.adaptive:
            # Each parameter hops about by α, and batches push it about as well.
            hops = np.square(rate * np.sqrt(np.diag(curvature.hessian)).sum()) / 2
            return float(rate * np.sqrt(variances).sum() + hops) / 4
        # An epoch's last batch may be much smaller than the rest, and gives a kick of its own.
        kick = rate * curvature.steepest * batching.size / batching.last_size
        return float(rate / (1 - self.run.beta) * variances.sum() * (1 / 4 + min(kick, 1) / 2))

    def steps_to_arrive(self, rate: float) -> float:
        """At a constant rate, until the cost left in each direction of curvature is negligible."""
        curvature = self.problem.curvature
        errors = curvature.eigenvectors @ (self.start - self.problem.optimum)
        # While the residuals are large, batches spill some of the cost into every direction.
        costs = curvature.eigenvalues * (errors**2 / 2 + rate * self.first_cost)
        paces = rate * np.maximum(curvature.eigenvalues, curvature.steepest / self.narrowness)
        return float(np.nanmax(np.log(np.fmax(costs / self.negligible_cost, 1)) / (2 * paces)))
