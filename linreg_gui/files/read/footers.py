"""Leave out rows that stand in a table without being observations: totals and footnotes."""

from dataclasses import replace
from itertools import compress

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.data.editing import without_rows
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read.labelled_totals import (
    SUMMARY,
    follows_gap,
    is_summary,
    labelled_sums,
    summary_label,
    word_at,
)
from linreg_gui.files.read.rows import name_lines
from linreg_gui.files.read.sums import dwarfing_row, summary_rows

_TAIL = 30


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
        summary_label(table, top - 1) or _is_note(table, numeric, top - 1)
    ):
        top -= 1
    numbers = [c.values for c in numeric if c.kind == "number"]
    labelled = [row for row in range(top, end) if summary_label(table, row)]
    first = next((row for row in labelled if is_summary(table, numbers, row)), end)
    totals = [row for row in labelled if row >= first]
    notes = [row for row in range(top, end) if row not in labelled]
    body = min([first, *(row for row in notes if row > max(labelled, default=0))])
    totals += labelled_sums(table, [values[:body] for values in numbers], body)
    totals = sorted({*totals, *_unlabelled_sums(table, numeric, body, totals + notes)})
    doubted = [row for row in labelled if row not in totals]
    for row in doubted:
        notices.append(
            f"{_called(table, row)} was kept as data, since its numbers do not "
            "sum up the rows above; delete the row if it is no observation."
        )
    kept = _rows_before(end, totals + notes + doubted)
    if (large := dwarfing_row([values[kept] for values in numbers])) is not None:
        notices.append(
            f"{_called(table, int(np.arange(end)[kept][large]))} dwarfs the other rows, as a total "
            "would, but was kept as data; delete the row if it is no observation."
        )
    if totals:
        called = next((f" (“{word}”)" for word in _words(table, totals[0])), "")
        notices.append(
            f"The totals or averages at {_places(table, totals)}{called} were left out, "
            "as they sum up other rows."
        )
    if notes:
        notices.append(f"The notes below the table, at {_places(table, notes)}, were left out.")
    if end == table.rows and not totals and not notes:
        return replace(table, notices=(*table.notices, *notices))
    body_only = without_rows(table, [*totals, *notes, *range(end, table.rows)])
    return replace(
        body_only,
        columns=tuple(map(_without_unused_levels, body_only.columns)),
        notices=(*table.notices, *notices),
        positions=None,
    )


def _called(table: Table, row: int) -> str:
    """The start of a sentence about a row."""
    label, place = summary_label(table, row), table.place(row)
    words = [label[0]] if label else _words(table, row)
    return f"“{words[0]}” at {place}" if words else place.capitalize()


def _rows_before(end: int, taken: list[int]) -> Indices | slice:
    """The rows before `end` that are not `taken`; a slice if it can be, which copies nothing."""
    taken = [row for row in taken if row < end]
    return np.delete(np.arange(end), taken) if taken else slice(end)


def _places(table: Table, rows: list[int]) -> str:
    return name_lines(list(map(table.place_number, rows)), table.place_word)


def _words(table: Table, row: int) -> list[str]:
    return [word for column in table.columns if (word := word_at(column, row))]


def _is_note(table: Table, numeric: list[Column], row: int) -> bool:
    words, first = _words(table, row), table.columns[0]
    if not word_at(first, row) or any(not np.isnan(column.values[row]) for column in numeric):
        return False
    return " " in words[0] or ":" in words[0] or (row in first.strays and len(words) == 1)


def _second_table(table: Table, numeric: list[Column]) -> int:
    """The row at which other names head the columns, after a gap; else the number of rows."""
    if len(numeric) > 1:
        for row in numeric[-1].strays:
            names = [column.strays.get(row, "") for column in numeric]
            apart = follows_gap(table, row) or follows_gap(table, row - 1)
            other = names != [column.name for column in numeric] and len(set(names)) == len(names)
            if apart and other and all(names) and not any(map(SUMMARY.fullmatch, names)):
                titled = all(np.isnan(column.values[row - 1]) for column in numeric)
                return row - titled
    return table.rows


def _unlabelled_sums(table: Table, numeric: list[Column], end: int, taken: list[int]) -> list[int]:
    """The rows before `end`, other than those `taken`, that are sums or means of others."""
    rows = _rows_before(end, taken)
    columns = [column.values[rows] for column in numeric if column.kind != "boolean"]
    last = end - 1
    nameless = any(
        np.isnan(c.values[last]) and not np.isnan(c.values[:last]).any() for c in table.columns
    )
    set_off = last not in taken and (nameless or follows_gap(table, last))
    found = summary_rows(columns, last_is_set_off=set_off)
    return found if isinstance(rows, slice) else [int(rows[row]) for row in found]


def _without_unused_levels(column: Column) -> Column:
    if column.kind != "text":
        return column
    values, present = column.values.copy(), ~np.isnan(column.values)
    codes = values[present].astype(np.intp)
    used = np.bincount(codes, minlength=len(column.levels)) > 0
    values[present] = (np.cumsum(used) - 1)[codes]
    return replace(column, values=values, levels=tuple(compress(column.levels, used)))
