"""Declare a setting once, for the window, the command, the library and the file."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from linreg_gui.basics.errors import InputError

POSITIVE: dict[str, Any] = {"low": 0, "low_allowed": False}
FRACTION: dict[str, Any] = {"low": 0, "high": 1, "high_allowed": False}
SEED: dict[str, Any] = {"low": 0, "high": 2**31 - 1}
MAX_ITEMS = 10_000
"""In one setting's list, such as a run's branches or a view's zooms."""


def check_item_count(name: str, items: Sized, most: float = MAX_ITEMS) -> None:
    if len(items) > most:
        raise InputError(f"{name} may list {most:,} values, not {len(items):,}; give fewer.")


def _always(_settings: Any) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    """What a setting means and which values it takes. A default of None means "automatic"."""

    kind: type
    label: str
    help: str
    default: Any
    low: float = -math.inf
    high: float = math.inf
    low_allowed: bool = True
    high_allowed: bool = True
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each allowed value, with its name on screen."""
    many: bool = False
    """The value is a tuple of `kind`."""
    most_items: float = MAX_ITEMS
    applies: Callable[[Any], bool] = _always
    """Whether the setting has any effect, given the settings that hold it."""

    @property
    def tooltip(self) -> str:
        return self.help[0].upper() + self.help[1:]

    def accept(self, name: str, value: Any) -> Any:
        """Return the value as a plain Python one, or refuse it."""
        if value is None and self.default is None:
            return None
        if not self.many:
            return self._accept_one(name, value)
        several = isinstance(value, Iterable) and not isinstance(value, str)
        items = list(value) if several else [value]
        check_item_count(name, items, self.most_items)
        return tuple(self._accept_one(name, item) for item in items)

    def _accept_one(self, name: str, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if self.kind in (int, float):
            if self._in_range(value):
                return self.kind(value)
        elif isinstance(value, self.kind) and (not self.choices or value in self.choices):
            return value
        elif self.kind is str and not self.choices and isinstance(value, Integral):
            return str(value)
        raise InputError(f"{name} must be {self._expected()}, not {value!r:.80}.")

    def _in_range(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real):
            return False
        number: Any = value
        return bool(
            abs(number) <= sys.float_info.max
            and (self.kind is float or number == int(number))
            and (number > self.low or (self.low_allowed and number == self.low))
            and (number < self.high or (self.high_allowed and number == self.high))
        )

    def _expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        bounds = []
        if self.low > -math.inf:
            bounds.append(f"{'at least' if self.low_allowed else 'above'} {self.low:,}")
        if self.high < math.inf:
            bounds.append(f"{'at most' if self.high_allowed else 'below'} {self.high:,}")
        noun = {int: "a whole number", float: "a finite number", bool: "true or false", str: "text"}
        return f"{noun.get(self.kind, 'a group of settings')} {' and '.join(bounds)}".strip()


def setting(kind: type, label: str, help: str, *, default: Any, **limits: Any) -> Any:
    """Declare a field of a `Settings` dataclass; see `Setting` for the limits."""
    declaration = Setting(kind, label, help, default, **limits)
    return field(default=default, metadata={"setting": declaration})


@dataclass(frozen=True)
class Settings:
    """A frozen group of declared settings that cannot be built with a bad value."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        return {f.name: f.metadata["setting"] for f in fields(cls) if "setting" in f.metadata}

    def __post_init__(self) -> None:
        for name, declaration in self.declared().items():
            object.__setattr__(self, name, declaration.accept(name, getattr(self, name)))

    def in_effect(self) -> dict[str, Any]:
        """The settings that apply, by name."""
        return {n: getattr(self, n) for n, d in self.declared().items() if d.applies(self)}
