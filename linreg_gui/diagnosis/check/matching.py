"""Find the rate and start, if there are any, with which a loop reproduces a log."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.comparison import (
    DOUBLE,
    EXTRA,
    LOG_RATE,
    SINGLE,
    WITHIN,
    Comparison,
    Hypothesis,
    in_every_form,
)
from linreg_gui.diagnosis.check.faults import Fault
from linreg_gui.diagnosis.check.least_squares import levenberg_marquardt, minimax, rms
from linreg_gui.diagnosis.check.loops import CostFunction, Loop
from linreg_gui.diagnosis.check.match import Match, sample_for
from linreg_gui.diagnosis.check.openings import openings
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import COST_SHIFTS, plain, rate_factors
from linreg_gui.diagnosis.check.setups import Setup

_STEPPED_REFIT = 4000
"""Beyond this many steps, a loop that cannot skip them is too slow to fit again."""
_MINIMAX_GOAL = 1.02
"""The largest miss that a fit aims for, which leaves room below `WITHIN`."""
_PROMISING = 1.5
"""The RMS miss on the first rows up to which a guess goes on to more of them."""
_EXCHANGES, _STRETCHES = 6, 24
"""How often a match is fitted again to the rows that it misses, and to how many more each time."""
_CHAOS_FROM, _CHAOS_GAIN = 0.01, 1000
"""Once twin paths are so many tolerances apart, the tolerance widens by this multiple of that."""


def cost_functions(setup: Setup, loop: Loop, fault: Fault | None) -> list[CostFunction]:
    """What the loop may have logged as its cost."""
    own = [loop.cost] if loop.cost else []
    if fault and fault.place == "cost":
        return own
    true: list[CostFunction] = [lambda theta, _: setup.cost(theta)]
    if setup.problem.model.penalized:
        true.append(lambda theta, _: setup.problem.training.mse(theta) / 2)
    return true + own


def as_plain_descent(hypothesis: Hypothesis) -> Hypothesis:
    """The same suppositions, with a right loop and a right cost in place of its own."""
    right = plain(hypothesis.setup)
    measure = hypothesis.measure and cost_functions(hypothesis.setup, right, None)[0]
    return replace(hypothesis, loop=right, measure=measure)


def match_loop(
    record: Record,
    setup: Setup,
    loop: Loop,
    tick: Callable[[], None],
    fault: Fault | None = None,
    *,
    any_start: bool = False,
    near: Match | None = None,
) -> Match | None:
    """Fit to the sampled θ, or else to the sampled costs.

    A start that the log does not show is taken to be zeros, unless `any_start`. `near` is a
    match to search from as well.
    """
    base = Hypothesis(setup, loop, tick, error=SINGLE if record.may_be_single else DOUBLE)
    sample = sample_for(record, loop)
    costs = [None] if record.thetas.width else cost_functions(setup, loop, fault)
    for measure in costs:
        hypothesis = replace(base, measure=measure)
        for head, guesses in openings(hypothesis, sample, any_start, near):
            whole = Comparison(head.hypothesis, sample)
            if (guess := _fitted_in_stages(whole, len(head.record), guesses)) is not None:
                return Match(head.hypothesis, guess, record, fault)
    return None


def refitted(
    comparison: Comparison, guess: Floats, *, rate: bool = True, extra: bool = True
) -> Floats | None:
    """A guess near this one that reproduces every number, if there is one."""
    fit = _refitted_without_bounds(
        comparison, guess, comparison.nudges(guess, rate=rate, extra=extra)
    )
    bounds = comparison.hypothesis.loop.extra
    if fit is None or bounds is None or bounds.low <= fit[EXTRA] <= bounds.high:
        return fit
    if not extra:
        return None
    fit = fit.copy()
    fit[EXTRA] = np.clip(fit[EXTRA], bounds.low, bounds.high)
    return refitted(comparison, fit, rate=rate, extra=False)


def _refitted_without_bounds(
    comparison: Comparison, guess: Floats, nudges: Floats
) -> Floats | None:
    if np.abs(comparison.residuals(guess[None])).max() <= 1:
        return guess
    if not comparison.hypothesis.loop.smooth:
        return None
    (guess,), (miss,) = levenberg_marquardt(comparison.residuals, guess[None], nudges)
    if miss > WITHIN:
        return None
    guess = minimax(comparison.residuals, guess, nudges, _MINIMAX_GOAL)
    return guess if np.abs(comparison.residuals(guess[None])).max() <= WITHIN else None


def with_costs(match: Match) -> Match:
    """The match of the θ, extended to the costs if some right or own formula gives them."""
    if match.complete:
        return match
    guesses = in_every_form(match.setup, match.guess[None])
    measures = cost_functions(match.setup, match.loop, match.fault)
    for measure, shift in product(measures, COST_SHIFTS):
        joint = match.sampled.under(measure=measure, shift=shift)
        if not joint.costed.any():
            continue
        misses = rms(joint.residuals(guesses))
        # The forms differ by a factor of 2 or more, so only the nearest can be right.
        if (guess := refitted(joint, guesses[misses.argmin()])) is not None:
            return replace(match, hypothesis=joint.hypothesis, guess=guess)
    return match


def confirmed(match: Match, **free: bool) -> Match | None:
    """The match on every row of the log, not just the sampled ones."""
    record, loop, guess = match.record, match.loop, match.guess
    rows = record.sample[: len(match.sampled.record)]
    if len(rows) == len(record) or loop.slow_cost:
        return match
    whole = Comparison(match.hypothesis, record)
    for _ in range(_EXCHANGES):
        misses = _misses(whole, guess)
        if misses.max() <= WITHIN:
            return replace(match, guess=guess)
        if not loop.affine and record.steps[-1] - record.steps[0] > _STEPPED_REFIT:
            break
        # Fit the worst number of each stretch as well, as in Remez's exchange algorithm.
        stretches = np.array_split(np.arange(len(misses)), min(_STRETCHES, len(misses)))
        worst = [stretch[misses[stretch].argmax()] for stretch in stretches]
        rows = np.union1d(rows, whole.rows[worst])
        comparison = Comparison(match.hypothesis, record.rows(rows))
        if (better := refitted(comparison, guess, **free)) is None:
            break
        guess = better
    return None


def closest(comparison: Comparison, guess: Floats) -> Floats:
    """The residuals of the best fit near this guess, however bad it is."""
    for count in _stages(3, len(comparison.record)):
        part = Comparison(comparison.hypothesis, comparison.record.first(count))
        (guess,), _ = levenberg_marquardt(part.residuals, guess[None], part.nudges(guess))
    return np.asarray(comparison.residuals(guess[None])[0])


def _misses(whole: Comparison, guess: Floats) -> Floats:
    loop = whole.hypothesis.loop
    if loop.affine or not loop.memory:
        return np.asarray(np.abs(whole.residuals(guess[None])[0]))
    # Near the optimum an adaptive rule is chaotic. A twin, a rounding error away, shows when.
    twins = np.array([guess, guess])
    twins[1, LOG_RATE] += whole.hypothesis.error
    own, twin = whole.residuals(twins)
    spread = np.zeros(len(whole.record))
    np.maximum.at(spread, whole.rows, np.abs(own - twin))
    widening = 1 + _CHAOS_GAIN * (np.maximum.accumulate(spread) - _CHAOS_FROM).clip(0)
    return np.asarray(np.abs(own) / widening[whole.rows])


def _stages(first: int, rows: int) -> Iterator[int]:
    """A path is fitted to ever more of the log, so that each fit starts close to its answer."""
    while first < rows:
        yield first
        first *= 2
    yield rows


def _fitted_in_stages(whole: Comparison, head: int, guesses: Floats) -> Floats | None:
    if not len(guesses):
        return None
    if not whole.hypothesis.loop.smooth:
        return _fitted_by_sweeps(whole, guesses[0])
    for count in _stages(head, len(whole.record)):
        part = Comparison(whole.hypothesis, whole.record.first(count))
        guesses, misses = levenberg_marquardt(part.residuals, guesses, part.nudges(guesses[0]))
        if not len(guesses := guesses[misses <= _PROMISING]):
            return None
    # Several may fit. The one nearest the stated α is the likeliest, or else the gentlest.
    unlikely = guesses[:, LOG_RATE]
    if alpha := whole.record.alpha:
        stated = np.log([alpha * factor for factor, _ in rate_factors(whole.setup.rows)])
        unlikely = np.abs(unlikely[:, None] - stated).min(axis=1)
    fits = (refitted(whole, guess) for guess in guesses[np.argsort(unlikely)])
    return next((fit for fit in fits if fit is not None), None)


def _fitted_by_sweeps(whole: Comparison, guess: Floats) -> Floats | None:
    """Search ever finer sweeps of the rate, for a loop that has no derivative."""
    lows = []
    # Each sweep of log α spans four strides of the one before, either side of its best rate.
    for width in 0.8 / 8.0 ** np.arange(15):
        guesses = np.tile(guess, (65, 1))
        guesses[:, LOG_RATE] += np.linspace(-width, width, 65)
        residuals = whole.residuals(guesses)
        misses = rms(residuals)
        lowest = np.flatnonzero(misses == misses.min())
        best = lowest[len(lowest) // 2]
        guess = guesses[best]
        if np.abs(residuals[best]).max() <= 1:
            return np.asarray(guess)
        lows.append(misses.min())
        if len(lows) > 2 and lows[-1] > 0.9 * lows[-3]:
            break  # Two finer sweeps have hardly helped.
    return None
