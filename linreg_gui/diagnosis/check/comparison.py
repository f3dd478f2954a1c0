"""Hold a loop's path against a log, each number to its own tolerance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask
from linreg_gui.diagnosis.check.loops import CostFunction, Loop
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import cost_forms
from linreg_gui.diagnosis.check.setups import Setup

LOG_RATE, EXTRA, FORM, START = 0, 1, 2, slice(3, None)
"""Where each unknown stands in a guess: log α, the loop's `Extra`, an index into `cost_forms`, and
the first θ."""

DOUBLE, SINGLE = 2e-13, 2.5e-7
"""The relative error that one step's arithmetic may add, with room for long sums."""
WITHIN = 1.1
"""The largest miss of a match. The tenth is for the fit, which is never quite the best."""
_LARGEST_RESIDUAL = 1e30
_LINEAR_WITHIN = 100
"""Near zero, a miss of up to this many tolerances is never flattened by `_apart`."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Everything that is supposed about a log, apart from the unknown numbers."""

    setup: Setup
    loop: Loop
    tick: Callable[[], None]
    lead: int = 0
    """How many updates came before the log's first row."""
    free_start: bool = True
    """Whether the start is among the unknowns. If not, it stays as it was guessed."""
    measure: CostFunction | None = None
    """What was logged as the cost; None leaves the costs out of the comparison."""
    shift: int = 0
    """−1 if each row's cost was taken before that row's update, and +1 if after the next."""
    error: float = DOUBLE
    """That of the loop's arithmetic: `DOUBLE` or `SINGLE`."""

    def path(self, guesses: Floats, steps: Indices) -> Floats:
        rates = np.exp(guesses[:, LOG_RATE])
        return self.loop.path(guesses[:, START], rates, guesses[:, EXTRA], steps, self.tick)

    def costs(self, guesses: Floats, path: Floats) -> Floats:
        """(guesses, steps), on the scale of half MSE."""
        assert self.measure
        extras = np.repeat(guesses[:, EXTRA], path.shape[1])
        return self.measure(path.reshape(-1, path.shape[2]), extras).reshape(path.shape[:2])


class Comparison:
    """A hypothesis against some rows of a log, which must include its first."""

    def __init__(self, hypothesis: Hypothesis, record: Record) -> None:
        self.hypothesis, self.record, self.setup = hypothesis, record, hypothesis.setup
        self.steps = record.steps - record.steps[0] + hypothesis.lead
        self.thetas = self.setup.arranged(record.thetas) if record.thetas.width else None
        self.costed: Mask = np.zeros(len(record), dtype=bool)
        if hypothesis.measure:
            self.costed = record.costs.seen[:, 0] & (self.steps + hypothesis.shift >= 0)

    def under(self, **changes: Any) -> "Comparison":
        return Comparison(replace(self.hypothesis, **changes), self.record)

    def residuals(self, guesses: Floats) -> Floats:
        """(guesses, numbers): how many tolerances each logged number is from its prediction."""
        hypothesis, parts, path = self.hypothesis, [], None
        if self.thetas:
            path = hypothesis.path(guesses, self.steps)
            seen, shown = self.thetas.seen, self.setup.as_logged(path)
            parts.append(_apart(shown[:, seen], *self._theta_terms))
        if self.costed.any():
            if path is None or hypothesis.shift:
                path = hypothesis.path(guesses, self.steps[self.costed] + hypothesis.shift)
            else:
                path = path[:, self.costed]
            parts.append(self.cost_residuals(hypothesis.costs(guesses, path), guesses[:, FORM]))
        return made_finite(np.hstack(parts))

    def cost_residuals(self, costs: Floats, forms: Floats) -> Floats:
        logged = self.record.costs.values[self.costed, 0]
        tolerance = self._cost_tolerances[forms.astype(np.intp)]
        usual = _LINEAR_WITHIN * tolerance[:, :1]
        return _apart(self.in_form(costs, forms), logged, tolerance, usual)

    def in_form(self, costs: Floats, forms: Floats) -> Floats:
        factor, power = self._forms[forms.astype(np.intp)].T[..., None]
        return np.asarray(np.where(power == 1, factor * costs, np.sqrt(factor * costs)))

    @cached_property
    def _cost_tolerances(self) -> Floats:
        """(forms, costs): the log's rounding, and what the error in θ does to the cost."""
        costs = self.record.costs[np.flatnonzero(self.costed)]
        forms = np.arange(0.0, len(self._forms))
        factors, powers = self._forms.T[..., None]
        size = np.abs(costs.values[:, 0]) ** (1 / powers) / factors
        optimum = self.setup.problem.optimum
        assert self.hypothesis.measure
        usual, least = np.abs(
            self.hypothesis.measure(np.array([0 * optimum, optimum]), np.zeros(2))
        )
        # The drift in θ shows in the cost by the slope there, and the errors have their own.
        drift, own = self._errors[self.costed], 4 * self.hypothesis.error
        slope = np.sqrt(np.minimum(np.abs(size - least), size)) * np.sqrt(usual + size)
        error = drift * slope + own * np.sqrt(size) * np.sqrt(usual + size) + drift**2 * usual
        apart = self.in_form(size + 2 * error, forms) - self.in_form(size, forms)
        return np.asarray(costs.rounding[:, 0] + apart + 1e-300)

    @cached_property
    def theta_tolerance(self) -> Floats:
        """(rows, n): the log's rounding, and the error that the learner's arithmetic gathers."""
        assert self.thetas
        return np.asarray(self.thetas.rounding + self._errors[:, None] * self.magnitudes + 1e-300)

    @cached_property
    def magnitudes(self) -> Floats:
        """(rows, n): the size of the terms that have gone into each element of θ."""
        assert self.thetas
        setup, curvature = self.setup, self.setup.problem.curvature
        own = np.where(self.thetas.seen, self.thetas.values, setup.as_logged(setup.problem.optimum))
        sizes = np.maximum.accumulate(np.abs(setup.from_logged(own)))
        errors = sizes @ setup.spreads + np.sqrt(2 * self.setup.cost_at_zero)
        sizes = sizes + np.outer(errors, setup.spreads / curvature.steepest)
        return np.asarray(sizes @ np.abs(setup.as_logged(np.eye(setup.size))))

    @cached_property
    def changed(self) -> Mask:
        """Which of the residuals belong to numbers that differ from the one before."""
        parts = [self.thetas.changed[self.thetas.seen]] if self.thetas else []
        return np.concatenate([*parts, self.record.costs.changed[self.costed].ravel()])

    @cached_property
    def series(self) -> Indices:
        """The element of θ that each residual belongs to, or −1 for the cost."""
        parts = [np.nonzero(self.thetas.seen)[1]] if self.thetas else []
        return np.concatenate([*parts, np.full(np.count_nonzero(self.costed), -1)])

    @cached_property
    def rows(self) -> Indices:
        """The row that each residual belongs to."""
        parts = [np.nonzero(self.thetas.seen)[0]] if self.thetas else []
        return np.concatenate([*parts, np.flatnonzero(self.costed)])

    def nudges(self, guess: Floats, *, rate: bool = True, extra: bool = True) -> Floats:
        """Steps for finite differences in the unknowns that are free."""
        nudges, declared = np.zeros_like(guess), self.hypothesis.loop.extra
        nudges[LOG_RATE] = 1e-8 * rate
        if declared and extra:
            nudges[EXTRA] = 1e-7 * max(guess[EXTRA], declared.guesses[0])
        if self.hypothesis.free_start:
            reach = np.sqrt(self.setup.cost_at_zero or 1) / self.setup.spreads
            nudges[START] = 1e-7 * (np.abs(guess[START]) + reach)
        return nudges

    @cached_property
    def _errors(self) -> Floats:
        """The relative error that the arithmetic has gathered by each row.

        Most errors cancel, and grow as a square root. Some keep one sign, and add up.
        """
        updates = self.hypothesis.loop.updates
        count = 1 + np.sqrt(self.steps * updates) + self.steps * np.sqrt(updates) / 4
        return np.asarray(self.hypothesis.error * count)

    @cached_property
    def _forms(self) -> Floats:
        return np.array([(form.factor, form.power) for form in cost_forms(self.setup.rows)])

    @cached_property
    def _theta_terms(self) -> tuple[Floats, Floats, Floats]:
        thetas = self.thetas
        assert thetas
        tolerance = self.theta_tolerance[thetas.seen]
        usual = 3 * self.magnitudes[0, np.nonzero(thetas.seen)[1]]
        return thetas.values[thetas.seen], tolerance, usual + 1e-300


def in_every_form(setup: Setup, guesses: Floats) -> Floats:
    """The guesses once for each of the `cost_forms`, one form after another on the first axis."""
    forms = len(cost_forms(setup.rows))
    every = np.repeat(guesses[None], forms, axis=0)
    for form in range(forms):
        every[form, ..., FORM] = form
    return every.reshape(-1, *guesses.shape[1:])


def made_finite(residuals: Floats) -> Floats:
    """NaN and infinity become very large, so that a fit can still rank them."""
    return np.fmax(np.fmin(residuals, _LARGEST_RESIDUAL), -_LARGEST_RESIDUAL)


def _apart(predicted: Floats, logged: Floats, tolerance: Floats, usual: Floats) -> Floats:
    """The difference in tolerances. Beyond `usual` it grows as a logarithm, for diverging runs."""
    linear = _LINEAR_WITHIN * tolerance
    usual = usual + linear * (np.abs(logged) < linear)
    stretch = np.hypot(logged, usual) / tolerance
    return np.asarray((np.arcsinh(predicted / usual) - np.arcsinh(logged / usual)) * stretch)
