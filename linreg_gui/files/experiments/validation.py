"""Checks on what an experiment file holds. `archive.py` reports any failure as damage."""

from typing import Any, TypeVar

_Value = TypeVar("_Value")


def require(sound: object) -> None:
    if not sound:
        raise ValueError


def typed(value: Any, kind: type[_Value]) -> _Value:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def texts(values: Any) -> tuple[str, ...]:
    return tuple(typed(value, str) for value in typed(values, list))
