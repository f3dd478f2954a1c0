"""Find the rows labelled Total, Average and the like, and check the label against the numbers."""

import re
from functools import partial
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.table import Column, Table

_SUM = (
    r"(?:(?:grand|sub)[- ]?)?(?:total\w?|totaal|totaux|sum|summe|somme|suma)"
    r"|gesamt\w*|insgesamt|合[计計]|итого"
)
_AVERAGE = r"averages?|avg|means?|median|mittelwert|moyenne"
_SPREAD = r"s\.?d|s\.?e\.?m?|st\w*\.? ?(?:dev|err)\w*|std|var(?:iance)?"
SUMMARY = re.compile(
    rf"\W*(?:(?P<sum>{_SUM})|(?P<average>{_AVERAGE})|{_SPREAD}|m(?:in|ax)(?:imum)?|count|n|range)"
    r"\W*(?:\(.*\))?",
    re.IGNORECASE,
)
_MENTIONS_SUM = re.compile(rf"(?:.*\W)?(?:{_SUM})(?:\W.*)?|(?:all|overall)(?: .*)?", re.IGNORECASE)
_MOST_LABELS = 20_000


def word_at(column: Column, row: int) -> str:
    if column.kind == "text" and not np.isnan(column.values[row]):
        return column.levels[int(column.values[row])]
    return column.strays.get(row, "")


def summary_label(table: Table, row: int) -> re.Match[str] | None:
    """The word that may mark a row as a summary, unless it is an ordinary level, as in a rating."""
    leading = True
    for column in table.columns:
        if label := SUMMARY.fullmatch(word_at(column, row)):
            fresh = not (column.values[:row] == column.values[row]).any()
            if (label["sum"] and fresh) or (leading and (fresh or label["sum"])):
                return label
        leading = leading and np.isnan(column.values[row])
    return None


def is_summary(table: Table, numbers: list[Floats], row: int) -> bool:
    """Whether the numbers confirm a row's label; a firm may be called Total, and a person Max."""
    label = summary_label(table, row)
    if not label or any(c.strays.get(row) == label[0] for c in table.columns):
        return label is not None
    filled = [(v[row], v[:row][~np.isnan(v[:row])]) for v in numbers if not np.isnan(v[row])]
    filled = [(value, above) for value, above in filled if len(above) > 1]
    if not label.lastgroup:
        statistics = (np.min, np.max, len, np.std, partial(np.std, ddof=1))
        return len(filled) > 1 and any(
            all(_rounds_to(value, statistic(above)) for value, above in filled)
            for statistic in statistics
        )
    if len(filled) < len(numbers) or follows_gap(table, row):
        return True
    if label["sum"]:
        # A total may cover rows that the table does not list.
        return any(
            _adds_up(value, above) or value >= 0.9 * np.abs(above).sum() > 0
            for value, above in filled
        )
    centres = [(value, [above.mean(), np.median(above)]) for value, above in filled]
    agreeing = sum(any(_rounds_to(value, c) for c in found) for value, found in centres)
    return 2 * agreeing >= len(filled)


def _rounds_to(written: float, exact: Any) -> bool:
    decimals = len(f"{written:.6f}".rstrip("0").partition(".")[2])
    return bool(abs(written - exact) <= 0.5 / 10**decimals + 1e-3 * abs(exact))


def follows_gap(table: Table, row: int) -> bool:
    """Whether a gap sets a row off, wider than the one before it, as lines may be double-spaced."""
    if table.lines is None or row < 2:
        return False
    earlier, previous, line = table.lines[row - 2 : row + 1]
    return bool(line - previous > previous - earlier)


def _adds_up(total: float, parts: Floats) -> bool:
    # The tolerance allows for parts that were rounded when they were written.
    return (
        len(parts) > 1 and total != 0 and bool(abs(np.nansum(parts) - total) <= 1e-3 * abs(total))
    )


def labelled_sums(table: Table, sums: list[Floats], end: int) -> list[int]:
    """Rows such as "North total" whose numbers confirm the label; a firm may be called Total."""
    labelled: set[int] = set()
    for column in table.columns:
        labels = [
            i for i, t in enumerate(column.levels[:_MOST_LABELS]) if _MENTIONS_SUM.fullmatch(t)
        ]
        if labels:
            labelled.update(np.flatnonzero(np.isin(column.values, labels))[:_MOST_LABELS].tolist())
        labelled.update(row for row, text in column.strays.items() if _MENTIONS_SUM.fullmatch(text))
    rows = sorted(row for row in labelled if row < end)
    found: list[int] = []
    for before, row, after in zip([-1, *rows], rows, [*rows[1:], end], strict=False):
        groups: list[slice | list[int]] = [slice(before + 1, row), slice(row + 1, after)]
        if row == rows[-1]:
            groups.append(found)
        filled = [values for values in sums if not np.isnan(values[row])]
        if any(_is_total([(v[row], v[group]) for v in filled]) for group in groups):
            found.append(row)
    return found


def _is_total(columns: list[tuple[float, Floats]]) -> bool:
    """Whether most cells are sums of their parts, and the rest lie among them as rates would."""
    others = [(value, parts) for value, parts in columns if not _adds_up(value, parts)]
    among = all((parts <= value).any() and (parts >= value).any() for value, parts in others)
    return len(others) < len(columns) >= 2 * len(others) and among
