"""Read a file, standard input or pasted cells into a table."""

import io
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from linreg_gui.core.errors import InputError, Progress, unwatched
from linreg_gui.core.table import Table
from linreg_gui.files.tables import limits
from linreg_gui.files.tables.columns import Typist, distinct_names
from linreg_gui.files.tables.delimited import TextFile
from linreg_gui.files.tables.footers import without_footers
from linreg_gui.files.tables.grid import Grid
from linreg_gui.files.tables.options import AUTOMATIC, Reading, ReadOptions

SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".dat",
    ".data",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
)
"""What to offer in a file dialog. The reader itself goes by content."""

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GATHERING = 0.8
"""The share of the progress bar that goes to gathering cells; typing them takes the rest."""


def read_table(
    source: Path | bytes | str,
    options: ReadOptions = AUTOMATIC,
    *,
    name: str = "",
    progress: Progress = unwatched,
    preview: bool = False,
) -> Reading:
    """Read a file (`Path`), a file's contents (`bytes`) or pasted cells (`str`), on any thread.

    With `preview`, only the first rows are read.
    """
    name = name or (source.name if isinstance(source, Path) else "data")
    progress(0.0)
    try:
        with _opened(source) as opened:
            reading = _read(opened, options, name, progress, preview)
    except FileNotFoundError:
        raise InputError(f"There is no file “{source!s}”; check its name and folder.") from None
    except OSError as error:
        raise InputError(
            f"“{name}” cannot be read ({error.strerror or error}); check its permissions."
        ) from None
    except MemoryError:
        raise InputError(f"“{name}” does not fit in memory; keep fewer rows or columns.") from None
    progress(1.0)
    return reading


def _opened(source: Path | bytes | str) -> AbstractContextManager[BinaryIO | str]:
    if isinstance(source, Path):
        if source.is_dir() or "\0" in str(source):
            raise InputError(f"“{source}” is not a file; choose a file, not a folder.")
        if source.is_file():
            limits.check_file(source.stat().st_size)
            return source.open("rb")
        # A pipe cannot be read twice.
        with source.open("rb") as pipe:
            source = pipe.read(limits.FILE_BYTES + 1)
    limits.check_file(len(source))
    return nullcontext(source if isinstance(source, str) else io.BytesIO(source))


def _read(
    source: BinaryIO | str, options: ReadOptions, name: str, progress: Progress, preview: bool
) -> Reading:
    reached = 0.0

    def advance(fraction: float) -> None:
        nonlocal reached
        reached = max(reached, fraction)
        progress(reached)

    def gathering(fraction: float) -> None:
        advance(fraction * _GATHERING)

    def typing(fraction: float) -> None:
        advance(_GATHERING + fraction * (1 - _GATHERING))

    if not isinstance(source, str) and source.read(4) in _WORKBOOK_SIGNATURES:
        from linreg_gui.files.tables.workbook import read_sheet

        grid = read_sheet(source, options, gathering, preview=preview)
        return _finished(name, grid, *_typed(grid, typing))

    file = TextFile(source, options)
    grid = file.grid(gathering, preview=preview)
    in_bulk = {i for b in grid.blocks for i, c in enumerate(b.columns) if c.numbers is not None}
    table, typist = _typed(grid, typing)
    # The head can mislead: a column parsed in bulk may prove to be text, or to use the other mark.
    if misread := [
        index
        for index in in_bulk
        if table.columns[index].kind == "text"
        or (
            file.decimal
            and typist.decimals.get(table.columns[index].name, file.decimal) != file.decimal
        )
    ]:
        grid = file.grid(gathering, preview=preview, as_text=misread)
        table, typist = _typed(grid, typing)
    return _finished(name, grid, table, typist)


def _typed(grid: Grid, progress: Progress) -> tuple[Table, Typist]:
    """Type the grid's cells, which are taken out of it."""
    names, lines = distinct_names(grid.layout.names), grid.lines()
    sources = [
        [block.columns[i] for block in grid.blocks if len(block.lines)] for i in range(len(names))
    ]
    for block in grid.blocks:
        block.columns.clear()
    typist = Typist(grid.understood, lines, progress, grid.layout.missing)
    return Table("", tuple(typist.columns(names, sources)), lines), typist


def _finished(name: str, grid: Grid, table: Table, typist: Typist) -> Reading:
    layout = grid.layout
    if not table.rows:
        raise InputError("The table is empty below its header; add rows of data.")
    columns = [
        replace(column, named=bool(given), unit=unit or column.unit)
        for column, given, unit in zip(table.columns, layout.names, layout.units, strict=True)
    ]
    # Margins and trailing separators make columns with neither a name nor a value.
    for edge in (-1, 0):
        while len(columns) > 1 and not columns[edge].named and np.isnan(columns[edge].values).all():
            columns.pop(edge)
    names = distinct_names([column.name if column.named else "" for column in columns])
    notices = [*grid.notices, *layout.notices, *typist.notices]
    if misfits := [line for block in grid.blocks for line in block.misfits]:
        more = f" and {len(misfits) - 1:,} more" if len(misfits) > 1 else ""
        notices.append(
            f"The cells of line {misfits[0]}{more} do not match the table's "
            f"{len(columns)} columns, and count as missing."
        )
    renamed = tuple(replace(c, name=n) for c, n in zip(columns, names, strict=True))
    marks = Counter(typist.decimals.values()).most_common(1)
    understood = replace(
        grid.understood,
        header_row=min(layout.header_row, 10_000),
        decimal=marks[0][0] if marks else None,
        date_order=typist.date_order,
    )
    table = without_footers(Table(name, renamed, table.lines, tuple(notices)))
    return Reading(table, understood, grid.sheets)
