"""From a file's gathered cells to the table, with its names, units and notices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read.cells import Cells, is_missing
from linreg_gui.files.read.footers import without_footers
from linreg_gui.files.read.inference import TypeInferrer
from linreg_gui.files.read.names import distinct_names
from linreg_gui.files.read.options import Reading
from linreg_gui.files.read.raw_table import RawTable
from linreg_gui.files.read.units import is_money


def infer_types(
    raw: RawTable, progress: Progress, like: Table | None
) -> tuple[Table, TypeInferrer]:
    """Type the raw table's cells, which are taken out of it."""
    names, lines = distinct_names(raw.layout.names), raw.lines()
    sources = [
        [block.columns[i] for block in raw.blocks if len(block.lines)] for i in range(len(names))
    ]
    for block in raw.blocks:
        block.columns.clear()
    inferrer = TypeInferrer(raw.understood, lines, progress, raw.layout.missing)
    fitted = _counterparts(raw.layout.names, sources, like) if like else []
    return Table("", tuple(inferrer.columns(names, sources, fitted)), lines), inferrer


def _counterparts(
    given: Sequence[str], sources: Sequence[list[Cells]], like: Table
) -> list[Column | None]:
    """The fitted column that each stands for, going by the name that it will end up with."""
    margin = 0
    while margin < len(given) - 1 and not given[margin] and all(map(_is_empty, sources[margin])):
        margin += 1
    return [*[None] * margin, *map(like.find_column, distinct_names(given[margin:]))]


def _is_empty(piece: Cells) -> bool:
    unnumbered = piece.numbers is None or np.isnan(piece.numbers).all()
    return bool(unnumbered) and all(is_missing(shape) for shape, _ in piece.shapes)


def _unit(stated: str, column: Column) -> str:
    """The unit `stated` under the header, unless the cells have one that is no currency."""
    return stated if stated and (not column.unit or is_money(column.unit)) else column.unit


def finish_reading(
    name: str, raw: RawTable, table: Table, inferrer: TypeInferrer, like: Table | None
) -> Reading:
    layout = raw.layout
    if not table.rows:
        raise InputError("The table is empty below its header; add rows of data.")
    columns = [
        replace(column, named=bool(given), unit=_unit(unit, column))
        for column, given, unit in zip(table.columns, layout.names, layout.units, strict=True)
    ]
    # Margins and trailing separators make columns with neither a name nor a value.
    for edge in (-1, 0):
        while len(columns) > 1 and not columns[edge].named and np.isnan(columns[edge].values).all():
            columns.pop(edge)
    names = distinct_names([column.name if column.named else "" for column in columns])
    notices = [*raw.notices, *layout.notices, *inferrer.notices]
    if unmatched := [line for block in raw.blocks for line in block.unmatched]:
        more = f" and {len(unmatched) - 1:,} more" if len(unmatched) > 1 else ""
        notices.append(
            f"The cells of line {unmatched[0]}{more} do not match the table's "
            f"{len(columns)} columns, and count as missing."
        )
    if not like and _may_lie_on_its_side(columns):
        notices.append(
            "Each row was read as one observation; if each is a variable, "
            "transpose the table so that the names head its columns."
        )
    renamed = tuple(replace(c, name=n) for c, n in zip(columns, names, strict=True))
    marks = Counter(inferrer.decimals.values()).most_common(1)
    understood = replace(
        raw.understood,
        header_row=min(layout.header_row, 10_000),
        decimal=marks[0][0] if marks else None,
        date_order=inferrer.date_order,
    )
    table = Table(name, renamed, table.lines, tuple(notices))
    table = _with_empty_rows(table, raw) if like else without_footers(table)
    return Reading(table, understood, raw.sheets)


def _may_lie_on_its_side(columns: Sequence[Column]) -> bool:
    """Whether there is no header, and each row is a name and more numbers than there are rows."""
    first, *others = columns
    unnamed = first.kind == "text" and not any(column.named for column in columns)
    return unnamed and len(first.values) < sum(column.kind == "number" for column in others)


def _with_empty_rows(table: Table, raw: RawTable) -> Table:
    """Put back the empty rows above the last, so that answers line up with the file's rows."""
    lines = np.asarray(table.lines)
    if raw.sheets:
        empty = np.setdiff1d(np.arange(raw.layout.first_line, lines[-1]), lines)
    else:
        empty = np.array([n for block in raw.blocks for n in block.empty if n < lines[-1]], np.intp)
    if not len(empty):
        return table
    places, moved = np.searchsorted(lines, empty), np.searchsorted(empty, lines)
    columns = tuple(
        replace(
            column,
            values=np.insert(column.values, places, np.nan),
            strays={row + int(moved[row]): text for row, text in column.strays.items()},
        )
        for column in table.columns
    )
    return replace(table, columns=columns, lines=np.insert(lines, places, empty))
