"""A table inside an experiment file: a description in JSON, and its numbers as plain bytes."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import IO, Any, get_args

import numpy as np

from linreg_gui.basics.arrays import frozen
from linreg_gui.basics.errors import Progress
from linreg_gui.data.equality import same_rows
from linreg_gui.data.synthetic import GeneratedTable, Recipe
from linreg_gui.data.table import ADDED, Column, Kind, Positions, Table
from linreg_gui.files.experiments.validation import require, texts, typed
from linreg_gui.files.read import codes, limits
from linreg_gui.files.read.dates import ORDERS
from linreg_gui.files.read.options import DECIMALS

_CELL = np.dtype("<f8")


def describe(table: Table) -> dict[str, Any]:
    lines = table.lines
    counting = isinstance(lines, range) and lines.step == 1
    return {
        "name": table.name,
        "rows": table.rows,
        "lines": None if lines is None else int(lines[0]) if counting and lines else "stored",
        "notices": table.notices,
        "credit": table.credit,
        "rows_as_read": table.positions.total if table.positions else None,
        "left_out": table.left_out,
        "recipe": asdict(table.recipe) if isinstance(table, GeneratedTable) else None,
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "levels": column.levels,
                "strays": {str(row): word for row, word in column.strays.items()},
                "doubt": column.doubt,
                "unit": column.unit,
                "named": column.named,
                "decimal": column.decimal,
                "date_form": column.date_form,
                "missing": column.missing,
            }
            for column in table.columns
        ],
    }


def same(one: Table, other: Table) -> bool:
    """Whether the two would be stored alike."""
    if one is other:
        return True
    if not same_rows(one, other) or (description := describe(one)) != describe(other):
        return False
    lines: list[Any] = [one.lines, other.lines]
    return description["lines"] != "stored" or np.array_equal(*lines)


def numbers(table: Table, description: Mapping[str, Any]) -> Iterator[memoryview]:
    """Each column in turn, then the line numbers unless they count up, then the positions."""
    for column in table.columns:
        yield np.ascontiguousarray(column.values, _CELL).data
    if description["lines"] == "stored":
        yield np.ascontiguousarray(table.lines, _CELL).data
    if table.positions:
        yield np.ascontiguousarray(table.positions.rows, _CELL).data


def restore(description: Mapping[str, Any], stream: IO[bytes], progress: Progress) -> Table:
    """Raises ValueError, TypeError or LookupError unless the two make a sound table."""
    rows, entries = typed(description["rows"], int), typed(description["columns"], list)
    require(rows >= 0)
    limits.check_table(rows, max(1, len(entries)))

    def read() -> Any:
        return np.frombuffer(stream.read(rows * _CELL.itemsize), _CELL).reshape(rows)

    notices = texts(description["notices"])
    # Version 1 kept no conventions, but its notices name the missing codes that were met.
    defaults = {"decimal": "", "date_form": "", "missing": codes.noticed_codes(notices)}
    columns = []
    for index, entry in enumerate(entries):
        progress(index / len(entries))
        columns.append(_column(defaults | entry, read()))
    lines = description["lines"]
    if lines == "stored":
        lines = read()
        require((np.abs(lines) < 2**53).all())
        lines = frozen(lines.astype(np.intp))
    elif lines is not None:
        require(0 <= typed(lines, int) < 2**53)
        lines = range(lines, lines + rows)
    positions = None
    if (total := description.get("rows_as_read")) is not None:
        limits.check_table(typed(total, int), 1)
        stood = read()
        require(total > 0 and ((stood >= ADDED) & (stood < total)).all())
        positions = Positions(frozen(stood.astype(np.intp)), total)
    # Reading to the end is also what verifies the checksum.
    require(not stream.read(1))
    require(len({column.name for column in columns}) == len(columns))
    name, credit = typed(description["name"], str), typed(description["credit"], str)
    left_out = sorted({typed(row, int) for row in description.get("left_out", [])})
    require(all(0 <= row < rows for row in left_out))
    parts = name, tuple(columns), lines, notices, credit, positions, tuple(left_out)
    if (settings := description.get("recipe")) is None:
        return Table(*parts)
    recipe = Recipe(**settings)
    require(len(columns) == recipe.features + 1)
    return GeneratedTable(*parts, recipe)


def _column(entry: Mapping[str, Any], values: Any) -> Column:
    kind, levels = entry["kind"], texts(entry["levels"])
    strays = {int(row): typed(word, str) for row, word in typed(entry["strays"], dict).items()}
    require(kind in get_args(Kind) and not np.isinf(values).any())
    require(all(0 <= row < len(values) for row in strays))
    if kind in ("text", "boolean"):
        found = values[~np.isnan(values)]
        count = len(levels) if kind == "text" else 2
        require(((found >= 0) & (found < count) & (found == np.floor(found))).all())
    name, doubt, unit = (typed(entry[key], str) for key in ("name", "doubt", "unit"))
    named, decimal, form = typed(entry["named"], bool), entry["decimal"], entry["date_form"]
    require(decimal in ("", *DECIMALS) and form in ("", codes.SERIAL, *ORDERS))
    missing = tuple(typed(code, float) for code in entry["missing"])
    require(np.isfinite(missing).all())
    return Column(name, values, kind, levels, strays, doubt, unit, named, decimal, form, missing)
