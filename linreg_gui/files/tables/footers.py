"""Leave out rows that stand in a table without being observations: totals and footnotes."""

import re
from dataclasses import replace

import numpy as np

from linreg_gui.core.arrays import Floats, Mask
from linreg_gui.core.table import Column, Table

_SUM = (
    r"(?:(?:grand|sub)[- ]?)?(?:totals?|totale|totaal|totaux|sum|summe|somme|suma)"
    r"|gesamt\w*|insgesamt|合计|合計|итого"
)
_SUMMARY = re.compile(
    rf"\W*(?:{_SUM}|average|avg|mean|median|mittelwert|moyenne|std\.? ?dev\w*)\W*(?:\(.*\))?",
    re.IGNORECASE,
)
_MENTIONS_SUM = re.compile(rf"(?:.*\W)?(?:{_SUM})(?:\W.*)?|all|overall", re.IGNORECASE)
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
    totals, notes = [], []
    for row in range(end - 1, max(end - _TAIL, 0), -1):
        words = _words(table, row)
        if any(map(_SUMMARY.fullmatch, words)) and not _is_category(table, row):
            totals.append(row)
        elif _is_note(table, numeric, row, words):
            notes.append(row)
        else:
            break
        end = row
    sums = [c.values[:end] for c in numeric if c.kind == "number"]
    totals += _labelled_sums(table, sums, end)
    if not totals and _ends_in_bare_sum(table, sums, end):
        totals.append(end - 1)
    if totals:
        more = f", as were {len(totals) - 1:,} more" if len(totals) > 1 else ""
        notices.append(
            f"The row of totals or averages at {table.place(min(totals))} was left out{more}."
        )
    if notes:
        notices.append(f"The notes below the table, from {table.place(min(notes))}, were left out.")
    if not notices:
        return table
    keep = np.arange(table.rows) < end
    keep[totals] = False
    lines = table.lines
    if isinstance(lines, range):
        lines = np.arange(lines.start, lines.stop)
    return replace(
        table,
        columns=tuple(_kept(column, keep) for column in table.columns),
        lines=None if lines is None else lines[keep],
        notices=(*table.notices, *notices),
    )


def _word(column: Column, row: int) -> str:
    if column.kind == "text" and not np.isnan(column.values[row]):
        return column.levels[int(column.values[row])]
    return column.strays.get(row, "")


def _words(table: Table, row: int) -> list[str]:
    return [word for column in table.columns if (word := _word(column, row))]


def _is_category(table: Table, row: int) -> bool:
    """Whether a word such as "Average" is an ordinary level of its column, as in a rating."""
    labelled = [c for c in table.columns if _SUMMARY.fullmatch(_word(c, row))]
    if any(
        c.kind != "text"
        or (
            re.search(_SUM, _word(c, row), re.IGNORECASE)
            and not (c.values[:row] == c.values[row]).any()
        )
        for c in labelled
    ):
        return False
    first = next(c for c in table.columns if _word(c, row) or not np.isnan(c.values[row]))
    return first not in labelled or bool((first.values[:row] == first.values[row]).any())


def _is_note(table: Table, numeric: list[Column], row: int, words: list[str]) -> bool:
    if not words or any(not np.isnan(column.values[row]) for column in numeric):
        return False
    first = table.columns[0]
    remark = " " in words[0] or ":" in words[0] or (row in first.strays and len(words) == 1)
    return remark and bool(_word(first, row))


def _second_table(table: Table, numeric: list[Column]) -> int:
    """The row at which other names head the columns, after a gap; else the number of rows."""
    if len(numeric) > 1 and table.lines is not None:
        for row in numeric[-1].strays:
            names = [column.strays.get(row, "") for column in numeric]
            apart = row > 1 and any(table.lines[r] - table.lines[r - 1] > 1 for r in (row, row - 1))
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
        groups = [slice(before + 1, row), slice(row + 1, after)]
        filled = [values for values in sums if not np.isnan(values[row])]
        agreeing = max(sum(_adds_up(v[row], v[group]) for v in filled) for group in groups)
        if row == rows[-1]:
            agreeing = max(agreeing, sum(_adds_up(v[row], v[found]) for v in filled))
        if agreeing and 2 * agreeing >= len(filled):
            found.append(row)
    return found


def _ends_in_bare_sum(table: Table, sums: list[Floats], end: int) -> bool:
    """Whether the last row has no label, and is the sum of the others beyond coincidence."""
    last = end - 1
    filled = [values for values in sums if not np.isnan(values[last])]
    if last < 3 or not filled or _words(table, last):
        return False
    if not all(_adds_up(values[last], values[:last]) for values in filled):
        return False
    doubling = all(_adds_up(values[last - 1], values[: last - 1]) for values in filled)
    return len(filled) < len(table.columns) or (len(filled) > 1 and last >= 5 and not doubling)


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
