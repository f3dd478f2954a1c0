"""Find the rows that are sums or means of other rows, by arithmetic alone.

Small numbers often add up by accident, as 1, 2, 3 do. So each match is given its rough chance of
being one: how finely the numbers are written, against how widely they vary.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats

_UNLIKELY = 1e-3
"""A match with less chance than this is taken to be no accident."""
_UNLIKELY_AT_THE_END = 1e-2
"""The same for a closing row in which every number is a sum, since that is where totals stand."""
_UNLIKELY_IF_SET_OFF = 0.1
_OUTLIER_PENALTY = 10
_SERIES_PENALTY = 100
"""The round numbers of a designed series, such as 5, 10, 15, 20, 50, often add up."""
_PROPORTION_SCATTER = 0.05
_FEW_ROWS = 5
_CLOSING_ROWS = 4
_MOST_COLUMNS = 50
_SEARCHED_ROWS = 20_000
"""A longer table is searched for its grand total alone."""
_MOST_RUNS = 2_000


def summary_rows(columns: Sequence[Floats], *, last_is_set_off: bool) -> list[int]:
    """Totals anywhere, subtotals next to their rows, and closing means.

    Less is asked of a last row that a gap or a blank label sets off.
    """
    columns = columns[:_MOST_COLUMNS]
    if not columns or len(columns[0]) < 4:
        return []
    with np.errstate(all="ignore"):
        if len(columns[0]) > _SEARCHED_ROWS:
            return _grand_total(columns)
        table = np.column_stack(columns)
        rest = np.delete(np.arange(len(table)), _subtotals(table))
        rest = np.delete(
            rest, _closing(table[rest], last_is_set_off and rest[-1] == len(table) - 1)
        )
        rest = np.delete(rest, _grand_total(list(table[rest].T)))
    return np.delete(np.arange(len(table)), rest).tolist()


def dwarfing_row(columns: Sequence[Floats]) -> int | None:
    """The row that is as large as the others together, in half the columns and at least two.

    It may be a total over rows that the table does not list. A long table's ends stand for it.
    """
    columns = columns[:_MOST_COLUMNS]
    count = len(columns[0]) if columns else 0
    if count < _FEW_ROWS:
        return None
    half = _SEARCHED_ROWS // 2
    rows = np.r_[:half, count - half : count] if count > _SEARCHED_ROWS else np.arange(count)
    votes: Counter[int] = Counter()
    for values in columns:
        sizes = np.nan_to_num(np.abs(values[rows]))
        top = int(sizes.argmax())
        with np.errstate(all="ignore"):
            if sizes[top] >= 0.495 * sizes.sum():
                third, second, first = np.sort(sizes)[-3:]
                # In a geometric series, the last step is no longer than the one before.
                votes[int(rows[top])] += bool(first / second > 1.2 * second / third)
    needed = max(len(columns) / 2, min(len(columns), 2))
    return next((row for row, agreeing in votes.items() if agreeing >= needed), None)


def _grand_total(columns: Sequence[Floats]) -> list[int]:
    """The row that sums all the others, which makes it half of a column's sum."""
    candidates = set()
    for values in columns:
        total = values.sum()
        half = (np.nansum(values) if np.isnan(total) else total) / 2
        slack = abs(half) / 100
        if half and np.fmin.reduce(values) - slack <= half <= np.fmax.reduce(values) + slack:
            row = int(np.nanargmin(np.abs(values - half)))
            if abs(values[row] - half) <= slack:
                candidates.add(row)
    if not candidates or len(columns[0]) < 4:
        return []
    table = np.column_stack(columns)
    for row in sorted(candidates):
        places = 1 if row in (0, len(table) - 1) else 4
        if places * _chance_of_sum(table[row], np.delete(table, row, axis=0)) < _UNLIKELY:
            return [row]
    return []


def _closing(table: Floats, last_is_set_off: bool) -> list[int]:
    """The last rows, if each is the sum or the mean of all the rows above them."""
    for first in range(max(len(table) - _CLOSING_ROWS, 3), len(table)):
        parts = table[:first]
        whole = (np.abs(np.nansum(parts, axis=0) - table[first:]) < 1e-9).all(axis=1).any()
        confirmed = whole and len(parts) >= _FEW_ROWS and not _is_designed_series(parts)
        bar = _UNLIKELY_AT_THE_END if confirmed else _UNLIKELY
        set_off = last_is_set_off and first == len(table) - 1
        if set_off:
            bar = _UNLIKELY_IF_SET_OFF
        chances = (
            min(_chance_of_sum(row, parts, set_off=set_off), _chance_of_mean(row, parts))
            for row in table[first:]
        )
        if all(chance < bar for chance in chances):
            return list(range(first, len(table)))
    return []


def _subtotals(table: Floats) -> list[int]:
    """The rows that sum the run of rows just above or just below them, in two columns or more."""
    votes = Counter(run for values in table.T for run in _runs(values))
    chances = {
        (row, range(start, stop)): _chance_of_sum(table[row], table[start:stop]) * (stop - start)
        for (row, start, stop), count in votes.most_common(_MOST_RUNS)
        if count > 1
    }
    if len(table) * min(chances.values(), default=1) >= _UNLIKELY:
        return []
    # Once one subtotal is certain, less is asked of the others.
    found = {row: run for (row, run), chance in chances.items() if chance < _UNLIKELY}
    # In a series such as Fibonacci's, the sums are also the parts of the next ones.
    chained = {
        r for row, run in found.items() for part in found if part in run for r in (row, part)
    }
    return sorted(found.keys() - chained)


def _runs(values: Floats) -> Iterator[tuple[int, int, int]]:
    """Each row, with the start and stop of a run beside it that adds up to it."""
    values = np.nan_to_num(values)
    if values.min() < 0:
        return
    sums, rows = np.append(0, np.cumsum(values)), np.arange(len(values))
    slack = values / 1000
    starts = np.searchsorted(sums, sums[:-1] - values - slack)
    stops = np.searchsorted(sums, sums[1:] + values + slack, side="right") - 1
    for start, stop in ((starts, rows), (rows + 1, stops)):
        fits = (np.abs(sums[stop] - sums[start] - values) < slack) & (stop - start > 1)
        yield from zip(rows[fits].tolist(), start[fits].tolist(), stop[fits].tolist(), strict=True)


def _chance_of_sum(row: Floats, parts: Floats, *, set_off: bool = False) -> float:
    """The chance that a row comes this near to the sums by accident; 1 if it is not near."""
    row, parts = _filled(row, parts)
    sizes, steps = np.abs(row), _steps(row, parts)
    misses = np.abs(np.nansum(parts, axis=0) - row)
    rounding = np.clip(steps * math.sqrt(len(parts)), sizes / 1000, sizes / 100)
    largest = np.nanmax(np.abs(parts), axis=0)
    # In a series that doubles, every term is about the sum of those before it.
    halves = [(np.abs(parts * 2**n - row) <= sizes / 50).any(axis=0) for n in (1, 2)]
    summed = (misses <= rounding) & (sizes > 0) & ~(halves[0] & halves[1])
    if not summed.any():
        return 1.0
    # Rates and years do not add up, but a total's lie among those of its parts.
    outside = (row < np.nanmin(parts, axis=0)) | (row > np.nanmax(parts, axis=0))
    spreads = _spreads(parts[:, summed]) * math.sqrt(len(parts))
    chance = np.prod(np.fmin((2 * misses + steps)[summed] / spreads, 1))
    # An ordinary row seldom dwarfs all the others, and among mixed signs any row might match.
    chance /= np.max((sizes / largest)[summed]) ** 2
    if (parts[:, summed] * row[summed] < 0).any():
        chance *= len(parts)
    if not set_off and summed.sum() > 1 and _is_designed_series(parts[:, summed]):
        chance *= _SERIES_PENALTY
    choices = math.comb(len(row), int(summed.sum()))
    return float(chance * choices * _OUTLIER_PENALTY ** float(np.sum(outside & ~summed)))


def _chance_of_mean(row: Floats, parts: Floats) -> float:
    """The same for means, which every number of the row has to be."""
    row, parts = _filled(row, parts)
    means, steps = np.nanmean(parts, axis=0), _steps(row, parts)
    if not (np.abs(means - row) <= steps * 0.501).all():
        return 1.0
    # A mean often has more decimals than its parts, which an ordinary row would not.
    finer = steps / _steps(parts[0], parts)
    chances = finer * steps * math.sqrt(len(parts)) / _spreads(parts - means)
    return float(np.prod(np.fmin(chances, finer)))


def _is_designed_series(parts: Floats) -> bool:
    """Whether the first column rises and the others are near multiples, as in a calibration."""
    lengths = np.linalg.norm(np.nan_to_num(parts), axis=0)
    in_proportion = (_spreads(parts)[1:] <= _PROPORTION_SCATTER * lengths[1:]).all()
    return bool(in_proportion and not (np.diff(parts[:, :1], axis=0) < 0).any())


def _filled(row: Floats, parts: Floats) -> tuple[Floats, Floats]:
    """Keep the columns that have a number in the row, and several in the parts."""
    kept = ~np.isnan(row) & (np.count_nonzero(np.nan_to_num(parts), axis=0) > 1)
    return row[kept], parts[:, kept]


def _steps(row: Floats, parts: Floats) -> Floats:
    """Each column's greatest common divisor: the step it is written in, such as 0.01 or 500."""
    numbers = np.nan_to_num(np.vstack([row, parts[:1000]]))
    finest = 10 ** (np.ceil(np.log10(np.abs(numbers).max(axis=0))) - 12)
    steps: Floats = np.gcd.reduce(np.rint(numbers / finest).astype(np.int64), axis=0) * finest
    return steps


def _spreads(parts: Floats) -> Floats:
    """The length of each column beyond what those before it explain, by QR decomposition.

    In columns that are in proportion, one accident serves for all.
    """
    lengths = np.abs(np.diag(np.linalg.qr(np.nan_to_num(parts), mode="r")))
    return np.pad(lengths, (0, parts.shape[1] - len(lengths)))
