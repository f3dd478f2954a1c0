"""Sentences on the rows and columns that a fit leaves out, or may have mistaken."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.choices import costly_features, target_guess, unused_columns, with_reasons
from linreg_gui.data.column_facts import facts
from linreg_gui.data.derived import factors, inputs_of, why_undefined
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column, Table

_USUAL_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999)


def data_notices(
    table: Table, model: DataSettings, target: Column, features: Sequence[Column], skipped: Indices
) -> list[str]:
    chosen = (*features, target)
    notices = [*table.notices, *_skipping_notice(table, chosen, skipped), *_code_notices(chosen)]
    return notices + choice_notices(table, model, target, features, skipped)


def choice_notices(
    table: Table, model: DataSettings, target: Column, features: Sequence[Column], skipped: Indices
) -> list[str]:
    """Each names the option that changes the choice. The window has buttons in their place."""
    notices = []
    given = () if model.features is None else features
    if model.target is None and (guess := target_guess(table, target, given)):
        notices.append(f"{guess}; name the column to predict with --target.")
    if model.features is None and (unused := unused_columns(table, target, features)):
        notices.append(f"Left out: {with_reasons(unused)}; choose columns with --features.")
    if costly := costly_features(target, features, skipped):
        notices.append(f"{costly.sentence}; choose columns with --features.")
    return notices


def why_skipped(chosen: Sequence[Column], row: int) -> str:
    inputs = inputs_of(chosen)
    for column in inputs:
        if row in column.strays:
            return f"“{column.strays[row]}” in {column.name}"
    if missing := [column.name for column in inputs if np.isnan(column.values[row])]:
        return "no " + listed(missing, 2)
    cells = {column: column.values[row : row + 1] for column in inputs}
    return next(filter(None, (why_undefined(column, cells) for column in chosen)), "")


def leaving_out_notice(table: Table, rows: Indices, most: int = 10) -> list[str]:
    if not len(rows):
        return []
    numbers = [str(table.place_number(row)) for row in rows[:most].tolist()]
    numbers += [f"{len(rows) - most:,} more"] * (len(rows) > most)
    word = table.place_word + "s" * (len(rows) > 1)
    return [f"Left out by choice: {word} {listed(numbers, most + 1)}."]


def _code_notices(chosen: Sequence[Column]) -> list[str]:
    """Point out a -999 far below the rest of its column; only its owner knows what it means."""
    notices = []
    for column in dict.fromkeys(factor for each in chosen for factor in factors(each)):
        least = facts(column).least
        if (
            least in _USUAL_CODES
            and not ((column.values > least) & (column.values < least / 2)).any()
        ):
            notices.append(
                f"{least:g} in “{column.name}” was fitted as a number; "
                "if it stands for a missing value, replace it with NA."
            )
    return notices


def _skipping_notice(table: Table, chosen: Sequence[Column], skipped: Indices) -> list[str]:
    if not len(skipped):
        return []
    # A stray word is likelier to be a slip than a blank is, so those rows are named first.
    strays = sorted({row for column in inputs_of(chosen) for row in column.strays})
    shown = sorted(list(dict.fromkeys([*strays[:5], *skipped[:5].tolist()]))[:5])
    places = [f"{table.place(row)} ({why_skipped(chosen, row)})" for row in shown]
    rest = [f"{len(skipped) - len(shown):,} more"] if len(skipped) > len(shown) else []
    return [f"Skipped {counted(len(skipped), 'row')}: {listed([*places, *rest], 6)}."]
