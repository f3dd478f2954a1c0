"""Suffixes that are no unit, as only part of a column has them: 1.2k beside 950, or a flag.

Such cells are rewritten as the plain numbers that they stand for, before the unit is sought.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from linreg_gui.basics.notation import listed
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.numerals import count_units, evaluate, numerals_in
from linreg_gui.files.read.options import DECIMALS
from linreg_gui.files.read.units import has_magnitude, is_flag, multiples_among, split_magnitude

_GAP_ABOVE_BARE = 30
"""A wider gap suggests that the bare numbers only lack the suffix, as in 50k, 55, 60k."""
_GAP_BETWEEN_MAGNITUDES = 1000
"""A wider gap suggests that a letter is a unit after all, as in 5k, 100m."""


def without_flags(
    name: str, pieces: Sequence[Cells], decimal: str
) -> tuple[Sequence[Cells], list[str]]:
    """Drop footnote flags, as in 103 e, 106 p, 109, and give the notice if there were any."""
    flags = [unit for unit in _suffixes(pieces, decimal) if is_flag(unit)]
    if len(flags) < 2 or not count_units(pieces, decimal)[""]:
        return pieces, []
    # Without a space, 10a and 10b are codes.
    if any(re.search(r"9[a-z]$", shape) for piece in pieces for shape, _ in piece.shapes):
        return pieces, []
    marks = listed([f"“{flag}”" for flag in sorted(flags)], 5)
    notice = f"The marks {marks} in “{name}” were taken as footnotes, and their numbers used."
    return [_rewritten(piece, decimal, flags) for piece in pieces], [notice]


def with_magnitudes(
    name: str, pieces: Sequence[Cells], decimal: str
) -> tuple[Sequence[Cells], str]:
    """Multiply out a column that mixes magnitudes, or give the question to ask if that is unsafe.

    A magnitude that the whole column shares stays its unit.
    """
    suffixed = _magnitudes(pieces, decimal)
    if not suffixed:
        return pieces, ""
    sizes: dict[int, list[float]] = {}
    for piece in pieces:
        groups = [(u, evaluate(f, piece.digits(r))) for f, u, r in numerals_in(piece, decimal)]
        if piece.numbers is not None:
            groups.append(("", np.abs(piece.numbers)))
        for unit, values in groups:
            power = split_magnitude(unit)[0]
            if len(values := values[values > 0] * 10.0**power):
                sizes.setdefault(power, []).extend([values.min(), values.max()])
    if len(sizes) < 2:
        return pieces, ""
    if all(
        min(sizes[high]) <= max(sizes[low]) * (_GAP_BETWEEN_MAGNITUDES if low else _GAP_ABOVE_BARE)
        for low, high in pairwise(sorted(sizes))
    ):
        return [_rewritten(piece, decimal, suffixed) for piece in pieces], ""
    units = count_units(pieces, decimal)
    if 2 * sum(units[unit] for unit in suffixed) < units.total():
        return pieces, ""  # The few that have one are skipped, as any stray cell is.
    return pieces, (
        f"Only some numbers in “{name}” end in “{suffixed[0]}”, which may be a unit or a "
        "multiplier; write them all out in full, or all with the same suffix."
    )


def with_magnitudes_up_to(
    pieces: Sequence[Cells], decimal: str, most: float, unit: str
) -> Sequence[Cells]:
    """Multiply out the cells that then come to `most` of `unit` at most."""
    suffixed = _magnitudes(pieces, decimal, unit)
    return [_rewritten(piece, decimal, suffixed, most) for piece in pieces] if suffixed else pieces


def _suffixes(pieces: Sequence[Cells], decimal: str) -> list[str]:
    found = (unit for piece in pieces for _, unit, _ in numerals_in(piece, decimal) if unit)
    return list(dict.fromkeys(found))


def _magnitudes(pieces: Sequence[Cells], decimal: str, usual: str | None = None) -> list[str]:
    """The suffixes that hold a magnitude, in each of their spellings."""
    suffixes = _suffixes(pieces, decimal)
    if not any(map(has_magnitude, suffixes)):
        return []
    commonest = [unit for unit, _ in count_units(pieces, decimal).most_common()]
    return multiples_among(dict.fromkeys([*commonest, *suffixes]), usual)


def _rewritten(piece: Cells, decimal: str, units: Collection[str], most: float = np.inf) -> Cells:
    """The same cells, with the flag or the magnitude taken out of those that have the `units`."""
    groups = [group for group in numerals_in(piece, decimal) if group[1] in units]
    if not groups:
        return piece
    texts = piece.written()
    for form, unit, rows in groups:
        power, rest = split_magnitude(unit)
        if is_flag(unit) and all(map(is_flag, units)):
            power, rest = 0, ""
        sizes = evaluate(form, piece.digits(rows)) * 10.0**power
        for row, size in zip(rows.tolist(), sizes.tolist(), strict=True):
            if size <= most:
                number = f"{'-' * form.negative}{size:.15g}".replace(".", DECIMALS[decimal])
                texts[row] = f"{number} {rest}"
    return Cells.of_texts(texts, piece.numbers)
