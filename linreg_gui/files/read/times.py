"""Times of day and durations as numbers of days, which is how a spreadsheet holds them."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from linreg_gui.files.read.cells import Cells, is_missing
from linreg_gui.files.read.kinds import look_like_levels, sample_of

UNIT = "days"
_SAMPLE = 100
_VALUES = (time, timedelta, date, int, float)
_GAPS = ("nan", "NaT")
_CLOCK = re.compile(
    r" *(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)? *", re.IGNORECASE
)


def as_days(cell: Any) -> Any:
    """A time or a duration as a number, and any other cell as it is."""
    if isinstance(cell, time):
        return (cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6) / 86400
    return cell / timedelta(days=1) if isinstance(cell, timedelta) else cell


def are_times(cells: Any) -> bool:
    """Whether most of a column's values are times or durations, going by a sample."""
    sample = cells[:: len(cells) // _SAMPLE + 1]
    values = [cell for cell in sample if isinstance(cell, _VALUES) and str(cell) not in _GAPS]
    return 2 * sum(isinstance(cell, time | timedelta) for cell in values) > len(values)


def are_written_times(pieces: Sequence[Cells]) -> bool:
    """Whether a column of text holds times such as 1:55, and more than a category's few."""
    texts = [text for text in sample_of(pieces) if not is_missing(text)]
    matches = [match for text in texts if (match := _CLOCK.fullmatch(text))]
    # Beside 1:02:10, 58:30 may be minutes. And 1:10, 1:20 and 1:50 are ratios.
    alike = len({match[3] is None for match in matches}) == 1
    ratios = all(match[1] == "1" and not match[3] for match in matches)
    return alike and not ratios and len(matches) >= 0.9 * len(texts) and not look_like_levels(texts)


def with_times_as_days(piece: Cells) -> Cells:
    """The same cells, with each time such as 1:55 as a number."""
    if not piece.packed:
        return piece
    texts = piece.written()
    days = np.full(piece.size, np.nan) if piece.numbers is None else piece.numbers.copy()
    for row, text in enumerate(texts):
        if match := _CLOCK.fullmatch(text):
            hours = int(match[1])
            if match[4]:
                hours = hours % 12 + 12 * (match[4] in "pP")
            days[row] = (hours * 3600 + int(match[2]) * 60 + float(match[3] or 0)) / 86400
            texts[row] = ""
    return Cells.of_texts(texts, days)
