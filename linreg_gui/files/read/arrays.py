"""Tables from what a Python caller holds: arrays, lists, dictionaries and data frames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.threads import for_each
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read import frames, limits, times
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.inference import TypeInferrer
from linreg_gui.files.read.names import distinct_names
from linreg_gui.files.read.options import AUTOMATIC, ReadOptions

_CACHED_CELLS = 32_768


@dataclass(frozen=True)
class SourceColumn:
    """One column's cells, which share no memory with the caller."""

    array: NDArray[Any]
    is_category: bool = False

    def __len__(self) -> int:
        return len(self.array)


def table_from_arrays(X: Any, y: Any = None, options: ReadOptions = AUTOMATIC) -> Table:
    """Copy the columns of `X`, and then `y`, into a table."""
    given = columns_of(X, "X")
    if not given:
        raise InputError("X is empty; give it at least one column.")
    if y is not None:
        target = columns_of(y, "y")
        if len(target) != 1:
            raise InputError(f"y has {len(target)} columns; give one.")
        given.append((target[0][0] or "y", target[0][1]))
    names = distinct_names([name for name, _ in given])
    rows = len(given[0][1])
    for name, (_, series) in zip(names, given, strict=True):
        if len(series) != rows:
            raise InputError(
                f"“{names[0]}” has {rows:,} rows and “{name}” has {len(series):,}; "
                "give every column the same number."
            )
    if not rows:
        raise InputError("X is empty; give it at least one row.")
    parts = [(f"“{k}”", v) for k, v in X.items()] if isinstance(X, Mapping) else [("X", X)]
    frames.check_indexes([*parts, ("y", y)])
    table = table_from_columns(given, options)
    # Alone, a feature that equals y is only the line y = x.
    return table if y is None or len(given) == 2 else _noting_copies_of_y(table)


def _noting_copies_of_y(table: Table) -> Table:
    """Every column of X is a feature, so a target that was left in X predicts itself."""
    *features, y = table.columns
    notices = (
        f"The column “{column.name}” of X is y itself; drop it, or the fit will mean nothing."
        for column in features
        # A few rows rule out nearly every column.
        if column.kind == y.kind
        and all(
            np.array_equal(column.values[rows], y.values[rows], equal_nan=True)
            for rows in (slice(100), slice(None))
        )
    )
    return replace(table, notices=(*table.notices, *notices))


def table_from_columns(
    given: Sequence[tuple[str, Any]],
    options: ReadOptions,
    progress: Progress = unwatched,
    like: Table | None = None,
) -> Table:
    """Type named columns of one length, by the conventions of the fitted table `like` if any."""
    names = distinct_names([name for name, _ in given])
    series, sources, counterparts = [], [], []
    for name, (_, cells) in zip(names, given, strict=True):
        progress(0.0)
        each, fitted = _single(cells, f"“{name}”"), like.find_column(name) if like else None
        truths = any(isinstance(cell, bool) for cell in each.array[:100].tolist())
        if truths or (fitted and fitted.kind != "text"):
            each = replace(each, is_category=False)
        series.append(each)
        sources.append([] if each.is_category else _cells(each.array))
        # Dates, durations and booleans that come typed need no conventions.
        counterparts.append(None if each.array.dtype.kind in "mMb" else fitted)
    inferrer = TypeInferrer(options, progress=progress)
    typed = inferrer.columns(names, sources, counterparts)
    columns = tuple(
        replace(_restore_kind(column, each), named=bool(name))
        for column, each, (name, _) in zip(typed, series, given, strict=True)
    )
    return Table("data", columns, notices=tuple(inferrer.notices))


def columns_of(source: Any, role: str) -> list[tuple[str, SourceColumn]]:
    """Each column, under a name that may be blank."""
    if isinstance(source, Mapping):
        return [(_name(key), _single(cells, f"“{key}”")) for key, cells in source.items()]
    if hasattr(source, "column_names"):
        return columns_of(dict(zip(source.column_names, source.columns, strict=True)), role)
    if hasattr(source, "columns"):
        pairs = (
            source.items() if hasattr(source, "items") else ((n, source[n]) for n in source.columns)
        )
        # A frame made from a bare array is labelled 0, 1, …, which are not names.
        bare = list(source.columns) == list(range(len(source.columns)))
        return [("" if bare else _name(key), _single(cells, f"“{key}”")) for key, cells in pairs]
    array = _array(source, role)
    if array.dtype.names:
        return columns_of({name: array[name] for name in array.dtype.names}, role)
    if array.ndim not in (1, 2):
        raise InputError(f"{role} has {array.ndim} dimensions; give a column or a table of rows.")
    if array.ndim == 1:
        if array.dtype == object and len(array) and isinstance(array[0], Mapping):
            records = [record if isinstance(record, Mapping) else {} for record in array]
            keys = dict.fromkeys(key for record in records for key in record)
            return columns_of({key: [record.get(key) for record in records] for key in keys}, role)
        if array.dtype == object and any(isinstance(c, list | tuple | np.ndarray) for c in array):
            raise InputError(
                f"The rows of {role} differ in length; give each the same number of cells."
            )
        series = SourceColumn(_transposed(array[:, None])[0], frames.has_category_type(source))
        return [(_name(getattr(source, "name", None)), series)]
    limits.check_table(*array.shape)
    return [("", SourceColumn(column)) for column in _transposed(array)]


def _single(source: Any, role: str) -> SourceColumn:
    if isinstance(source, SourceColumn):
        return source
    columns = columns_of(source, role)
    if len(columns) != 1:
        raise InputError(f"{role} has {len(columns)} columns; give one.")
    return columns[0][1]


def _name(label: Any) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_name, label)).strip()
    return "" if label is None else str(label)


def _array(source: Any, role: str) -> NDArray[Any]:
    if hasattr(source, "toarray"):
        limits.check_table(source.shape[0], source.shape[-1])
        source = source.toarray()
    if isinstance(source, str | bytes) or not (
        isinstance(source, Iterable) or hasattr(source, "__array__")
    ):
        raise InputError(
            f"{role} is a {type(source).__name__}; give an array, a list or a data frame."
        )
    if getattr(getattr(source, "dtype", None), "tz", None) and hasattr(source, "dt"):
        source = source.dt.tz_convert(None)
    if hasattr(source, "type") and frames.has_category_type(source) and hasattr(source, "cast"):
        # Arrow would put some other row's value in place of a missing one.
        source = source.cast(source.type.value_type)
    if hasattr(source, "__array__"):
        array = np.asarray(source)
    else:
        source = list(source)
        try:
            array = np.array(source)
        except ValueError:
            array = np.fromiter(source, object)
        if array.dtype.kind in "US":
            # NumPy has turned any numbers among the words into text.
            array = np.array(source, dtype=object)
    if array.dtype.kind == "c":
        raise InputError(f"{role} holds complex numbers; give real ones.")
    if isinstance(source, np.ma.MaskedArray) and not array.dtype.names:
        kind = array.dtype.kind
        gap: Any = np.nan if kind in "fiu" else array.dtype.type("NaT") if kind in "mM" else None
        return np.where(np.ma.getmaskarray(source), gap, array)
    return array


def _transposed(array: NDArray[Any]) -> NDArray[Any]:
    """Copy (rows, columns) to contiguous columns, in blocks that stay in the cache."""
    rows, width = array.shape
    columns = np.empty((width, rows), float if array.dtype.kind in "fiu" else array.dtype)
    step = max(64, _CACHED_CELLS // max(width, 1) if array.flags.c_contiguous else rows)

    def copy(part: slice) -> None:
        columns[:, part] = array[part].T

    for_each(copy, (slice(start, start + step) for start in range(0, rows, step)))
    return columns


def _cells(array: NDArray[Any]) -> list[Cells]:
    if array.dtype.kind in "mM":
        if array.dtype.kind == "M":
            array = array - np.datetime64("1970-01-01")
        elif np.datetime_data(array.dtype)[0] in ("Y", "M"):
            array = array.astype("timedelta64[s]")
        array = array / np.timedelta64(1, "D")
    if array.dtype.kind in "fb":
        return [Cells.of_numbers(np.asarray(array, float))]
    if times.are_times(array):
        array = np.fromiter(map(times.as_days, array), object)
    starts = range(0, len(array), _CACHED_CELLS)
    return [Cells.of_objects(array[start : start + _CACHED_CELLS].tolist()) for start in starts]


def _restore_kind(column: Column, series: SourceColumn) -> Column:
    """Apply what the source's own type says: a category, a duration, a date or a boolean."""
    array = series.array
    if series.is_category:
        return frames.category_column(column.name, array)
    if array.dtype.kind == "m" or times.are_times(array):
        return replace(column, unit=times.UNIT)
    if array.dtype.kind in "Mb":
        return replace(column, kind="date" if array.dtype.kind == "M" else "boolean")
    return frames.with_words_kept(column, array) if array.dtype.kind in "OUT" else column
