"""Explain a choice of columns: a guessed target, unused columns, and rows lost to gaps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.notation import listed
from linreg_gui.data.column_facts import facts, is_category, is_identifier
from linreg_gui.data.columns import default_features, is_mostly_empty, likely_targets
from linreg_gui.data.derived import inputs_of
from linreg_gui.data.features import MAX_TERMS
from linreg_gui.data.table import Column, Table

_MANY_COLUMNS = 4
# Many rows are both this share of those that have a target, and this number.
_MANY_ROWS_SHARE, _MANY_ROWS = 0.1, 3
_KINDS = {"number": "number", "boolean": "true or false", "date": "date", "text": "category"}


class CostlyFeatures(NamedTuple):
    """Features whose gaps keep many rows out of the fit."""

    features: tuple[Column, ...]
    sentence: str


def target_guess(table: Table, target: Column, given: Sequence[Column] = ()) -> str:
    """Say that a default target is a guess; blank if it is obvious. `given` are the features."""
    later = table.columns[table.columns.index(target) + 1 :]
    passed = {c: _reason(table, c, target) for c in later if c not in inputs_of(given)}
    guess = f"The target “{target.name}” is a guess"
    if passed:
        return f"{guess}, passing over {with_reasons(passed)}"
    # Features that the user gave are settled, so together they count as one column.
    many = len(table.columns) - len(given[1:]) >= _MANY_COLUMNS
    return guess if many and len(likely_targets(table, given)) > 1 else ""


def unused_columns(table: Table, target: Column, features: Sequence[Column]) -> dict[Column, str]:
    """The columns that are neither in the fit nor features by default, each with the reason."""
    used = {*inputs_of((target, *features)), *default_features(table, target)}
    return {c: _reason(table, c, target) for c in table.columns if c not in used}


def with_reasons(reasons: Mapping[Column, str], most: int = 12) -> str:
    """Name the columns, with at most so many names for each reason."""
    groups: dict[str, list[str]] = {}
    for column, reason in reasons.items():
        groups.setdefault(reason, []).append(f"“{column.name}”")
    return ", ".join(f"{listed(names, most)} ({reason})" for reason, names in groups.items())


def worth_adding(
    table: Table, target: Column, features: Sequence[Column], candidates: Iterable[Column]
) -> list[Column]:
    """The useful candidates that keep half of the rows, and the model within `MAX_TERMS`."""
    usable = ~np.isnan(target.values)
    for column in features:
        if facts(column).filled < table.rows:
            usable &= ~np.isnan(column.values)
    needed = np.count_nonzero(usable) / 2
    room = MAX_TERMS - sum(map(_term_count, features))
    added = []
    for column in candidates:
        useful = _reason(table, column, target) in _KINDS.values()
        if not useful or column.doubt or _term_count(column) > room:
            continue
        remaining = usable & ~np.isnan(column.values)
        if np.count_nonzero(remaining) >= needed:
            added.append(column)
            usable, room = remaining, room - _term_count(column)
    return added


def costly_features(
    target: Column, features: Sequence[Column], skipped: Indices
) -> CostlyFeatures | None:
    """The features to drop, emptiest first, so that gaps no longer cost many rows."""
    possible = facts(target).filled
    many = max(_MANY_ROWS, _MANY_ROWS_SHARE * possible)
    lost = skipped[~np.isnan(target.values[skipped])]
    if len(lost) < many:
        return None
    gaps = {c: np.isnan(c.values[lost]) for c in features if facts(c).filled < len(c.values)}
    gaps_in_row = np.sum(list(gaps.values()), axis=0, dtype=np.int16)
    dropped: list[Column] = []
    for column in sorted(gaps, key=lambda c: -np.count_nonzero(gaps[c]))[: len(features) - 1]:
        if np.count_nonzero(gaps_in_row) >= many:
            dropped.append(column)
            gaps_in_row -= gaps[column]
    regained = len(lost) - np.count_nonzero(gaps_in_row)
    if regained < many:
        return None
    names = listed([f"“{c.name}”" for c in dropped])
    return CostlyFeatures(tuple(dropped), f"Gaps in {names} cost {regained:,} of {possible:,} rows")


def _reason(table: Table, column: Column, target: Column) -> str:
    """Why a column makes a poor feature, or else its kind."""
    if is_mostly_empty(column, target):
        return "mostly empty" if facts(column).filled else "empty"
    if not facts(column).varies:
        return "constant"
    if column.kind == "text" and not is_category(column):
        return "text"
    return "identifier" if is_identifier(table, column) else _KINDS[column.kind]


def _term_count(column: Column) -> int:
    return max(1, len(column.levels) - 1)
