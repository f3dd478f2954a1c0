"""How much the reader takes on. docs/limits.md states the same figures."""

from linreg_gui.basics.errors import InputError

FILE_BYTES = 2_000_000_000
UNPACKED_BYTES = 1_000_000_000
JSON_BYTES = 300_000_000
LINE_BYTES = 4_000_000
CELL_LINES = 200
COLUMNS = 10_000
CELLS = 200_000_000
SHEET_CELLS = 50_000_000
WORKBOOK_CELLS = 20_000_000
PACKINGS = 2
PREVIEW_ROWS = 200


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"The file is over the limit of {FILE_BYTES / 1e9:g} GB; "
            "keep only the rows and columns that you need."
        )


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to over the limit of {UNPACKED_BYTES / 1e9:g} GB; "
            "save the rows and columns that you need as plain CSV."
        )


def check_table(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, over the limit of {COLUMNS:,}; "
            "keep only those that you need, with one observation a row."
        )
    if rows * columns > CELLS:
        raise InputError(
            f"The table is over the limit of {CELLS:,} cells; "
            "keep only the rows and columns that you need."
        )
