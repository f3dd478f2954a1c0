"""How far each number in a log may have been rounded."""

from collections.abc import Callable

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.record import Numbers

_ALL_DIGITS = 15
"""A number written with this many was not rounded for show."""
_SINGLE_NOISE, _DOUBLE_NOISE = 1.3e-7, 5e-16
"""The relative error with which a float32 and a float64 hold a decimal, with a little to spare."""
_GLANCE = 64
"""So many values are tried first, which rules out most counts of digits cheaply."""


@np.errstate(all="ignore")
def of_values(values: Floats) -> Numbers:
    """For (rows, columns). A column was rounded to the fewest digits that hold all of it."""
    rounding = np.column_stack([np.fmax(*_by_digits(column)) for column in values.T])
    # A constant column, such as one of zeros, is no coarser than the others.
    constant = (values == values[0]).all(axis=0)
    if constant.any() and not constant.all():
        others = np.nanmedian(rounding[:, ~constant], axis=0).max()
        rounding[:, constant] = np.fmin(rounding[:, constant], others)
    return Numbers(values, rounding)


@np.errstate(all="ignore")
def of_texts(texts: list[str]) -> Numbers:
    """One column, from its numbers as they were written, in lower case."""
    values = np.array(list(map(float, texts)))
    written = np.array(texts, dtype="S")
    lengths, marks = np.strings.str_len(written), np.strings.find(written, b"e")
    points, ends = np.strings.find(written, b"."), np.where(marks < 0, lengths, marks)
    places = np.where(points < 0, 0.0, points + 1.0 - ends)
    for row in np.flatnonzero(marks >= 0).tolist():
        places[row] += float(texts[row].partition("e")[2])
    # The zeros of 12300 may stand for digits that were dropped.
    rounding = np.fmax(10.0**places / 2, _by_digits(values)[1] * (points < 0))
    return Numbers(values[:, None], rounding[:, None])


def side_by_side(columns: list[Numbers]) -> Numbers:
    values, rounding = (
        np.hstack(part) for part in zip(*((c.values, c.rounding) for c in columns), strict=True)
    )
    # Where nothing was rounded for show, “0.0” means zero.
    if (np.abs(values) / 10.0**_ALL_DIGITS > rounding).any():
        rounding = np.fmin(rounding, of_values(values).rounding)
    return Numbers(values, rounding)


def _by_digits(column: Floats) -> tuple[Floats, Floats]:
    """The rounding of each value, had the column fixed decimals, or fixed significant digits."""
    sizes = np.where(np.isfinite(column), np.abs(column), 0.0)
    # Values near the ends of the range of floats would not survive being scaled.
    telling = sizes[(sizes > 1e-290) & (sizes < 1e290)]
    single = (telling == telling.astype(np.float32)).all()
    noise = _SINGLE_NOISE if single else _DOUBLE_NOISE
    decades = 10 ** np.floor(np.log10(telling * (1 + noise)))

    def fewest(scaled: Callable[[slice], Floats]) -> float:
        """The unit of the last decimal that any of the values needs."""
        for digits in range(_ALL_DIGITS + 8):
            parts = (scaled(part) * 10.0**digits for part in (slice(_GLANCE), slice(None)))
            if all((np.abs(part - np.rint(part)) <= noise * part).all() for part in parts):
                return 10.0**-digits
        return 0.0

    decimals = fewest(lambda part: telling[part])
    significant = fewest(lambda part: telling[part] / decades[part])
    own = 10 ** np.floor(np.log10(sizes * (1 + noise)))
    return np.full(len(column), decimals / 2), np.fmax(significant / 2 * own, noise / 2 * sizes)
