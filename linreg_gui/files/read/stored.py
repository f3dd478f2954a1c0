"""Gather the columns of a file that stores their types: NumPy's .npy, and Parquet."""

import math
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.files.read import limits
from linreg_gui.files.read.arrays import columns_of
from linreg_gui.files.read.damage import refusing_damage

Columns = Sequence[tuple[str, Any]]
"""Each name with its cells, or with None if they are lists and not single values."""

_BATCH_ROWS = 16_384


def npy_columns(stream: BinaryIO, *, preview: bool) -> Columns:
    with refusing_damage("The NumPy file is damaged or incomplete; save it again."):
        npy = np.lib.format
        first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise InputError(
                "The array holds Python objects, which could run code if opened; "
                "save it as numbers, with astype(float), or as CSV."
            )
        if len(shape) not in (1, 2):
            raise InputError(f"The array has {len(shape)} dimensions; save a table of rows.")
        limits.check_table(shape[0], math.prod(shape[1:]) * len(dtype.names or [""]))
        limits.check_file(math.prod(shape) * dtype.itemsize)
        stream.seek(0)
        array = np.load(stream, allow_pickle=False)
    return columns_of(array[: limits.PREVIEW_ROWS if preview else None], "The array")


def parquet_columns(stream: BinaryIO, progress: Progress, *, preview: bool) -> Columns:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with refusing_damage("The Parquet file is damaged or incomplete; save it again."):
        file = ParquetFile(stream)
        about = file.metadata
        limits.check_table(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        batches, rows, size = [], 0, 0
        for batch in file.iter_batches(limits.PREVIEW_ROWS if preview else _BATCH_ROWS):
            batches.append(batch)
            # The stated size counts a repeated value only once.
            rows, size = rows + len(batch), size + batch.nbytes - _shared_bytes(batch)
            limits.check_unpacked(size)
            progress(rows / about.num_rows)
            if preview:
                break
        table = pa.Table.from_batches(batches, file.schema_arrow)
        while any(map(pa.types.is_struct, table.schema.types)):
            table = table.flatten()
        # pandas notes its categories, and an index without a name, beside the table.
        noted = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
        categories = {c.get("field_name") for c in noted if c["pandas_type"] == "categorical"}
        columns: list[tuple[str, Any]] = []
        for name, cells in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_nested(getattr(cells.type, "storage_type", cells.type)):
                columns.append((name, None))
            elif not name.startswith("__index_level_"):
                columns.append((name, cells.dictionary_encode() if name in categories else cells))
        return columns


def _shared_bytes(batch: Any) -> int:
    """The size of the categories' names, which every batch carries."""
    return sum(cells.dictionary.nbytes for cells in batch.columns if hasattr(cells, "dictionary"))
