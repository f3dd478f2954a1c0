"""A stretch of one column before it has a type.

A cell's *shape* is its text with every digit replaced by 9. A million numbers or dates have a
handful of shapes, so patterns are matched once a shape, and NumPy picks out the digits.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats, Indices

Digits = NDArray[np.uint8]

NINES = bytes.maketrans(b"012345678", b"999999999")
_FULL_WIDTH = re.compile(rb"\xef\xbc[\x8d-\x99]")
_SHEET_ERRORS = "#n/a #na #div/0! #div/9! #value! #ref! #name? #num! #null! #nv #wert! #zahl!"
_BLANKS = frozenset(f"na n/a n.a. nan -nan <na> nat null \\n {_SHEET_ERRORS}".split())
_NO_VALUE = frozenset(["none", "nil", "missing", "inf", "infinity", "∞", "n.d.", "nd"])


def with_ascii_digits(text: bytes) -> bytes:
    """Replace no-break spaces, and full-width digits and marks, with their ASCII twins."""
    if text.isascii():
        return text
    narrow = _FULL_WIDTH.sub(lambda wide: bytes([wide[0][2] - 0x60]), text)
    return narrow.replace("\u00a0".encode(), b" ")


def shape_of(text: str) -> str:
    return with_ascii_digits(text.encode(errors="replace")).translate(NINES).decode().strip()


def is_blank(text: str) -> bool:
    """Whether a cell says that it holds nothing, whatever its column's kind."""
    text = text.strip()
    return not text.strip("?*#-–—._…:") or text.lower() in _BLANKS


def is_missing(text: str) -> bool:
    """The same among numbers or dates, where "None" cannot be the name of a category."""
    return is_blank(text) or text.strip().lstrip("+-−").lower() in _NO_VALUE


def whole_numbers(digits: Digits) -> Floats:
    """Read each row of (cells, places) digits as an integer; exact up to 15 places."""
    total = np.zeros(len(digits))
    for place in digits.T:
        total *= 10
        total += place
    return total


@dataclass(frozen=True, eq=False)
class Cells:
    """Consecutive cells, as text, as numbers that their source had already parsed, or both."""

    size: int
    packed: bytes = b""
    """Each cell in UTF-8 and followed by NUL; empty if there are only `numbers`."""
    numbers: Floats | None = None
    """Finite, or NaN where the cell is missing or is text."""
    column: Floats | None = None
    """An array for the whole column, if `numbers` already lie in their place in one."""

    @classmethod
    def of_texts(cls, texts: Sequence[str], numbers: Floats | None = None) -> "Cells":
        joined = "\0".join([*texts, ""])
        if joined.count("\0") != len(texts):
            joined = "".join(text.replace("\0", "") + "\0" for text in texts)
        return cls(len(texts), with_ascii_digits(joined.encode(errors="replace")), numbers)

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        infinite = np.isinf(numbers)
        return cls(
            len(numbers), b"", np.where(infinite, np.nan, numbers) if infinite.any() else numbers
        )

    @classmethod
    def of_objects(cls, objects: Sequence[Any]) -> "Cells":
        """Keep real numbers as they are. Dates and booleans print in forms that read back."""
        if set(map(type, objects)) <= {float}:
            return cls.of_numbers(np.array(objects, dtype=float))
        texts, numbers = [""] * len(objects), np.full(len(objects), np.nan)
        for row, item in enumerate(objects):
            if isinstance(item, bytes):
                texts[row] = item.decode(errors="replace")
            elif not _is_real(item):
                texts[row] = "" if item is None else str(item)
            elif abs(number := _as_float(item)) < math.inf:
                numbers[row] = number
        return cls.of_texts(texts, None if np.isnan(numbers).all() else numbers)

    def written(self) -> list[str]:
        """Every cell's text, which is blank where there is only a number."""
        return self.packed.decode().split("\0")[:-1] or [""] * self.size

    def texts(self) -> list[str]:
        """Every cell as text, numbers included."""
        texts = self.written()
        if self.numbers is not None:
            for row in np.flatnonzero(~np.isnan(self.numbers)).tolist():
                texts[row] = repr(float(self.numbers[row])).removesuffix(".0")
        return texts

    def text(self, row: int) -> str:
        if self.numbers is not None and not np.isnan(self.numbers[row]):
            return f"{self.numbers[row]:.15g}"
        return self.packed[self._bounds[row] : self._bounds[row + 1] - 1].decode().strip()

    def every(self, stride: int) -> "Cells":
        """An evenly spaced sample."""
        if stride == 1:
            return self
        rows = range(0, self.size, stride)
        numbers = None if self.numbers is None else self.numbers[::stride]
        if not self.packed:
            return Cells(len(rows), b"", numbers)
        return Cells(
            len(rows),
            b"".join(self.packed[self._bounds[r] : self._bounds[r + 1]] for r in rows),
            numbers,
        )

    @cached_property
    def shapes(self) -> list[tuple[str, NDArray[np.int32]]]:
        """Each shape, with the rows that have it."""
        if not self.packed:
            return []
        seen: defaultdict[bytes, int] = defaultdict(count().__next__)
        shapes = self.packed.translate(NINES).split(b"\0")
        codes = np.fromiter(map(seen.__getitem__, shapes), np.int32, self.size)
        order = np.argsort(codes.astype(np.min_scalar_type(len(seen))), kind="stable").astype(
            np.int32
        )
        ends = np.cumsum(np.bincount(codes)).tolist()
        return [
            (shape.decode().strip(), order[start:end])
            for shape, start, end in zip(seen, [0, *ends], ends, strict=False)
        ]

    def digits(self, rows: NDArray[np.int32]) -> Digits:
        """The digits of cells that share a shape, as (cells, places)."""
        codes = np.frombuffer(self.packed, np.uint8)
        start, end = self._bounds[rows[0] : rows[0] + 2]
        places = np.flatnonzero(codes[start:end] - np.uint8(ord("0")) < 10)
        digits: Digits = codes[places[:, None] + self._bounds[rows]].T - np.uint8(ord("0"))
        return digits

    def unread(self, values: Floats) -> Iterator[tuple[int, str]]:
        """The cells that hold something, yet became no value."""
        lost = np.isnan(values)
        if not lost.any():
            return
        for shape, rows in self.shapes:
            if not is_missing(shape):
                yield from ((row, self.text(row)) for row in rows[lost[rows]].tolist())
        if self.numbers is not None:
            parsed: Indices = np.flatnonzero(lost & ~np.isnan(self.numbers))
            yield from ((row, self.text(row)) for row in parsed.tolist())

    @cached_property
    def _bounds(self) -> NDArray[np.int32]:
        ends = np.flatnonzero(np.frombuffer(self.packed, np.uint8) == 0)
        return np.concatenate([[0], ends + 1], dtype=np.int32)


def _is_real(item: Any) -> bool:
    """Whether an object is a number, NumPy's, decimals and fractions included."""
    numeric = hasattr(item, "as_integer_ratio") or isinstance(item, np.integer)
    return numeric and not isinstance(item, bool | np.timedelta64)


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except (OverflowError, ValueError):
        return math.nan
