"""Gather the cells of a sheet in an xlsx, xls or ods workbook."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from linreg_gui.core.errors import CancelledError, InputError, Progress
from linreg_gui.files.tables import limits
from linreg_gui.files.tables.cells import Cells
from linreg_gui.files.tables.grid import Grid, block_of
from linreg_gui.files.tables.kinds import is_value
from linreg_gui.files.tables.layout import find_layout
from linreg_gui.files.tables.options import ReadOptions
from linreg_gui.files.tables.rows import SAMPLE_ROWS, Row, is_comment, is_empty, upright

_BLOCK_CELLS = 20_000
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def read_sheet(
    stream: BinaryIO, options: ReadOptions, progress: Progress, *, preview: bool
) -> Grid:
    with _refusing_damage():
        _check_size(stream, progress)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is None:
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _first_table(book, visible or list(names), progress)
        else:
            sheet = book.get_sheet_by_name(_named(options.sheet, names), load_merged_cells=False)
    if not sheet.height:
        raise InputError(f"The sheet “{sheet.name}” is empty; choose another (--sheet).")

    rows = _rows(sheet)
    head = upright(
        list(islice(rows, 2 * SAMPLE_ROWS + (options.header_row or 0))), options.header_row
    )
    layout = find_layout([_as_text(row) for row in head], options.header_row, None)
    data = (row for row in chain(head, rows) if row[0] >= layout.first_line and _holds_data(row))
    wanted = islice(data, limits.PREVIEW_ROWS if preview else None)
    blocks = []
    while batch := list(islice(wanted, _BLOCK_CELLS // sheet.width + 1)):
        lines, cells = [row[0] for row in batch], [row[1] for row in batch]
        blocks.append(block_of(lines, cells, len(layout.names), Cells.of_objects))
        progress(min(lines[-1] / (sheet.end[0] + 1), 1.0))
    notices = []
    if options.sheet is None and len(names) > 1:
        notices.append(f"The sheet “{sheet.name}” was read, of {len(names)} in the workbook.")
    understood = replace(options, sheet=sheet.name, separator=None, encoding=None)
    return Grid(layout, blocks, understood, names, tuple(notices))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, CancelledError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("The workbook has a password; save a copy without one.") from None
    except BaseException as error:  # A panic in the parser is not an Exception.
        raise InputError(
            "This is not a workbook, or it is damaged; save the table again as xlsx, ods or CSV."
        ) from error


def _check_size(stream: BinaryIO, progress: Progress) -> None:
    """Refuse what would exhaust memory, since the parser would abort the whole program."""
    if not zipfile.is_zipfile(stream):
        return
    with zipfile.ZipFile(stream) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to over the limit of {limits.UNPACKED_BYTES / 1e9:g} GB; "
                "save the sheet as CSV."
            )
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as part:
                text = part.read(4096)
                stated = _DIMENSION.search(text)
                if stated and _area(stated[1], int(stated[2])) <= limits.SHEET_CELLS:
                    continue
                # The stated range counts cells that are only formatted, so look for filled ones.
                right, bottom = b"A", 1
                while text := text[-4096:] + (more := part.read(1 << 18)):
                    progress(0.0)
                    found = _FILLED_CELL.findall(text)
                    right = max({right, *(c for c, _ in found)}, key=lambda c: (len(c), c))
                    bottom = max(bottom, int(found[-1][1]) if found else 1)
                    if _area(right, bottom) > limits.SHEET_CELLS:
                        raise InputError(
                            f"A sheet reaches to {right.decode()}{bottom}, over the limit of "
                            f"{limits.SHEET_CELLS:,} cells; clear stray cells or save it as CSV."
                        )
                    if not more:
                        break


def _area(letters: bytes, rows: int) -> int:
    columns = 0
    for letter in letters:
        columns = columns * 26 + letter - ord("A") + 1
    return columns * rows


def _named(wanted: str, names: tuple[str, ...]) -> str:
    positions = {str(position): name for position, name in enumerate(names, 1)}
    alike = {name.strip().casefold(): name for name in names}
    found = wanted if wanted in names else (positions | alike).get(wanted.strip().casefold())
    if found is None:
        raise InputError(f"There is no sheet “{wanted}”; choose from {', '.join(names)}.")
    return found


def _first_table(book: CalamineWorkbook, names: list[str], progress: Progress) -> Any:
    """The first sheet with rows of values, passing over a cover or notes."""
    best, most = None, (-1, False)
    for name in names:
        progress(0.0)
        sheet: Any = book.get_sheet_by_name(name, load_merged_cells=False)
        head = map(_as_text, islice(_rows(sheet), SAMPLE_ROWS))
        merit = sum(sum(map(is_value, cells)) > 1 for _, cells in head), sheet.height > 0
        if merit > most:
            best, most = sheet, merit
        if merit[0] > 2:
            break
    if best is None:
        raise InputError("The workbook is empty; choose one with a sheet of data.")
    return best


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that hold something, numbered as the spreadsheet shows them."""
    rows = enumerate(sheet.iter_rows() if sheet.height else (), 1)
    return (row for row in rows if row[1].count("") < len(row[1]))


def _as_text(row: tuple[int, list[Any]]) -> Row:
    return row[0], [f"{c:.15g}" if isinstance(c, float) else str(c) for c in row[1]]


def _holds_data(row: tuple[int, list[Any]]) -> bool:
    first = row[1][0]
    if not isinstance(first, str) or first[:1].isalnum():
        return True
    cells = _as_text(row)[1]
    return not (is_empty(cells) or is_comment(cells))
