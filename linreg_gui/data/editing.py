"""Edits to a table's cells and rows. Each returns a new table that shares untouched columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.basics.errors import InputError
from linreg_gui.data.derived import inputs_of, name_of
from linreg_gui.data.parsing import column_for
from linreg_gui.data.table import ADDED, Positions, Table


def with_cells(table: Table, row: int, cells: Mapping[str, float]) -> Table:
    """Set some of a row's cells, by column name."""
    columns = list(table.columns)
    for index, column in enumerate(columns):
        if column.name in cells:
            values = column.values.copy()
            values[row] = cells[column.name]
            strays = {at: word for at, word in column.strays.items() if at != row}
            columns[index] = replace(column, values=values, strays=strays)
    return replace(table, columns=tuple(columns))


def with_name(table: Table, old: str, new: str) -> Table:
    if not new or new in set(table.names) - {old}:
        raise InputError("A column needs a name that no other has; choose another.")
    columns = (replace(c, name=new, named=True) if c.name == old else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def follow_rename(before: Table, after: Table, name: str) -> str:
    """What a target or a feature is called in the table that `with_name` returned."""
    renamed = dict(zip(before.names, after.names, strict=True))
    column = column_for(before, name)
    new = name_of(column, renamed)
    found = inputs_of([column_for(after, new)])
    if [c.name for c in found] != [renamed[c.name] for c in inputs_of([column])]:
        raise InputError(f"That name would change what “{column.name}” means; choose another.")
    return new


def with_row(table: Table, cells: Mapping[str, float]) -> Table:
    """Append a row; the cells that are not given are missing."""
    columns = tuple(
        replace(column, values=np.append(column.values, cells.get(column.name, np.nan)))
        for column in table.columns
    )
    before, total = table.as_read
    positions = Positions(np.append(before, ADDED), total)
    return replace(table, columns=columns, lines=None, positions=positions)


def without_rows(table: Table, rows: list[int]) -> Table:
    kept = np.ones(table.rows, dtype=bool)
    kept[rows] = False
    moved = np.cumsum(kept) - 1
    columns = tuple(
        replace(
            column,
            values=column.values[kept],
            strays={int(moved[row]): word for row, word in column.strays.items() if kept[row]},
        )
        for column in table.columns
    )
    lines = None if table.lines is None else np.asarray(table.lines)[kept]
    before, total = table.as_read
    positions = Positions(before[kept], total)
    left_out = tuple(int(moved[row]) for row in table.left_out if kept[row])
    return replace(table, columns=columns, lines=lines, positions=positions, left_out=left_out)


def with_row_toggled(table: Table, row: int) -> Table:
    """Leave a row out of the fit, or bring it back."""
    return with_left_out(table, set(table.left_out) ^ {row})


def with_left_out(table: Table, rows: Iterable[int]) -> Table:
    """Leave out these rows, and no others."""
    left_out = tuple(sorted(set(map(int, rows))))
    return table if left_out == table.left_out else replace(table, left_out=left_out)


def rows_at(table: Table, numbers: Sequence[int]) -> list[int]:
    """The rows that `Table.place` gives these numbers."""
    places = table.place_numbers
    if absent := np.setdiff1d(numbers, places).tolist():
        word = table.place_word
        span = f", from {places.min()} to {places.max()}" if table.rows else ""
        raise InputError(
            f"There are no data in {word} {absent[0]}; name a {word} of the table{span}."
        )
    return np.flatnonzero(np.isin(places, numbers)).tolist()
