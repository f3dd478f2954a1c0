"""What a run's automatic settings come to. docs/mathematics.md gives the rules."""

import math
from dataclasses import replace

import numpy as np

from linreg_gui.basics.rounding import significant
from linreg_gui.optimize.estimates import Estimates
from linreg_gui.optimize.ladder import round_down
from linreg_gui.optimize.theory import full_batch_limit, repeats_one_map

# What a run in batches may be allowed, when it needs more than the usual budget.
MOST_STEPS, MOST_SLOW_STEPS = 1_000_000, 200_000
MOST_VALUES = 1_000_000_000


class Automatic:
    """The choices for the squared loss. `run` is the run with every choice made."""

    def __init__(self, estimates: Estimates) -> None:
        self._estimates, self._problem = estimates, estimates.problem
        self._run, self._batching = run, batching = estimates.run, estimates.batching
        self.rate = run.optimizer.natural_rate or self._rate()
        """The constant rate that suits the run, whether or not it has been given another."""
        self.alpha = run.alpha or self.rate
        self.budget = self._budget()
        free = run.alpha is None and run.decay is None and not run.optimizer.natural_rate
        unasked = self._unasked_half_life() if free else None
        self.decays_unasked = unasked is not None
        half_life = run.half_life or (self._half_life() if run.decays else None)
        self.run = replace(
            run,
            alpha=self.alpha,
            epsilon=run.eps,
            decay=run.decay or ("none" if unasked is None else "exponential"),
            half_life=half_life if unasked is None else max(1, int(significant(unasked, 2))),
            steps=run.steps if run.epochs is None else run.epochs * batching.steps_per_epoch,
            epochs=None,
            stop=run.stopping_rule,
            tolerance=run.tolerance or self._tolerance(),
        )

    def _rate(self) -> float:
        """A round rate that is safe, and slow enough to watch."""
        problem, run = self._problem, self._run
        estimates, batching = self._estimates, self._batching
        steep, flat = problem.curvature.steepest, problem.curvature.flattest
        if run.optimizer.adaptive:
            # When gradients are smaller than ε, the rule is plain descent at the rate α / ε.
            distance = estimates.distance + run.eps / steep
            return round_down(run.optimizer.reach * distance / math.sqrt(batching.steps_per_epoch))
        if batching.stochastic:
            quiet = 0.1 * batching.size / problem.curvature.eigenvalues.sum()
            sufficient = max(30, 4 * estimates.e_folds) / (flat * batching.steps_per_epoch)
            rate = min(estimates.safe_rate, quiet, sufficient, 0.35 / steep)
            return round_down((1 - run.beta) * rate)
        if steep > 1e4 * flat and run.optimizer.stability and problem.objective.loss.quadratic:
            # In a valley this narrow every factor counts, so go nearer the limit than a rung may.
            return significant(0.65 * full_batch_limit(problem, run), 1)
        return round_down(min(1 / steep, (0.1 if run.beta else 0.35) / flat))

    def _budget(self) -> int:
        """How many steps to allow: a few seconds' work, whatever the problem's size."""
        problem, run, per_epoch = self._problem, self._run, self._batching.steps_per_epoch
        if self._batching.stochastic:
            cells = problem.training.rows * problem.size
            epochs = min(2000, 50_000 // per_epoch, 50_000_000 // cells)
            return max(epochs, -(-500 // per_epoch)) * per_epoch
        if repeats_one_map(problem, run, self._batching):
            state = problem.size * (1 + len(run.optimizer.memory))
            return int(min(1e7, round_down(3e10 / state**2)))
        return int(min(1e5, round_down(1e10 / problem.size**2)))

    def _unasked_half_life(self) -> float | None:
        """Let an automatic α fall, if the noise of its steps would otherwise spoil the fit.

        This may raise `alpha` and `budget` to suit.
        """
        run = self._run
        if self._batching.stochastic:
            return self._pace_batches()
        if run.forgetting and self.alpha * self._problem.curvature.steepest > run.eps:
            # A rate that falls faster than old squares are forgotten never outgrows the limit.
            return min(max(1 / run.forgetting, 30 * self._estimates.narrowness), self.budget / 40)
        return None

    def _pace_batches(self) -> float | None:
        """Allow steps enough to arrive; return the half-life that leaves no noise by their end."""
        run, estimates, per_epoch = self._run, self._estimates, self._batching.steps_per_epoch
        excess = estimates.noise_floor(self.alpha) / estimates.negligible_cost
        halvings = math.log2(excess) if excess > 1 else 0
        rate, most = self.alpha / (1 - run.beta), MOST_STEPS
        if run.optimizer.adaptive:
            # Its squares grow until its steps are stable, and its noise comes in bursts.
            halvings = min(halvings, estimates.e_folds / math.log(2)) + 5
            rate, most = estimates.safe_rate, MOST_SLOW_STEPS
        needed = 2 * estimates.steps_to_arrive(rate) * max(1, halvings)
        affordable = min(most, MOST_VALUES / (self._batching.size * self._problem.size))
        self.budget = max(self.budget, math.ceil(min(needed, affordable) / per_epoch) * per_epoch)
        if not run.optimizer.adaptive:
            return self.budget / max(1, halvings) if halvings else None
        # Old squares hold the steps down until they are forgotten, so more halvings would stall.
        half_life = self.budget / min(halvings, 12 + self.budget * run.forgetting / math.log(4))
        # Its steps are about α long, and it must arrive while they still are.
        share = 20 / half_life if run.forgetting else run.optimizer.reach
        self.alpha = max(self.alpha, round_down(share * estimates.distance))
        return half_life

    def _half_life(self) -> int:
        """For a decay that was asked for: slow enough to arrive first, however many the steps."""
        run, batching, pace = self._run, self._batching, self._steps_to_shrink()
        # A stochastic run need only reach its noise floor; any other needs seven digits.
        steps = max(3 * pace, batching.steps_per_epoch) if batching.stochastic else 8 * pace
        return int(significant(min(1e7, steps * (1 if run.decay == "inverse" else 4)), 1))

    def _steps_to_shrink(self) -> float:
        """How many steps the undecayed run takes to shrink its error by a factor of e."""
        run, estimates, curvature = self._run, self._estimates, self._problem.curvature
        slowest = 1 / (self.alpha * (1 if run.optimizer.natural_rate else curvature.flattest))
        if not run.optimizer.adaptive:
            return float(max(slowest * (1 - run.beta), 2 / (1 - run.beta)))
        # Steps are α long on the way there, and then divided by the batches' noise.
        noise = np.sqrt(estimates.gradient_variances) @ curvature.eigenvectors[-1] ** 2
        pace = max(30, estimates.distance / self.alpha, slowest * noise)
        return float(pace if run.forgetting else np.square(pace) / 3)

    def _tolerance(self) -> float | None:
        if self._run.stop == "cost":
            return round_down(1e-9 * self._estimates.first_cost)
        if self._run.stop == "gradient":
            slopes = self._problem.objective.shortest_subgradient(self._estimates.start)
            return round_down(1e-6 * np.hypot.reduce(slopes))
        return None
