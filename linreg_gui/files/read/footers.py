"""Leave out rows that stand in a table without being observations: totals and footnotes."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read.rows import name_lines
from linreg_gui.files.read.sums import summary_rows

_SUM = r"(?:(?:grand|sub)[- ]?)?(?:total\w?|sum)"
_AVERAGE = r"averages?|avg|means?|median"
_SPREAD = r"s\.?d|s\.?e\.?m?|st\w*\.? ?(?:dev|err)\w*|std|var(?:iance)?"
_SUMMARY = re.compile(
    rf"\W*(?:(?P<sum>{_SUM})|(?P<average>{_AVERAGE})|{_SPREAD}|m(?:in|ax)(?:imum)?|count|n|range)"
    r"\W*(?:\(.*\))?",
    re.IGNORECASE,
)
_MENTIONS_SUM = re.compile(rf"(?:.*\W)?(?:{_SUM})(?:\W.*)?|(?:all|overall)(?: .*)?", re.IGNORECASE)
_TAIL = 30
_MOST_LABELS = 20_000


def without_footers(table: Table) -> Table:
    numeric = [c for c in table.columns if c.kind != "text" and not np.isnan(c.values[:200]).all()]
    if not numeric or table.rows < 2:
        return table
    end = _second_table(table, numeric)
    notices = []
    if end < table.rows:
        notices.append(
            f"What begins at {table.place(end)} looks like another table, and was left out."
        )
    # Walk up the closing rows that may be no data, then down them to the first that is none.
    top = end
    while top > max(end - _TAIL, 1) and (
        _label(table, top - 1) or _is_note(table, numeric, top - 1)
    ):
        top -= 1
    numbers = [c.values for c in numeric if c.kind == "number"]
    labelled = [row for row in range(top, end) if _label(table, row)]
    first = next((row for row in labelled if _summarizes(table, numbers, row)), end)
    totals = [row for row in labelled if row >= first]
    notes = [row for row in range(top, end) if row not in labelled]
    body = min([first, *(row for row in notes if row > max(labelled, default=0))])
    totals += _labelled_sums(table, [values[:body] for values in numbers], body)
    totals = sorted({*totals, *_unlabelled_sums(table, numeric, body, totals + notes)})
    for row in labelled:
        label = _label(table, row)
        if row not in totals and label and label.lastgroup:
            notices.append(
                f"“{label[0]}” at {table.place(row)} was kept as data, since its numbers do not "
                "sum up the rows above; delete the row if it is no observation."
            )
    if totals:
        called = next((f" (“{word}”)" for word in _words(table, totals[0])), "")
        notices.append(
            f"The totals or averages at {_places(table, totals)}{called} were left out, "
            "as they sum up other rows."
        )
    if notes:
        notices.append(f"The notes below the table, at {_places(table, notes)}, were left out.")
    if not notices:
        return table
    keep = np.arange(table.rows) < end
    keep[totals + notes] = False
    lines = table.lines
    if isinstance(lines, range):
        lines = np.arange(lines.start, lines.stop)
    return replace(
        table,
        columns=tuple(_kept(column, keep) for column in table.columns),
        lines=None if lines is None else lines[keep],
        notices=(*table.notices, *notices),
    )


def _places(table: Table, rows: list[int]) -> str:
    if table.lines is None:
        return name_lines([row + 1 for row in rows]).replace("line", "row")
    return name_lines([int(table.lines[row]) for row in rows])


def _word(column: Column, row: int) -> str:
    if column.kind == "text" and not np.isnan(column.values[row]):
        return column.levels[int(column.values[row])]
    return column.strays.get(row, "")


def _words(table: Table, row: int) -> list[str]:
    return [word for column in table.columns if (word := _word(column, row))]


def _label(table: Table, row: int) -> re.Match[str] | None:
    """The word that may mark a row as a summary, unless it is an ordinary level, as in a rating."""
    leading = True
    for column in table.columns:
        if label := _SUMMARY.fullmatch(_word(column, row)):
            fresh = not (column.values[:row] == column.values[row]).any()
            if (label["sum"] and fresh) or (leading and (fresh or label["sum"])):
                return label
        leading = leading and np.isnan(column.values[row])
    return None


def _summarizes(table: Table, numbers: list[Floats], row: int) -> bool:
    """Whether anything bears a row's label out; a firm may be called Total, and a person Max."""
    label = _label(table, row)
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
    if len(filled) < len(numbers) or _is_apart(table, row):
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


def _is_apart(table: Table, row: int) -> bool:
    """Whether a gap sets a row off, wider than the one before it, as lines may be double-spaced."""
    if table.lines is None or row < 2:
        return False
    earlier, previous, line = table.lines[row - 2 : row + 1]
    return bool(line - previous > previous - earlier)


def _is_note(table: Table, numeric: list[Column], row: int) -> bool:
    words, first = _words(table, row), table.columns[0]
    if not _word(first, row) or any(not np.isnan(column.values[row]) for column in numeric):
        return False
    return " " in words[0] or ":" in words[0] or (row in first.strays and len(words) == 1)


def _second_table(table: Table, numeric: list[Column]) -> int:
    """The row at which other names head the columns, after a gap; else the number of rows."""
    if len(numeric) > 1:
        for row in numeric[-1].strays:
            names = [column.strays.get(row, "") for column in numeric]
            apart = _is_apart(table, row) or _is_apart(table, row - 1)
            other = names != [column.name for column in numeric] and len(set(names)) == len(names)
            if apart and other and all(names) and not any(map(_SUMMARY.fullmatch, names)):
                titled = all(np.isnan(column.values[row - 1]) for column in numeric)
                return row - titled
    return table.rows


def _adds_up(total: float, parts: Floats) -> bool:
    # The tolerance allows for parts that were rounded when they were written.
    return (
        len(parts) > 1 and total != 0 and bool(abs(np.nansum(parts) - total) <= 1e-3 * abs(total))
    )


def _labelled_sums(table: Table, sums: list[Floats], end: int) -> list[int]:
    """Rows such as "North total" whose numbers bear the label out; a firm may be called Total."""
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


def _unlabelled_sums(table: Table, numeric: list[Column], end: int, taken: list[int]) -> list[int]:
    """The rows before `end`, other than those `taken`, that the arithmetic alone gives away."""
    taken = [row for row in taken if row < end]
    rows = np.delete(np.arange(end), taken) if taken else slice(end)
    columns = [column.values[rows] for column in numeric if column.kind != "boolean"]
    last = end - 1
    nameless = any(
        np.isnan(c.values[last]) and not np.isnan(c.values[:last]).any() for c in table.columns
    )
    set_off = last not in taken and (nameless or _is_apart(table, last))
    found = summary_rows(columns, last_is_set_off=set_off)
    return found if isinstance(rows, slice) else [int(rows[row]) for row in found]


def _kept(column: Column, keep: Mask) -> Column:
    values, levels = column.values[keep], column.levels
    if column.kind == "text":
        present = ~np.isnan(values)
        codes = values[present].astype(np.intp)
        used = np.bincount(codes, minlength=len(levels)) > 0
        values[present] = (np.cumsum(used) - 1)[codes]
        levels = tuple(level for level, stays in zip(levels, used, strict=True) if stays)
    strays = {}
    if column.strays:
        moved = np.cumsum(keep) - 1
        strays = {int(moved[row]): text for row, text in column.strays.items() if keep[row]}
    return replace(column, values=values, levels=levels, strays=strays)
