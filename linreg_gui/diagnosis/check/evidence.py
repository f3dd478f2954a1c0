"""How much it means that a loop reproduces a log.

From weak to strong, a match is *telling*, *convincing* or *certain*. Apart from that, its log may
have the digits to be *sharp* about the rate, or *precise* about the setup.
"""

from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.comparison import LOG_RATE, Comparison, in_every_form
from linreg_gui.diagnosis.check.faults import FAULTS, Fault
from linreg_gui.diagnosis.check.loops import Loop, UpdateInputs
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.matching import as_plain_descent, closest
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.setups import Setup

_CONVINCING = 14
"""In bits. A few dozen loops may come near a log, and each then has one chance in 16,000."""
_CERTAIN = 50
"""In bits: one chance in 10¹⁵."""
_SPARE_NUMBERS = 2
"""How many more numbers than unknowns a telling match reproduces."""
_PRECISE_MOVE = 1e4
"""In tolerances: a move that is logged to four digits."""
_SHARP_RATE = 1e-4
"""The relative change in α that a sharp log would show."""
_SAME_STEP = 1e-7
"""Two steps that differ by less than this share of their length are the same, but for rounding."""
_STEPPED_ROWS = 12
"""A loop that cannot skip steps is weighed on only these first rows."""


def is_telling(match: Match) -> bool:
    """Whether it reproduces more numbers than its unknowns could have been bent to."""
    sampled = match.sampled
    unknowns = np.count_nonzero(sampled.nudges(match.guess, rate=match.factor is None))
    return bool(sampled.changed.sum() >= unknowns + _SPARE_NUMBERS)


def is_precise(match: Match) -> bool:
    """Whether every element of θ moves by so many digits that no other setup can fit."""
    sampled = match.sampled
    if not sampled.thetas or len(sampled.record) < 4:
        return False
    moves = np.abs(sampled.thetas.values - sampled.thetas.values[0]) / sampled.theta_tolerance
    return bool(moves.max(axis=0).min() > _PRECISE_MOVE)


def is_sharp(match: Match) -> bool:
    """Whether the log has the digits to fix the rate closely."""
    nudged = np.array([match.guess, match.guess])
    nudged[1, LOG_RATE] += _SHARP_RATE
    return bool(np.abs(np.diff(match.sampled.residuals(nudged), axis=0)).max() > 1)


def is_convincing(match: Match, record: Record) -> bool:
    """Whether plain descent misses by too much for the match to be luck."""
    return is_telling(match) and _bits(match, record) >= _CONVINCING


def is_certain(match: Match, record: Record) -> bool:
    """No other loop can then match as well, unless it takes the very same steps."""
    return match.complete and is_telling(match) and _bits(match, record) >= _CERTAIN


def is_harmless(setup: Setup, loop: Loop) -> bool:
    """Whether on this data a faulty loop takes the very steps of a right one."""
    if not (loop.memoryless and loop.smooth):
        return False
    rate = np.full((1, 1), 1 / setup.problem.curvature.steepest)
    reach = np.abs(setup.problem.optimum).max() or 1.0
    at = UpdateInputs(reach * np.eye(setup.size + 1, setup.size), rate, rate, 1, ())
    right = at.theta - rate * setup.gradient(at.theta)
    apart, moves = np.abs(loop.step(at)[0] - right), np.abs(right - at.theta)
    return bool((apart.max(axis=0) <= _SAME_STEP * moves.max(axis=0)).all())


def harmless_faults(setup: Setup, record: Record) -> tuple[Fault, ...]:
    in_update = (fault for fault in FAULTS.values() if fault.place == "update")
    return tuple(
        fault
        for fault in in_update
        if any(is_harmless(setup, loop) for loop in fault.loops(setup, record))
    )


def _bits(match: Match, record: Record) -> float:
    """How unlikely it is that the loop matched by luck where plain descent misses.

    What plain descent misses by is split into independent parts. A part of k tolerances had
    about one chance in k of being hit, unless one of the loop's unknowns was spent on it.
    """
    setup, hypothesis = match.setup, match.hypothesis
    free = hypothesis.free_start or bool(record.thetas.width)
    supposed = replace(as_plain_descent(hypothesis), free_start=free)
    rows = record.sample if supposed.loop.affine else record.sample[:_STEPPED_ROWS]
    comparison, guess = Comparison(supposed, record.rows(rows)), match.guess.copy()
    guess[LOG_RATE] += np.log(match.loop.updates)
    if supposed.measure:
        guesses = in_every_form(setup, guess[None])
        guess = guesses[np.abs(comparison.residuals(guesses)).sum(axis=1).argmin()]
    misses = closest(comparison, guess)[comparison.changed]
    series = comparison.series[comparison.changed]
    # Digits that were cut off, not rounded, are out by up to two tolerances.
    if np.abs(misses).max() <= 2:
        return 0.0
    bits = np.concatenate([_parts(misses[series == each]) for each in np.unique(series)])
    hidden = np.count_nonzero(~match.sampled.thetas.seen[0]) if match.sampled.thetas else setup.size
    spent = (match.factor is None) + bool(match.loop.extra) + hidden * hypothesis.free_start
    return float(np.sort(bits)[::-1][spent:].sum())


def _parts(misses: Floats) -> Floats:
    """In bits. A smooth miss has few parts however many rows show it, and so has a brief one."""
    places = np.linspace(-1, 1, len(misses))
    polynomials = np.linalg.qr(np.polynomial.legendre.legvander(places, len(misses) - 1))[0]
    by_row, by_degree = np.log2(np.abs([misses, misses @ polynomials]).clip(1))
    return np.asarray(by_row if by_row.sum() < by_degree.sum() else by_degree)
