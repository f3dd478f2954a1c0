"""Read a file, standard input or pasted cells into a table."""

import io
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from linreg_gui.core.errors import InputError, Progress, unwatched
from linreg_gui.core.table import Table
from linreg_gui.files.tables import limits
from linreg_gui.files.tables.assembly import finished, typed
from linreg_gui.files.tables.delimited import TextFile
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
    like: Table | None = None,
) -> Reading:
    """Read a file (`Path`), a file's contents (`bytes`) or pasted cells (`str`), on any thread.

    With `preview`, only the first rows are read. With `like`, the table is one to predict for:
    it is read by the conventions of that fitted table, and keeps every row.
    """
    name = name or (source.name if isinstance(source, Path) else "data")
    progress(0.0)
    try:
        with _opened(source) as opened:
            reading = _read(opened, options, name, progress, preview, like)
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
    source: BinaryIO | str,
    options: ReadOptions,
    name: str,
    progress: Progress,
    preview: bool,
    like: Table | None,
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
        return finished(name, grid, *typed(grid, typing, like), like)

    file = TextFile(source, options)
    grid = file.grid(gathering, preview=preview)
    in_bulk = {i for b in grid.blocks for i, c in enumerate(b.columns) if c.numbers is not None}
    table, typist = typed(grid, typing, like)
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
        table, typist = typed(grid, typing, like)
    return finished(name, grid, table, typist, like)
