"""Keep the user's text from acting as a terminal code or a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Control codes, overrides of the writing direction, and halves of a character.
_ACTIVE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace control characters with escapes, in the form that JSON reads back."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def delimited_text(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    """Rows as CSV, or with tabs for the clipboard, in which no text runs as a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
