"""Columns that are made from others: log(a), sqrt(a), a*b and category(a)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from weakref import WeakValueDictionary

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import exactly, number
from linreg_gui.data.table import Column, Derivation

MAX_LEVELS = 100
FUNCTIONS = ("log", "sqrt", "category")

_FORWARD = {"log": np.log, "sqrt": np.sqrt}
_made: WeakValueDictionary[Derivation, Column] = WeakValueDictionary()
"""Columns are compared by identity, so one derivation must give one column."""


def can_apply(function: str, column: Column) -> bool:
    if column.kind != "number":
        return False
    return column.derivation is None if function == "category" else not categories_of([column])


def applied(function: str, column: Column) -> Column:
    """One of the `FUNCTIONS` of a column. It has no value in a row outside the domain."""
    if function == "category" and column.kind in ("text", "boolean"):
        return column
    if not can_apply(function, column):
        needed = "one of the table's columns of numbers" if function == "category" else "numbers"
        raise InputError(f"{function}() needs {needed}, unlike “{column.name}”; choose another.")
    return _derive(Derivation(function, (column,)))


def product(columns: Iterable[Column]) -> Column:
    """A category among the factors counts as 1, until `by_level` replaces it by indicators."""
    return _derive(Derivation("*", tuple(f for column in columns for f in factors(column))))


def indicator(category: Column, level: int) -> Column:
    return _derive(Derivation("=", (category,), level))


def is_product(column: Column) -> bool:
    return column.derivation is not None and column.derivation.operation == "*"


def factors(column: Column) -> tuple[Column, ...]:
    return column.derivation.operands if column.derivation and is_product(column) else (column,)


def parts(column: Column) -> Iterator[Column]:
    """All that a column is made from, innermost first, and then the column itself."""
    for operand in column.derivation.operands if column.derivation else ():
        yield from parts(operand)
    yield column


def inputs_of(columns: Iterable[Column]) -> tuple[Column, ...]:
    """The table's own columns behind these, each once, in the order in which they appear."""
    return tuple(dict.fromkeys(p for c in columns for p in parts(c) if p.derivation is None))


def categories_of(columns: Iterable[Column]) -> tuple[Column, ...]:
    return tuple(dict.fromkeys(p for c in columns for p in parts(c) if p.kind == "text"))


def gives_away(feature: Column, target: Column) -> bool:
    """Whether the feature is made from all of the target's inputs, which is target leakage."""
    return set(inputs_of([target])) <= set(inputs_of([feature]))


def name_of(column: Column, renamed: Mapping[str, str]) -> str:
    """What a column is called once some of the table's have new names."""
    if not (made := column.derivation):
        return renamed.get(column.name, column.name)
    return _name(made, [name_of(operand, renamed) for operand in made.operands])


def evaluate(column: Column, inputs: Mapping[Column, Floats]) -> Floats:
    """A column's values in other rows, given those of its inputs."""
    if not (made := column.derivation):
        return inputs[column]
    return _values(made, [evaluate(operand, inputs) for operand in made.operands], column.levels)


def why_undefined(column: Column, inputs: Mapping[Column, Floats]) -> str:
    """Why a column has no value in one row, whose inputs all have one; blank if it has."""
    for part in parts(column):
        if part.derivation and np.isnan(evaluate(part, inputs)[0]):
            if is_product(part):
                return f"{part.name} is too large"
            value = float(evaluate(part.derivation.operands[0], inputs)[0])
            return f"{part.name} is undefined at {number(value, 7)}"
    return ""


def functions_to_invert(column: Column) -> list[str]:
    """Outermost first. Empty unless the column is logs and square roots of one input."""
    chain = [part.derivation.operation for part in parts(column) if part.derivation]
    return chain[::-1] if set(chain) <= set(_FORWARD) else []


@np.errstate(all="ignore")
def inverted(column: Column, values: Floats) -> Floats:
    """Take a derived column's values back to the units of its input."""
    for function in functions_to_invert(column):
        values = np.exp(values) if function == "log" else np.where(values < 0, np.nan, values**2)
    return values


def _derive(made: Derivation) -> Column:
    if (column := _made.get(made)) is None:
        levels = _levels(made.operands[0]) if made.operation == "category" else ()
        values = _values(made, [operand.values for operand in made.operands], levels)
        name = _name(made, [operand.name for operand in made.operands])
        column = Column(name, values, levels=levels, derivation=made)
        if made.operation == "category":
            column = replace(column, kind="text")
        elif made.operation == "=" or all(each.kind == "boolean" for each in made.operands):
            column = replace(column, kind="boolean")
        column = _made.setdefault(made, column)
    return column


def _name(made: Derivation, operands: Sequence[str]) -> str:
    if made.operation == "=":
        return f"{operands[0]}={made.operands[0].levels[made.level]}"
    return "*".join(operands) if made.operation == "*" else f"{made.operation}({operands[0]})"


def _levels(column: Column) -> tuple[str, ...]:
    """In rising order, each spelt so that `float` reads it back."""
    found = np.unique(column.values[~np.isnan(column.values)])
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"“{column.name}” has {len(found):,} different values, and a category may have "
            f"{MAX_LEVELS}; use it as a number."
        )
    return tuple(map(exactly, found.tolist()))


@np.errstate(all="ignore")
def _values(made: Derivation, operands: Sequence[Floats], levels: Sequence[str]) -> Floats:
    first = operands[0]
    if made.operation == "=":
        return np.where(np.isnan(first), np.nan, first == made.level)
    if made.operation == "category":
        known = np.array([*map(float, levels), np.nan])
        codes = np.searchsorted(known, first)
        return np.where(known[codes] == first, codes, np.nan)
    if made.operation == "*":
        pairs = zip(made.operands, operands, strict=True)
        values = reduce(np.multiply, (v * 0 + 1 if c.kind == "text" else v for c, v in pairs))
    else:
        values = _FORWARD[made.operation](first)
    return np.where(np.isfinite(values), values, np.nan)
