"""Logs from what a Python caller holds: arrays, lists, tensors, pairs, dictionaries and frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.diagnosis.check.precision import of_values
from linreg_gui.diagnosis.check.record import MAX_PARAMETERS, Numbers, Record
from linreg_gui.files.read_log.columns import LogColumn, check_width, record_of, records_of
from linreg_gui.files.read_log.roles import label_of


def log_from_arrays(
    thetas: Any = None, costs: Any = None, steps: Any = None, alpha: float | None = None
) -> list[Record]:
    """`thetas` has a row a step. With names, as in a data frame, it may hold the rest as well."""
    if thetas is None and costs is None:
        raise InputError("There is no log to check; give thetas, costs or both.")
    cost = None if costs is None else of_values(_column(costs, "costs")[:, None])
    numbering = None if steps is None else _column(steps, "steps")
    if (named := by_name(thetas)) is not None:
        given = {"step": numbering, "cost": cost and cost.values}
        columns = named_columns({k: v for k, v in given.items() if v is not None} | named)
        return records_of(columns, alpha)
    if thetas is None:
        return [_aligned(numbering, None, cost, alpha)]
    matrix = _matrix(thetas, "thetas")
    # Octave's habit is a column for each step.
    turned = [matrix.T] * (1 < len(matrix) <= MAX_PARAMETERS < 25 * matrix.shape[1])
    records, errors = [], []
    for each in [matrix] * (matrix.shape[1] <= MAX_PARAMETERS or not turned) + turned:
        try:
            check_width(each.shape[1])
            records.append(_aligned(numbering, of_values(each), cost, alpha))
        except InputError as error:
            errors.append(error)
    if not records:
        raise errors[0]
    return records


def named_columns(named: Mapping[str, Any]) -> list[LogColumn]:
    columns: list[LogColumn] = []
    for key, values in named.items():
        name, role = label_of(str(key)) or ("", "unknown")
        if role != "other":
            matrix = _matrix(values, f"“{key}”" if key != "" else "The log")
            check_width(len(columns) + matrix.shape[1])
            for j, column in enumerate(matrix.T):
                own = f"{name}[{j}]" if name and matrix.shape[1] > 1 else name
                columns.append(LogColumn(own, role, of_values(column[:, None])))
    if len(lengths := sorted({len(column.numbers.values) for column in columns})) > 1:
        raise InputError(
            f"The log's columns have from {lengths[0]:,} to {lengths[-1]:,} values; "
            "give each one value a step."
        )
    return columns


def plain(source: Any) -> Any:
    """A tensor's numbers, wherever it lives and whether or not it tracks gradients."""
    return source.detach().cpu().numpy() if hasattr(source, "detach") else source


def by_name(source: Any) -> dict[str, Any] | None:
    if isinstance(source, Mapping):
        return dict(source)
    if hasattr(source, "columns"):
        return {name: source[name] for name in source.columns}
    if isinstance(source, list | tuple) and source and all(isinstance(r, Mapping) for r in source):
        check_width(len(source[-1]))
        return {name: [row.get(name, np.nan) for row in source] for name in source[-1]}
    return None


def _flattened(item: Any) -> list[float]:
    item = plain(item)
    if isinstance(item, list | tuple):
        return [value for part in item for value in _flattened(part)]
    return list(np.asarray(item, dtype=float).flat)


def _matrix(source: Any, role: str) -> Floats:
    """A row for each item, however that item nests its numbers."""
    source = plain(source)
    if isinstance(source, str | bytes) or not isinstance(source, Iterable) or np.isscalar(source):
        raise InputError(f"{role} must be a list or an array, with an entry for each step.")
    try:
        items = source if hasattr(source, "__array__") else list(source)
        try:
            whole = np.array(items, dtype=float)
        except (ValueError, TypeError, RuntimeError):
            rows = [_flattened(item) for item in items]
            if len(widths := sorted({len(row) for row in rows})) > 1:
                raise InputError(
                    f"Some entries of {role} hold {widths[0]:,} numbers and others {widths[-1]:,}. "
                    "If θ changes shape as it runs, a row is being subtracted from a column; "
                    "give θ, y and the predictions one dimension each, with ravel()."
                ) from None
            whole = np.array(rows)
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InputError(f"{role} holds something other than numbers; log plain values.") from None
    if not whole.size or not whole.ndim:
        raise InputError(f"{role} is empty; append to it after every step.")
    return whole.reshape(len(whole), -1)


def _column(source: Any, role: str) -> Floats:
    matrix = _matrix(source, role)
    if min(matrix.shape) > 1:
        raise InputError(f"{role} has {matrix.shape[1]:,} numbers for each step; give one.")
    return matrix.ravel()


def _aligned(
    steps: Floats | None, thetas: Numbers | None, costs: Numbers | None, alpha: float | None
) -> Record:
    """One of θ and the cost is often logged at the start too, and the other not."""
    rows = len((thetas or costs or Numbers(np.empty(0), np.empty(0))).values)
    if costs and (spare := len(costs.values) - rows):
        if abs(spare) > 1:
            raise InputError(
                f"thetas has {rows:,} rows and costs has {len(costs.values):,}; "
                "log both at the same steps, or give one alone."
            )
        parts = (np.vstack([[np.nan], part])[-rows:] for part in (costs.values, costs.rounding))
        costs = Numbers(*parts)
    if steps is not None and len(steps) != rows:
        raise InputError(f"steps has {len(steps):,} numbers for {rows:,} rows; give one a row.")
    return record_of(steps, thetas, costs, alpha)
