"""Where an axis's ticks fall and what they say.

A scale offers ever sparser sets of ticks for a range, and the axis takes the first that fits.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import count

_MOST = 14
_MOST_DIGITS = 9
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Ticks:
    positions: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    note: str = ""
    """What must be added to every label, when they share too many digits to be written whole."""


Scale = Callable[[float, float], Iterator[Ticks]]


def linear(low: float, high: float) -> Iterator[Ticks]:
    for values in _round_values(low, high):
        yield _ticks(tuple(values), float)


def logarithmic(low: float, high: float) -> Iterator[Ticks]:
    """For an axis whose coordinate is log₁₀ of the value."""
    low, high = max(low, -307), min(high, 308)
    if high - low < 1:
        for values in _round_values(10**low, 10**high) if low < high else ():
            yield _ticks(tuple(value for value in values if value > 0), math.log10)
        return
    for values in _decades(low, high):
        terse = 10**4 if values and values[-1] >= 10**6 else 10**6
        labels = (_written([v])[0] if v < terse else _exponential(v.normalize()) for v in values)
        yield Ticks(tuple(map(math.log10, values)), tuple(labels))


@dataclass(frozen=True)
class Steps:
    """Whole steps, at the step itself or at log₁₀(1 + step); or epochs of `per_epoch` steps."""

    logarithmic: bool = False
    per_epoch: int | None = None

    def __call__(self, low: float, high: float) -> Iterator[Ticks]:
        unit = self.per_epoch or 1
        first, last = (10 ** min(end, 18) - 1 if self.logarithmic else end for end in (low, high))
        first, last = max(first, 0) / unit, last / unit
        if self.logarithmic and last > 10 * max(first, 1):
            choices = _decades(math.log10(max(first, 1)), math.log10(last))
        else:
            choices = _round_values(first, last, finest=0 if self.per_epoch else 1)
        for values in choices:
            steps = [float(value) * unit for value in values]
            labels = [_count(value) for value in values]
            places = [math.log10(1 + step) if self.logarithmic else step for step in steps]
            if self.per_epoch:
                yield Ticks(tuple(places), tuple(f"epoch {label}" for label in labels))
                continue
            if first == 0 and places and places[0] > 0:
                yield Ticks((0, *places), ("0", *labels))
                yield Ticks((0, *places[1:]), ("0", *labels[1:]))
            else:
                yield Ticks(tuple(places), tuple(labels))


@dataclass(frozen=True)
class Levels:
    """Categories, at 0, 1, 2 and so on."""

    names: tuple[str, ...]

    def __call__(self, low: float, high: float) -> Iterator[Ticks]:
        shown = self._shown(low, high)
        for stride in range(1, len(shown) + 1):
            for most in (40, 12):
                names = (self.names[code] for code in shown[::stride])
                short = (name if len(name) <= most else name[: most - 1] + "…" for name in names)
                yield Ticks(tuple(shown[::stride]), tuple(short))

    def whole(self, low: float, high: float, most: float) -> Ticks:
        """At most so many, with no name cut short."""
        shown = self._shown(low, high)
        shown = shown[:: max(1, math.ceil(len(shown) / max(1, most)))]
        return Ticks(tuple(shown), tuple(self.names[code] for code in shown))

    def _shown(self, low: float, high: float) -> range:
        return range(max(0, math.ceil(low)), min(len(self.names), math.floor(high) + 1))


def dates(low: float, high: float) -> Iterator[Ticks]:
    """For days since 1970-01-01."""
    in_calendar = (date.min - _EPOCH).days < low < high < (date.max - _EPOCH).days
    if not in_calendar or (high - low) * 1440 < 2:
        yield from linear(low, high)
        return
    for minutes in (1, 5, 15, 30, 60, 180, 360, 720):
        if (high - low) * 1440 <= _MOST * minutes:
            marks = range(math.ceil(low * 1440 / minutes), math.floor(high * 1440 / minutes) + 1)
            times = [divmod(mark * minutes, 1440) for mark in marks]
            labels = (f"{_day(day)} {past // 60:02}:{past % 60:02}" for day, past in times)
            yield Ticks(tuple(day + past / 1440 for day, past in times), tuple(labels))
    for stride in (1, 2, 7, 14):
        if high - low <= _MOST * stride:
            days = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
            yield Ticks(tuple(days), tuple(str(_day(day)) for day in days))
    first, last = (12 * day.year + day.month - 1 for day in (_day(low), _day(high)))
    for stride in (1, 2, 3, 6, *(12 * years * 10**e for e in range(4) for years in (1, 2, 5))):
        if last - first <= _MOST * stride:
            months = range(-(-first // stride) * stride, last + 1, stride)
            starts = [date(month // 12, month % 12 + 1, 1) for month in months]
            starts = [start for start in starts if (start - _EPOCH).days >= low]
            yield Ticks(
                tuple((start - _EPOCH).days for start in starts),
                tuple(str(start)[: 7 if stride < 12 else 4] for start in starts),
            )


def _day(days: float) -> date:
    return _EPOCH + timedelta(math.floor(days))


def _round_values(low: float, high: float, finest: float = 0) -> Iterator[list[Decimal]]:
    """The multiples of 1, 2 or 5 times a power of ten, in decimal so that labels are exact."""
    first, last = Decimal(low), Decimal(high)
    if not first < last:
        return
    for exponent in count((last - first).adjusted() - 2):
        for mantissa in (1, 2, 5):
            step = Decimal(mantissa).scaleb(exponent)
            if step >= finest and last - first <= _MOST * step:
                multiples = range(math.ceil(first / step), math.floor(last / step) + 1)
                yield [multiple * step for multiple in multiples]
                if len(multiples) < 2:
                    return


def _decades(low: float, high: float) -> Iterator[list[Decimal]]:
    exponents = range(math.floor(low), math.floor(high) + 1)
    finer = [((1, 2, 5), 1), ((1, 3), 1)] if high - low < 2.7 else []
    for mantissas, stride in (*finer, *(((1,), s) for s in (1, 2, 3, 5, 10, 20, 50, 100, 200))):
        if high - low <= _MOST * stride:
            values = (Decimal(m).scaleb(e) for e in exponents if not e % stride for m in mantissas)
            yield [value for value in values if low <= value.log10() <= high]


# Laying out, dragging and small plots all ask for the same ticks again and again.
@lru_cache(maxsize=256)
def _ticks(values: tuple[Decimal, ...], place: Callable[[Decimal], float]) -> Ticks:
    positions = tuple(map(place, values))
    if len(values) > 1 and max(len(v.normalize().as_tuple().digits) for v in values) > _MOST_DIGITS:
        origin = min(values, key=lambda value: len(value.normalize().as_tuple().digits))
        labels = _written([value - origin for value in values])
        return Ticks(positions, labels, f"add {_written([origin])[0]}")
    return Ticks(positions, _written(values))


def _written(values: Sequence[Decimal]) -> tuple[str, ...]:
    """Write values alike: all in full with the same decimals, or all with exponents."""
    trimmed = [value.normalize() for value in values]
    size = max((value.adjusted() for value in trimmed if value), default=0)
    finest = min((int(value.as_tuple().exponent) for value in trimmed if value), default=0)
    texts: Iterable[str]
    if -4 < size < 6 or (size > 0 and finest < 3):
        texts = (f"{v:{',' if size > 3 else ''}.{max(0, -finest)}f}" for v in trimmed)
    else:
        texts = map(_exponential, trimmed)
    return tuple(text.replace("-", "−") for text in texts)


def _exponential(value: Decimal) -> str:
    return f"{value:e}".replace("+", "") if value else "0"


def _count(value: Decimal) -> str:
    if value >= 10**6 and not value % 10**5:
        return f"{value.scaleb(-6).normalize():,f}M"
    if value >= 10**4 and not value % 1000:
        return f"{value.scaleb(-3).normalize():,f}k"
    return f"{value.normalize():,f}"
