"""Which columns to fit: the user's choice, or the one that they would expect."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from linreg_gui.core.errors import AmbiguousInputError, InputError
from linreg_gui.core.settings import Model
from linreg_gui.core.table import Column, Table

_INDEX_NAMES = {"", "id", "index", "no", "no.", "#", "obs"}
_LABEL_NAME = re.compile(r"unnamed: 0(\.\d+)?|rownames")

Filled = Callable[[Column], int]


def choose_columns(table: Table, model: Model) -> tuple[Column, tuple[Column, ...]]:
    """Return the target and the features."""
    if len(table.columns) < 2:
        raise InputError(
            "The table has only one column, and a fit needs a feature and a target; "
            "add a column, or check the separator."
        )
    if not table.rows:
        raise InputError("The table is empty below its header; add rows of numbers.")
    chosen = None if model.features is None else tuple(map(table.column, model.features))
    filled = cache(_filled)
    if model.target is None:
        target = _default_target(table, chosen, filled)
    else:
        target = table.column(model.target)
    if chosen is None:
        chosen = _default_features(table, target, filled)
    features = tuple(dict.fromkeys(chosen))
    for column in (target, *features):
        if column.doubt:
            raise AmbiguousInputError(column.doubt)
    if target.kind in ("text", "date"):
        raise InputError(
            f"The target “{target.name}” holds {'text' if target.kind == 'text' else 'dates'}; "
            "choose a column of numbers."
        )
    if target in features:
        raise InputError(f"“{target.name}” is both the target and a feature; choose it once.")
    if not features:
        raise InputError(f"No column is left to predict “{target.name}” from; choose a feature.")
    return target, features


def _default_target(table: Table, features: tuple[Column, ...] | None, filled: Filled) -> Column:
    free = [c for c in table.columns if c not in (features or ())]
    candidates = [c for c in free if c.kind in ("number", "boolean") and filled(c)]
    if not candidates:
        raise InputError(
            "No column of numbers is left to be the target; "
            "check the chosen columns, the separator and the decimal mark."
        )
    return max(
        reversed(candidates),
        key=lambda c: (
            not _is_row_index(table, c),
            2 * filled(c) >= table.rows,
            c.kind == "number",
        ),
    )


def _default_features(table: Table, target: Column, filled: Filled) -> tuple[Column, ...]:
    others = [c for c in table.columns if c is not target and filled(c)]
    numeric = [c for c in others if c.kind in ("number", "boolean")]
    measured = [c for c in numeric if not _is_row_index(table, c)]
    # A feature is not mostly empty just because the target stops early too.
    full = [c for c in measured if 2 * filled(c) >= filled(target)]
    dates = [c for c in others if c.kind == "date"]
    # A column that would be the only feature is one, however like a row index it looks.
    return tuple(full or dates[:1] or measured or numeric)


def _filled(column: Column) -> int:
    return len(column.values) - int(np.count_nonzero(np.isnan(column.values)))


def _is_row_index(table: Table, column: Column) -> bool:
    name = column.name.strip().casefold()
    # An empty cell in a header line, as opposed to a table that has no header.
    blank = not column.named and any(c.named for c in table.columns[:-1])
    labels = (blank and column is table.columns[0]) or _LABEL_NAME.fullmatch(name)
    if not (labels or blank or name in _INDEX_NAMES):
        return False
    values = column.values[~np.isnan(column.values)]
    if (values % 1).any():
        return False
    # R and pandas keep their row labels when rows are dropped or shuffled.
    scattered = labels and values.min() >= 0 and np.diff(np.sort(values)).all()
    return bool(scattered or (np.diff(values) == 1).all())
