"""Times of day and durations as numbers of days, which is how a spreadsheet holds them."""

from datetime import date, time, timedelta
from typing import Any

UNIT = "days"
_SAMPLE = 100
_VALUES = (time, timedelta, date, int, float)
_GAPS = ("nan", "NaT")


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
