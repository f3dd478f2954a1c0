"""Dates and times as days since 1970-01-01."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.files.read.cells import Cells, Digits, whole_numbers

ORDERS = ("dmy", "mdy", "ymd")

_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<d>99?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:[T_]|,? +(?=99?:))(?P<hour>99?(?=:)|99):?(?P<minute>99)"
    r"(?::?(?P<second>99)(?:[.,](?P<part>9{1,9}))?)?"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+])(?P<zh>99):?(?P<zm>99)?)?)?"
)
_PATTERNS = [
    _WEEKDAY + date + _TIME
    for date in (
        r"(?P<y>9999)(?P<mark>[-/.])(?P<m>99?)(?P=mark)(?P<d>99?)",
        r"(?P<y>9999)(?P<m>99)(?P<d>99)(?=[T_ ])",  # Without a time, it is a number.
        r"(?P<first>99?)(?P<mark>[-/.]) ?(?P<middle>99?)(?P=mark) ?(?P<last>9999|99)",
        rf"{_DAY}[-/ ]?{_NAME}(?:[-/ ]|, )?(?P<y>9999|99)",
        rf"{_NAME}[-/ ]{_DAY}(?:[-/ ]|, ?)(?P<y>9999|99)",
        rf"(?P<y>9999)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/ ](?P<y>9999)",
        rf"{_NAME}(?P<yearless>-)(?P<y>99)",
        r"(?P<y>9999)[-/M](?P<m>99)",
        r"(?P<m>99?)[-/](?P<y>9999)",
        r"(?P<y>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[-/ ](?P<y>9999)",
        r"(?P<y>9999)年(?P<m>99?)月(?P<d>99?)日",
    )
]


def is_month(word: str) -> bool:
    return word.lower().removesuffix(".") in _MONTHS


@lru_cache(maxsize=4096)
def match_date(shape: str) -> re.Match[str] | None:
    if "99" not in shape or not len("1/1/24") <= len(shape) <= 60:
        return None
    for pattern in _PATTERNS:
        if match := re.fullmatch(pattern, shape.replace("\u202f", " "), re.IGNORECASE):
            name = match.groupdict().get("name")
            return match if name is None or is_month(name) else None
    return None


def open_orders(pieces: Iterable[Cells]) -> tuple[str, ...]:
    """The orders that a column's dates could be in; none if their form already says."""
    loose = [match for match in _matches(pieces) if "first" in match.groupdict()]
    if not loose:
        return ()
    return ORDERS if all(len(m["first"]) == len(m["last"]) == 2 for m in loose) else ORDERS[:2]


def may_lack_years(pieces: Iterable[Cells], days: Floats) -> bool:
    """Whether cells such as Jan-24, read as months, leap by years as days of a month would."""
    short = any("yearless" in match.groupdict() for match in _matches(pieces))
    steps = np.abs(np.diff(days)) if short else np.empty(0)
    return bool(np.count_nonzero(steps > 300) > np.count_nonzero(steps) / 2)


def _matches(pieces: Iterable[Cells]) -> Iterator[re.Match[str]]:
    return filter(None, (match_date(shape) for piece in pieces for shape, _ in piece.shapes))


def read_dates(piece: Cells, order: str) -> Floats:
    """Each cell's date, or NaN."""
    values = np.full(piece.size, np.nan)
    for shape, rows in piece.shapes:
        if match := match_date(shape):
            values[rows] = _evaluate(match, piece.digits(rows), order)
    return values


def days_of(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since 1970-01-01, or NaN where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).view("datetime64[M]")
    first, following = (
        (months + np.timedelta64(n, "M")).astype("datetime64[D]").view(np.int64) for n in (0, 1)
    )
    real = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(real, first + day - 1, np.nan)


def _evaluate(match: re.Match[str], digits: Digits, order: str) -> Floats:
    found = {name: text for name, text in match.groupdict().items() if text}

    def field(name: str, default: float = 0) -> Floats:
        if name not in found:
            return np.full(len(digits), float(default))
        start = match.string.count("9", 0, match.start(name))
        return whole_numbers(digits[:, start : start + len(found[name])])

    names = dict(
        zip(order, ("first", "middle", "last") if "first" in found else order, strict=True)
    )
    year = field(names["y"])
    if len(found[names["y"]]) <= 2:
        year += np.where(year < 69, 2000, 1900)
    month = field(names["m"], _MONTHS.get(found.get("name", "").lower(), 0))
    if "quarter" in found:
        month = field("quarter") * 3 - 2
    days = days_of(year, month, field(names["d"], 1))
    if "hour" not in found:
        return days
    hour, minute, second = field("hour"), field("minute"), field("second")
    days[(hour > 24) | (minute > 59) | (second > 60)] = np.nan
    if "half" in found:
        hour = hour % 12 + (12 if found["half"][0] in "pP" else 0)
    east = (field("zh") * 60 + field("zm")) * (-1 if found.get("zone") == "-" else 1)
    second += field("part") / 10 ** len(found.get("part", ""))
    return days + ((hour * 60 + minute - east) * 60 + second) / 86400
