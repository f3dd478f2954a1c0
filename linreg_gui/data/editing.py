"""Edits to a table's cells and rows. Each returns a new table that shares untouched columns."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linreg_gui.basics.errors import InputError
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
    return replace(table, columns=columns, lines=lines, positions=Positions(before[kept], total))
