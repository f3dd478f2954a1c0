"""Read a file, standard input or pasted cells into a table."""

import io
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import listed
from linreg_gui.data.table import Table
from linreg_gui.files.read import limits
from linreg_gui.files.read.arrays import table_from_columns
from linreg_gui.files.read.assembly import finish_reading, infer_types
from linreg_gui.files.read.delimited import TextFile
from linreg_gui.files.read.options import AUTOMATIC, Reading, ReadOptions
from linreg_gui.files.read.signatures import HEAD_BYTES, Format, format_of
from linreg_gui.files.read.stored import Columns, npy_columns, parquet_columns
from linreg_gui.files.refusals import cannot_read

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
            contents, form, notices = _unpacked(opened, progress)
            reading = _read(contents, form, options, name, progress, preview, like)
    except OSError as error:
        raise cannot_read(source if isinstance(source, Path) else Path(name), error) from None
    except MemoryError:
        raise InputError(f"“{name}” does not fit in memory; keep fewer rows or columns.") from None
    progress(1.0)
    table = replace(reading.table, name=name, notices=notices + reading.table.notices)
    return replace(reading, table=table)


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


def _unpacked(
    source: BinaryIO | str, progress: Progress
) -> tuple[BinaryIO | str, Format, tuple[str, ...]]:
    """What is inside any compression, its format, and notices of what was passed over."""
    if isinstance(source, str):
        return source, format_of(source[:HEAD_BYTES]), ()
    notices: tuple[str, ...] = ()
    for _ in range(limits.PACKINGS + 1):
        form = format_of(source.read(HEAD_BYTES))
        source.seek(0)
        if form not in ("gzip", "zip"):
            return source, form, notices

        from linreg_gui.files.read import archives

        if form == "gzip":
            source = archives.gunzip(source, progress)
        elif archives.is_document(source):
            return source, "workbook", notices
        else:
            source, passed_over = archives.unzip(source, progress)
            notices += passed_over
    raise InputError(f"The file is packed more than {limits.PACKINGS} times over; unpack it first.")


def _read(
    source: BinaryIO | str,
    form: Format,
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

    if form == "json":
        from linreg_gui.files.read.records import json_columns

        columns = json_columns(source, options.encoding, gathering, preview=preview)
        return _of_columns(columns, options, typing, like, encoding=options.encoding or "utf-8")
    if form == "parquet" and not isinstance(source, str):
        columns = parquet_columns(source, gathering, preview=preview)
        return _of_columns(columns, options, typing, like)
    if form == "npy" and not isinstance(source, str):
        return _of_columns(npy_columns(source, preview=preview), options, typing, like)
    if form == "workbook" and not isinstance(source, str):
        from linreg_gui.files.read.workbook import read_sheet

        raw = read_sheet(source, options, gathering, preview=preview)
        return finish_reading(name, raw, *infer_types(raw, typing, like), like)

    file = TextFile(source, options, like)
    raw = file.raw_table(gathering, preview=preview)
    in_bulk = {i for b in raw.blocks for i, c in enumerate(b.columns) if c.numbers is not None}
    table, inferrer = infer_types(raw, typing, like)
    # The head can mislead: a column parsed in bulk may prove to be text, or to use the other mark.
    if misread := [
        index
        for index in in_bulk
        if table.columns[index].kind == "text"
        or (
            file.decimal
            and inferrer.decimals.get(table.columns[index].name, file.decimal) != file.decimal
        )
    ]:
        raw = file.raw_table(gathering, preview=preview, as_text=misread)
        table, inferrer = infer_types(raw, typing, like)
    return finish_reading(name, raw, table, inferrer, like)


def _of_columns(
    columns: Columns,
    options: ReadOptions,
    progress: Progress,
    like: Table | None,
    encoding: str | None = None,
) -> Reading:
    """Read a file that has no layout to find, as a data frame is read."""
    flat = [(name, cells) for name, cells in columns if cells is not None]
    if not flat or not len(flat[0][1]):
        raise InputError("The table is empty, or holds only lists; give each row plain values.")
    table = table_from_columns(flat, options, progress, like)
    if lists := [f"“{name}”" for name, cells in columns if cells is None]:
        notice = f"Lists cannot be fitted, so the table is without {listed(lists)}."
        table = replace(table, notices=(notice, *table.notices))
    understood = replace(options, separator=None, header_row=None, sheet=None, encoding=encoding)
    return Reading(table, understood)
