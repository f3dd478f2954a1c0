"""Gather the cells of a sheet in an xlsx, xls or ods workbook."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain, islice
from typing import Any, BinaryIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.basics.notation import listed
from linreg_gui.files.cell_names import cell_name
from linreg_gui.files.read import limits, times
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.damage import refusing_damage
from linreg_gui.files.read.dittos import fill_dittos
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.layout import Layout, find_layout
from linreg_gui.files.read.options import ReadOptions
from linreg_gui.files.read.raw_table import RawTable, RowBlock, block_of
from linreg_gui.files.read.rows import (
    SAMPLE_ROWS,
    Row,
    is_comment,
    is_empty,
    left_out_notice,
    transpose_if_sideways,
)
from linreg_gui.files.read.workbook_scan import SheetScan, WorkbookScan

_DAMAGED = "This is not a workbook, or it is damaged; save the table again as xlsx, ods or CSV."
_RECALCULATE = "open the workbook in a spreadsheet program, recalculate it and save it"
_BLOCK_CELLS = 20_000
_ODS_DURATION = re.compile(r"(-?)PT(\d{1,7})H(\d\d)M(\d\d(?:\.\d+)?)S")
_DAY_ZERO = datetime(1899, 12, 31)

_SheetRow = tuple[int, list[Any]]


class _Sheet:
    """A loaded sheet, with what the scan found on it."""

    def __init__(self, book: CalamineWorkbook, scan: WorkbookScan, name: str) -> None:
        found = scan.sheet(book.sheet_names.index(name))
        self.cells: Any = book.get_sheet_by_name(name, load_merged_cells=found is None)
        if found is None:
            ranges = self.cells.merged_cell_ranges
            found = SheetScan([(top + 1, end[0] + 1, left) for (top, left), end in ranges])
        self.name, self.found = name, found
        self.left = (self.cells.start or (0, 0))[1]
        if scan.blanks_are_formulas and self.cells.height:
            for line, cells in enumerate(self.cells.iter_rows(empty_as_none=True), 1):
                found.unsaved += [(line, i) for i, c in enumerate(cells, self.left) if c == ""]
        self.repeated: list[int] = []
        """The lines that took a value from a merged cell above them."""

    def rows(self, *, merged: bool = True) -> Iterator[_SheetRow]:
        """The rows that hold something, numbered as the spreadsheet shows them.

        A cell merged down several rows counts in each that has values of its own.
        """
        waiting = sorted(self.found.merges if merged else (), reverse=True)
        covering: dict[int, tuple[int, Any]] = {}
        for line, cells in enumerate(self.cells.iter_rows() if self.cells.height else (), 1):
            if cells[0] == "" and cells.count("") == len(cells):
                continue
            for index, (last, value) in covering.items():
                if line <= last:
                    cells[index] = value
                    self.repeated.append(line)
            while waiting and waiting[-1][0] <= line:
                first, last, column = waiting.pop()
                if first == line and 0 <= (index := column - self.left) < len(cells):
                    covering[index] = last, cells[index]
            yield line, cells


def read_sheet(
    stream: BinaryIO, options: ReadOptions, progress: Progress, *, preview: bool
) -> RawTable:
    sheet, names = _load(stream, options.sheet, progress)
    if not sheet.cells.height:
        raise InputError(f"The sheet “{sheet.name}” is empty; choose another (--sheet).")

    head, rows, layout = _find_table(sheet.rows(merged=False), options.header_row)
    if sheet.found.merges:
        alone = layout
        head, rows, layout = _find_table(sheet.rows(), options.header_row)
        # Names merged down over a row of units would make that row look like the header.
        layout = alone if any(alone.units) else layout
    comments: list[int] = []
    data = _data((row for row in chain(head, rows) if row[0] >= layout.first_line), comments)
    wanted = islice(data, limits.PREVIEW_ROWS if preview else None)
    blocks, timed = [], set[int]()
    while batch := list(islice(wanted, _BLOCK_CELLS // sheet.cells.width + 1)):
        lines, cells = [row[0] for row in batch], [row[1] for row in batch]
        timed |= _convert_times(cells, timed)
        blocks.append(block_of(lines, cells, len(layout.names), Cells.of_objects))
        progress(min(lines[-1] / (sheet.cells.end[0] + 1), 1.0))

    notices = []
    if options.sheet is None and len(names) > 1:
        notices.append(f"The sheet “{sheet.name}” was read, of {len(names)} in the workbook.")
    if repeated := [line for line in sheet.repeated if line >= layout.first_line]:
        notices.append(f"Merged cells count in each row that they span, as in line {repeated[0]}.")
    notices += _check_formulas(sheet, layout, blocks)
    notices += [*left_out_notice(comments, "marked as comment"), *_fill_text_dittos(blocks)]
    units = tuple(times.UNIT if i in timed else unit for i, unit in enumerate(layout.units))
    understood = replace(options, sheet=sheet.name, separator=None, encoding=None)
    return RawTable(replace(layout, units=units), blocks, understood, names, tuple(notices))


def _find_table(
    rows: Iterator[_SheetRow], header_row: int | None
) -> tuple[list[_SheetRow], Iterator[_SheetRow], Layout]:
    """The first rows, the rest, and the layout that the first show."""
    head = transpose_if_sideways(
        list(islice(rows, 2 * SAMPLE_ROWS + (header_row or 0))), header_row
    )
    return head, rows, find_layout([_as_text(row) for row in head], header_row, None)


def _load(
    stream: BinaryIO, wanted: str | None, progress: Progress
) -> tuple[_Sheet, tuple[str, ...]]:
    """The sheet to read, and the names of all."""
    with refusing_damage(_DAMAGED):
        scan = WorkbookScan(stream, progress)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if wanted is not None:
            return _Sheet(book, scan, _named(wanted, names)), names
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return _first_table(_Sheet(book, scan, name) for name in visible or names), names


def _named(wanted: str, names: tuple[str, ...]) -> str:
    positions = {str(position): name for position, name in enumerate(names, 1)}
    alike = {name.strip().casefold(): name for name in names}
    found = wanted if wanted in names else (positions | alike).get(wanted.strip().casefold())
    if found is None:
        raise InputError(f"There is no sheet “{wanted}”; choose from {', '.join(names)}.")
    return found


def _first_table(sheets: Iterator[_Sheet]) -> _Sheet:
    """The first sheet with rows of values, passing over a cover or notes."""
    best, most = None, (-1, False)
    for sheet in sheets:
        formulas = Counter(line for line, _ in sheet.found.unsaved)
        head = map(_as_text, islice(sheet.rows(), SAMPLE_ROWS))
        full = sum(sum(map(is_value, cells)) + formulas[line] > 1 for line, cells in head)
        if (merit := (full, sheet.cells.height > 0)) > most:
            best, most = sheet, merit
        if full > 2:
            break
    if best is None:
        raise InputError("The workbook is empty; choose one with a sheet of data.")
    return best


def _check_formulas(sheet: _Sheet, layout: Layout, blocks: Sequence[RowBlock]) -> list[str]:
    """Refuse a column of formulas that have no results, and point out single ones."""
    unsaved = [cell for cell in sheet.found.unsaved if cell[0] >= layout.first_line]
    rows = sum(len(block.lines) for block in blocks)
    last = blocks[-1].lines[-1] if blocks else 0
    for column, count in Counter(column for line, column in unsaved if line <= last).items():
        if 2 * count > rows:
            first = next(cell for cell in unsaved if cell[1] == column)
            raise InputError(
                f"The formulas from {cell_name(*first)} down were saved without their results; "
                f"{_RECALCULATE}."
            )
    if unsaved:
        cells = listed([cell_name(*cell) for cell in unsaved], 3)
        return [f"No result was saved for the formula in {cells}; {_RECALCULATE}."]
    return []


def _fill_text_dittos(blocks: Sequence[RowBlock]) -> list[str]:
    """Columns of numbers are left alone, since 1.234 turned into text could read as thousands."""
    columns = zip(*(block.columns for block in blocks), strict=True)
    worded = [i for i, pieces in enumerate(columns) if all(p.numbers is None for p in pieces)]
    parts = [RowBlock(block.lines, [block.columns[i] for i in worded]) for block in blocks]
    notices = fill_dittos(parts) if worded else []
    for block, part in zip(blocks, parts, strict=True):
        for index, cells in zip(worded, part.columns, strict=True):
            block.columns[index] = cells
    return notices


def _convert_times(rows: list[list[Any]], known: set[int]) -> set[int]:
    """Turn each column of times into numbers of days, and return their positions."""
    sample = zip(*rows[:: len(rows) // 20 + 1], strict=True)
    timed = known | {
        index
        for index, cells in enumerate(sample)
        # Dates in January 1900 are real ones, unless there are plain times among them.
        if not all(isinstance(cell, date) or cell == "" for cell in cells)
        and times.are_times([*map(_time, cells)])
    }
    for index in timed:
        for cells in rows:
            cells[index] = times.as_days(_time(cells[index]))
    return timed


def _time(cell: Any) -> Any:
    """Mend a time of 24 hours or more, which the parser gives as text or as a date in 1900."""
    if isinstance(cell, str) and (match := _ODS_DURATION.fullmatch(cell)):
        duration = timedelta(hours=int(match[2]), minutes=int(match[3]), seconds=float(match[4]))
        return -duration if match[1] else duration
    if isinstance(cell, date) and cell.year == 1900 and cell.month == 1:
        return datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO
    return cell


def _as_text(row: _SheetRow) -> Row:
    cells = (times.as_days(_time(cell)) for cell in row[1])
    return row[0], [f"{c:.15g}" if isinstance(c, float) else str(c) for c in cells]


def _data(rows: Iterator[_SheetRow], comments: list[int]) -> Iterator[_SheetRow]:
    """The rows that hold data. The lines of comments are added to `comments`."""
    for row in rows:
        first = row[1][0]
        if not isinstance(first, str) or first[:1].isalnum():
            yield row
        elif is_comment(cells := _as_text(row)[1]):
            comments.append(row[0])
        elif not is_empty(cells):
            yield row
