"""Look through a workbook for what its parser does not report, or would not survive.

The parser sets memory aside for every cell up to a sheet's last filled row and column, and aborts
the whole program if there is not enough. It also gives a blank for a formula without a result.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import BinaryIO
from xml.etree import ElementTree

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.files.cell_names import cell_name
from linreg_gui.files.read import limits

_XLS_PASSWORD = re.compile(rb"(?s)\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\0\0\0)?\x2f\x00")
_XLS_SIZE = re.compile(rb"(?s)\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0")
_XLS_BLANK_RESULT = b"\x03\0\0\0\0\0\xff\xff"
_XLSB_SIZE = re.compile(rb"(?s)\x94\x01\x10.{4}(.{4}).{4}(.{4})")

_XLSX_STATED = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_XLSX_LAST_CELL = re.compile(rb'(?s).* r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_XLSX_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_XLSX_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_XLSX_FORMULA = re.compile(
    rb' r="([A-Z]+)(\d+)"([^>/]*)>\s*<f\b(?:[^>]*/>|[^<]*</f>)\s*(?:<v\b[^>/]*>([^<]*))?'
)

_ODS_START = re.compile(rb"<table:table(-row)?(?=[\s>/])")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell([^>]*)")
_ODS_ROWS = re.compile(rb'[^>]*number-rows-repeated="(\d+)"')
_ODS_COLUMNS = re.compile(rb'number-columns-repeated="(\d+)"')
_ODS_LONG_RUN = re.compile(rb'columns-repeated="\d\d+"(?!/></table:table-row>)')
"""Ten cells or more that are alike, other than the blanks that end a row."""
_ODS_SPAN = re.compile(rb'number-rows-spanned="(\d+)"')
_ODS_BARE_FORMULA = re.compile(rb"<table:table-cell(?![^>]*value(?:-type)?=)[^>]*:formula=")


@dataclass
class SheetScan:
    """What one sheet holds. Lines count from 1, and columns from 0."""

    merges: list[tuple[int, int, int]] = field(default_factory=list)
    """The first line, last line and first column of each merged range."""
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    """The line and column of each formula that was saved without its result."""
    bottom: int = 0
    width: int = 0

    def check(self, limit: int, elsewhere: int = 0) -> None:
        if elsewhere + self.bottom * self.width > limit:
            raise InputError(
                f"A sheet reaches to {cell_name(self.bottom, self.width - 1)}, which is over the "
                f"limit of {limit:,} cells; clear stray cells, or save the table as CSV."
            )


class WorkbookScan:
    """To be made before the parser opens the workbook, and asked before it loads a sheet."""

    def __init__(self, stream: BinaryIO, progress: Progress) -> None:
        self._progress = progress
        self._ods: list[SheetScan] = []
        self.blanks_are_formulas = False
        """Whether each empty string is a formula without a result, as in an xls from a script."""
        stream.seek(0)
        self._archive = zipfile.ZipFile(stream) if stream.read(2) == b"PK" else None
        if not self._archive:
            stream.seek(0)
            _check_xls(contents := stream.read())
            # Spreadsheet programs, which work formulas out, also write a summary of the document.
            calculated = "SummaryInformation".encode("utf-16-le") in contents
            self.blanks_are_formulas = not calculated and _XLS_BLANK_RESULT in contents
            return
        limits.check_unpacked(sum(entry.file_size for entry in self._archive.infolist()))
        if "META-INF/manifest.xml" in self._archive.namelist():
            if b"encryption-data" in self._archive.read("META-INF/manifest.xml"):
                raise _has_password()
            self._ods = _scan_ods(self._pieces(self._archive, "content.xml"))

    def sheet(self, position: int) -> SheetScan | None:
        """The findings on a sheet, counted from 0, or None if its format is not XML."""
        archive = self._archive
        if self._ods or not archive:
            return self._ods[position] if self._ods else None
        if books := [name for name in archive.namelist() if name.endswith("/workbook.xml")]:
            book = archive.read(books[0])
            part = _xlsx_part(archive, PurePosixPath(books[0]), book, position)
            return _scan_xlsx(self._pieces(archive, part), b"fullCalcOnLoad" in book)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.bin", name):
                with archive.open(name) as binary:
                    if size := _XLSB_SIZE.search(binary.read(4096)):
                        last_row, last_column = struct.unpack("<II", size[1] + size[2])
                        SheetScan([], [], last_row + 1, last_column + 1).check(limits.SHEET_CELLS)
        return None

    def _pieces(self, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
        """A part's XML, cut between rows."""
        held: list[bytes] = []
        with archive.open(name) as part:
            while more := part.read(1 << 18):
                self._progress(0.0)
                rows, end, rest = more.rpartition(b"row>")
                if end:
                    yield b"".join([*held, rows, end])
                    held.clear()
                held.append(rest)
        yield b"".join(held)


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _has_password() -> InputError:
    return InputError("The workbook has a password; save a copy without one.")


def _check_xls(contents: bytes) -> None:
    """An xlsx workbook with a password is also wrapped in this older format."""
    if "EncryptedPackage".encode("utf-16-le") in contents or _XLS_PASSWORD.search(contents):
        raise _has_password()
    cells = 0
    for size in _XLS_SIZE.findall(contents):
        sheet = SheetScan([], [], *struct.unpack("<IH", b"".join(size)))
        sheet.check(limits.WORKBOOK_CELLS, cells)
        cells += sheet.bottom * sheet.width


def _xlsx_part(archive: zipfile.ZipFile, path: PurePosixPath, book: bytes, position: int) -> str:
    """Follow the workbook's link to the part that holds a sheet."""
    sheet = ElementTree.fromstring(book).findall("{*}sheets/{*}sheet")[position]
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read(f"{path.parent}/_rels/{path.name}.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    ending = "/" + target.lstrip("/").lower()
    return next(name for name in archive.namelist() if f"/{name.lower()}".endswith(ending))


def _scan_xlsx(pieces: Iterator[bytes], recalculates: bool) -> SheetScan:
    found, zeros = SheetScan(), []
    stated = None
    for text in pieces:
        stated = stated or _XLSX_STATED.search(text, 0, 4096)
        if last := _XLSX_LAST_CELL.match(text):
            # The stated range counts cells that are only formatted, so a vast one proves nothing.
            modest = stated and (_column(stated[1]) + 1) * int(stated[2]) <= limits.SHEET_CELLS
            trusted = stated and modest and int(last[2]) <= int(stated[2])
            # Columns A to Z are within the limit however long they are, so few cells need a look.
            columns = {last[1], *([] if trusted else _XLSX_FAR_COLUMN.findall(text))}
            found.width = max(found.width, *(_column(letters) + 1 for letters in columns))
            found.bottom = max(found.bottom, int(last[2]))
            found.check(limits.SHEET_CELLS)
        if b"mergeCell " in text:
            found.merges += [(int(a), int(b), _column(c)) for c, a, b in _XLSX_MERGE.findall(text)]
        if b"</f>" in text:
            for letters, line, attributes, result in _XLSX_FORMULA.findall(text):
                if not result and b't="str"' not in attributes:
                    found.unsaved.append((int(line), _column(letters)))
                elif recalculates := recalculates and result == b"0":
                    zeros.append((int(line), _column(letters)))
    # Some programs write 0 for every result, and ask the spreadsheet to work them out on opening.
    found.unsaved += zeros if recalculates else []
    return found


def _scan_ods(pieces: Iterator[bytes]) -> list[SheetScan]:
    """The parser loads all sheets at once, so their sizes count together."""
    sheets: list[SheetScan] = []
    line = elsewhere = 0
    for text in pieces:
        unsaved = b":formula=" in text and _ODS_BARE_FORMULA.search(text)
        unusual = unsaved or b"rows-spanned" in text
        if sheets and not unusual and (rows := _ordinary_ods_rows(text)):
            # The longest stands for them all, which spares a look at each.
            text, line = max(rows, key=len), line + len(rows) - 1
        parts = _ODS_START.split(text)
        for is_row, row in zip(parts[1::2], parts[2::2], strict=True):
            if not is_row:
                elsewhere += sheets[-1].bottom * sheets[-1].width if sheets else 0
                sheets.append(SheetScan())
                line = 0
                continue
            sheet = sheets[-1]
            if unusual:
                _note_ods_cells(row, line + 1, sheet)
            line += int(repeated[1]) if (repeated := _ODS_ROWS.match(row)) else 1
            if (last := max(row.rfind(b"value"), row.rfind(b":formula="))) >= 0:
                filled = row[: row.find(b">", last)]
                width = filled.count(b"<table:table-cell") + filled.count(b"<table:covered")
                width += sum(int(count) - 1 for count in _ODS_COLUMNS.findall(filled))
                sheet.bottom, sheet.width = line, max(sheet.width, width)
                sheet.check(limits.WORKBOOK_CELLS, elsewhere)
    return sheets


def _ordinary_ods_rows(text: bytes) -> list[bytes]:
    """A piece's rows, if they are single rows of one sheet with no long gaps in them."""
    if b"<table:table " in text or b"rows-repeated" in text or _ODS_LONG_RUN.search(text):
        return []
    rows = text.split(b"</table:table-row>")
    return rows[:-1] if not rows[-1] else []


def _note_ods_cells(row: bytes, line: int, sheet: SheetScan) -> None:
    column = 0
    for cell in _ODS_CELL.finditer(row):
        if span := _ODS_SPAN.search(cell[1]):
            sheet.merges.append((line, line + int(span[1]) - 1, column))
        if _ODS_BARE_FORMULA.match(cell[0]):
            sheet.unsaved.append((line, column))
        column += int(repeated[1]) if (repeated := _ODS_COLUMNS.search(cell[1])) else 1
