"""Read a setting's value as a person types it."""

import math
import re
from typing import Any

from linreg_gui.basics.declaration import Setting

_GROUPED = re.compile(r"[1-9]\d{0,2}([,. ]\d{3})+")
_DECIMAL_COMMA = re.compile(r"-?(0,\d+|\d+,(\d{1,2}|\d{4,}))([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([,.'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_TIMES_TEN = re.compile(r"[×x*·]10(?:\^|\*\*)\(?([-+]?\d+)\)?$")
_LONGEST_NUMBER = 100


def read_typed(text: str, setting: Setting) -> Any:
    """Blank is the default. What cannot be read stays text, for the setting to refuse."""
    text = text.strip().replace("−", "-")
    if not text:
        return setting.default
    if setting.kind is str:
        return text
    if setting.many:
        return tuple(_number(part, setting.kind) for part in split_typed(text.strip("()[]")))
    return _number(text, setting.kind)


def readings_of(text: str) -> list[float]:
    """Every number that a person may mean: 1,250 is one of two. Fractions and 2×10^3 are read."""
    if len(text) > _LONGEST_NUMBER:
        return []
    text = _TIMES_TEN.sub(r"e\1", "".join(text.split()).replace("−", "-"))
    top, slash, bottom = text.partition("/")
    divisors = _readings(bottom) if slash else [1.0]
    found = (value / divisor for value in _readings(top) for divisor in divisors if divisor)
    return [value for value in found if math.isfinite(value)]


def _readings(text: str) -> list[float]:
    forms = [text]
    if grouped := _THOUSANDS.fullmatch(text):
        forms.append(text.replace(grouped[1], ""))
    values = (_number(form.replace(",", "."), float) for form in forms)
    return [value for value in values if not isinstance(value, str)]


def split_typed(text: str) -> list[str]:
    """Split a list at semicolons if it has any, else at commas, else at spaces."""
    mark = next((mark for mark in (";", "\t", ",") if mark in text), None)
    return [part.strip() for part in text.split(mark)]


def _number(text: str, kind: type) -> float | str:
    plain = text
    if kind is int and _GROUPED.fullmatch(text):
        plain = re.sub(r"\D", "", text)
    elif _DECIMAL_COMMA.fullmatch(text):
        plain = text.replace(",", ".")
    try:
        value = float(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
    except ValueError:
        return text
    return int(value) if kind is int and value.is_integer() else value
