"""Cells as spreadsheets exchange them through the clipboard."""

import csv
import io
from collections.abc import Iterable, Sequence

from linreg_gui.files.escaping import spreadsheet_text


def as_tab_separated(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
