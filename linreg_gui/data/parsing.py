"""From the name of a target or a feature to its column. A formula is parsed, and never run."""

import re
from functools import cache

from linreg_gui.basics.errors import InputError
from linreg_gui.data.derived import FUNCTIONS, applied, inputs_of, product
from linreg_gui.data.table import Column, Table

MAX_OPERATIONS = 20

_CALL = re.compile(rf"({'|'.join(FUNCTIONS)}|)\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_Tree = Column | tuple[str, tuple["_Tree", ...]]
"""One of the table's columns, or an operation and its operands."""


def column_for(table: Table, name: str) -> Column:
    """One of the table's columns, by name or position, or else one derived from them."""
    operations = _operations(name)
    if not operations or table.find_column(name) or table.find_column(name.strip()):
        return table.column(name)
    if operations > MAX_OPERATIONS:
        raise InputError(f"A formula may have {MAX_OPERATIONS} operations; write a shorter one.")
    if (tree := _parse(table, name)) is None:
        raise InputError(
            f"There is no column “{name}”; choose from {table.listing}, "
            "or write log(a), sqrt(a), a*b or category(a) with those names."
        )
    column = _built(table, tree)
    # A choice is kept by its name, which has lost the brackets that (y*a)*b had.
    again = _parse(table, column.name) if column.derivation else None
    if again and (other := _built(table, again)) is not column:
        clashing = next(c.name for c in inputs_of([other, column]) if _operations(c.name))
        raise InputError(
            f"“{column.name}” could mean two things, since a column is called “{clashing}”; "
            "rename that column."
        )
    return column


def _operations(formula: str) -> int:
    return formula.count("*") + formula.count("(")


def _parse(table: Table, formula: str) -> _Tree | None:
    """A name may itself hold stars and brackets, so each way to split is tried, names first."""

    @cache
    def parse(text: str) -> _Tree | None:
        text = text.strip()
        if column := table.find_column(text):
            return column
        if (call := _CALL.fullmatch(text)) and (inner := parse(call[2])):
            return (call[1].casefold(), (inner,)) if call[1] else inner
        splits = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == "*"]
        readings = [
            ("*", (left, right))
            for before, after in splits
            if (left := parse(before)) and (right := parse(after))
        ]
        return min(readings, key=_size, default=None)

    return parse(formula)


def _size(tree: _Tree) -> int:
    return 1 if isinstance(tree, Column) else 1 + sum(map(_size, tree[1]))


def _built(table: Table, tree: _Tree) -> Column:
    if isinstance(tree, Column):
        return tree
    operation, operands = tree[0], [_built(table, branch) for branch in tree[1]]
    column = product(operands) if operation == "*" else applied(operation, operands[0])
    # However it was spaced, a formula's name must always stand for the same column.
    return table.find_column(column.name) or column
