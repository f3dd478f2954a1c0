"""First guesses at a loop's unknowns, from a sweep of rates over the first rows of a log."""

from functools import lru_cache

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.diagnosis.check.comparison import (
    EXTRA,
    FORM,
    LOG_RATE,
    START,
    Comparison,
    in_every_form,
    made_finite,
)
from linreg_gui.diagnosis.check.least_squares import rms
from linreg_gui.diagnosis.check.right import cost_forms, rate_factors

_KEPT = 4
"""How many of a sweep's best guesses are fitted."""
_SEARCHED_STEPS = 12
"""An adaptive rule is too slow to sweep over more steps, so only the likely rates are tried."""
_ROUNDING_MISS = 3.0
"""The RMS miss that rounding alone may leave in a guess that has not been fitted."""
_LOOSE_FIT = 0.3
"""The relative miss in the costs up to which a start is worth fitting."""
_NEAR = np.geomspace(1e-4, 0.3, 9)
_WIDE = np.concatenate(
    [np.geomspace(1e-11, 1e11, 67), np.linspace(0.1, 3, 15), 2 - _NEAR, 2 + _NEAR]
)
"""Rates as multiples of 1 / λmax. A long gap between rows makes those near 2 hard to find."""
_NARROW = np.concatenate([np.geomspace(1e-7, 1e3, 21), np.linspace(0.2, 3.8, 10)])
"""Fewer of them, for loops that cost more to try: those with an extra unknown, or with batches."""


def from_start(head: Comparison, start: Floats) -> Floats:
    """The likeliest guesses with about this start, if any. `head` compares the first few rows."""
    hypothesis, loop = head.hypothesis, head.hypothesis.loop
    shown = head.thetas is not None and head.thetas.seen[0].all()
    certain = not hypothesis.free_start or (shown and not hypothesis.lead)
    by_lookup = bool(loop.memory and not loop.affine and head.steps[-1] > _SEARCHED_STEPS)
    if by_lookup:
        if not certain and hypothesis.lead > 1:
            return np.empty((0, START.start + len(start)))
        head = Comparison(hypothesis, head.record.first(2))
    grid = _grid(head, start, sweep=not by_lookup)
    flat = grid.reshape(-1, grid.shape[-1])
    if shown and not certain:
        # The start was some steps before the first row, so move it until the path arrives there.
        for _ in range(3):
            flat[:, START] += start - hypothesis.path(flat, head.steps[:1])[:, 0]
    if head.thetas:
        residuals = head.residuals(flat).reshape(*grid.shape[:2], -1)
    else:
        costs = hypothesis.costs(flat, hypothesis.path(flat, head.steps[head.costed]))
        grid = in_every_form(head.setup, grid)
        costs = np.tile(costs, (grid[..., 0].size // len(flat), 1))
        residuals = head.cost_residuals(costs, grid[..., FORM].ravel())
        residuals = made_finite(residuals).reshape(*grid.shape[:2], -1)
    misses = rms(residuals)
    if by_lookup:
        return _best(grid, misses, misses <= 3 * _doubt(head))
    if certain and not loop.extra:
        # The rate that is sought lies between two of the grid's, and so does its path.
        strides = _padded(rms(residuals[:, 1:] - residuals[:, :-1]), 0.0)
        reach = np.maximum(strides[:, 1:], strides[:, :-1]) + _doubt(head)
        return _best(grid, misses, misses <= reach)
    return _best(grid, misses, np.isfinite(misses))


def from_costs(head: Comparison) -> Floats:
    """Guesses with a start of their own, for a loop that has a `centre`.

    Along each direction of curvature the cost falls by a known curve, so the start's distance
    along each is found by linear least squares. Its side cannot be told, and does not matter.
    """
    hypothesis, curvature = head.hypothesis, head.setup.problem.curvature
    centre, costs = hypothesis.loop.centre, head.record.costs.values[head.costed, 0]
    assert centre is not None
    roots = np.sqrt(curvature.eigenvalues / 2)[:, None]
    axes = curvature.eigenvectors / roots
    grid = _grid(head, centre + axes.sum(axis=0))
    flat = grid.reshape(-1, grid.shape[-1])
    path = hypothesis.path(flat, head.steps[head.costed])
    curves = np.fmin(((path - centre) @ (curvature.eigenvectors * roots).T) ** 2, 1e150)
    floor = hypothesis.costs(flat[:1], centre[None, None])[0, 0]
    weights = 1 / (np.abs(costs) + head.record.costs.rounding[head.costed, 0] + 1e-150)
    weighted = curves * weights[:, None]
    lengths = np.abs(weighted).max(axis=1, keepdims=True) + 1e-300
    inverses = np.linalg.pinv(weighted / lengths, rcond=1e-9) / lengths.transpose(0, 2, 1)

    forms, shape = cost_forms(head.setup.rows), grid.shape
    grid, misses = in_every_form(head.setup, grid).reshape(len(forms), *flat.shape), []
    for form, guesses in zip(forms, grid, strict=True):
        wanted = costs ** (1 / form.power) / form.factor
        shares = (inverses @ ((wanted - floor) * weights)).clip(0)
        guesses[:, START] = centre + np.sqrt(shares) @ axes
        fitted = floor + (curves @ shares[..., None])[..., 0]
        misses.append(rms((fitted - wanted) / (np.abs(wanted) + 1e-150)))
    tables = np.fmin(misses, np.inf).reshape(len(forms), *shape[:2])
    # A few rows fit in any form, so each form keeps guesses of its own.
    pairs = zip(grid.reshape(-1, *shape), tables, strict=True)
    return np.vstack([_best(guesses, table, table < _LOOSE_FIT)[:2] for guesses, table in pairs])


def _grid(head: Comparison, start: Floats, *, sweep: bool = True) -> Floats:
    """(extras, rates, unknowns): a guess for each pair of an extra and a rate."""
    loop, setup = head.hypothesis.loop, head.setup
    steepest = float(setup.problem.curvature.steepest)
    narrow = bool(loop.extra or loop.settings.get("batch_size"))
    rates = _log_rates(steepest, head.record.alpha, setup.rows, narrow if sweep else None)
    extras = loop.extra.guesses if loop.extra else (0.0,)
    grid = np.zeros((len(extras), len(rates), START.start + setup.size))
    grid[..., LOG_RATE] = rates
    grid[..., EXTRA] = np.array(extras)[:, None]
    grid[..., START] = start
    return grid


@lru_cache(maxsize=64)
def _log_rates(steepest: float, alpha: float | None, rows: int, narrow: bool | None) -> Floats:
    """The likely rates, and a narrow or a wide sweep unless that is None."""
    if alpha:
        likely = alpha * np.array([factor for factor, _ in rate_factors(rows)])
    else:
        decade = 10 ** np.floor(np.log10(1 / steepest))
        decades = np.append(decade * 10.0 ** np.arange(-2, 2), [0.001, 0.01, 0.1, 1])
        likely = np.outer(decades, [1, 2, 3, 5]).ravel()
    sweep = np.empty(0) if narrow is None else _NARROW if narrow else _WIDE
    rates = np.log(np.append(sweep / steepest, likely))
    return np.unique(rates.round(14))


def _doubt(head: Comparison) -> float:
    """The miss, in tolerances, that rounding may cause in the rows and in the start."""
    if not head.thetas or not head.hypothesis.free_start:
        return _ROUNDING_MISS
    seen = head.thetas.seen
    growth = (head.magnitudes / (head.magnitudes[0] + 1e-300)).max(axis=1, keepdims=True)
    carried = np.linalg.norm(head.thetas.rounding[0]) * growth / head.theta_tolerance
    return _ROUNDING_MISS + float(rms(carried[seen]))


def _padded(table: Floats, value: float) -> Floats:
    padded = np.full((len(table), table.shape[1] + 2), value)
    padded[:, 1:-1] = table
    return padded


def _best(grid: Floats, misses: Floats, possible: Mask) -> Floats:
    """The lowest few of the sweep's local minima."""
    padded = _padded(misses, np.inf)
    lowest = (misses < padded[:, :-2]) & (misses <= padded[:, 2:]) & possible
    return np.asarray(grid[lowest][np.argsort(misses[lowest], kind="stable")[:_KEPT]])
