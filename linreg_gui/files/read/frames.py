"""What a data frame's column knows and a bare array does not: its categories and row labels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Column
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.levels import alphabetical

_CATEGORY_TYPES = ("category", "Categorical", "Enum", "dictionary")
"""As pandas, Polars and Arrow print them."""


def has_category_type(source: Any) -> bool:
    stated = source.dtype if hasattr(source, "dtype") else getattr(source, "type", "")
    return str(stated).startswith(_CATEGORY_TYPES)


def category_column(name: str, cells: NDArray[Any]) -> Column:
    """Each distinct value is a level, be it a number or a word such as NA."""
    if cells.dtype.kind in "mM":
        cells = cells.astype(f"{cells.dtype.kind}8[us]")  # Finer units would list as integers.
    seen: defaultdict[Any, int] = defaultdict(count().__next__)
    found = np.fromiter(map(seen.__getitem__, cells.tolist()), np.intp, len(cells))
    texts = [text.strip() for text in Cells.of_objects(list(seen)).texts()]
    return _with_levels(Column(name, found.astype(float), "text"), texts)


def with_words_kept(column: Column, cells: NDArray[Any]) -> Column:
    """Restore words such as NA among text: a program has None to say that a value is missing."""
    lost = np.flatnonzero(np.isnan(column.values))
    if column.kind != "text" and len(lost) < len(cells):
        return column
    pairs = zip(lost.tolist(), cells[lost].tolist(), strict=True)
    words = {row: cell.strip() for row, cell in pairs if isinstance(cell, str) and cell.strip()}
    if not words:
        return column
    if column.kind != "text":
        # Nothing tells its kind, but a prediction can still match the words to levels.
        return replace(column, strays=words)
    values = column.values.copy()
    values[list(words)] = len(column.levels) + np.arange(len(words))
    return _with_levels(replace(column, values=values), [*column.levels, *words.values()])


def _with_levels(column: Column, texts: list[str]) -> Column:
    """Turn indices into `texts`, where a blank is missing, into indices into sorted levels."""
    levels = alphabetical(set(texts) - {""})
    ranks = {text: rank for rank, text in enumerate(levels)}
    recoded = np.array([*(ranks.get(text, np.nan) for text in texts), np.nan])
    indices = np.nan_to_num(column.values, nan=-1).astype(np.intp)
    return replace(column, values=recoded[indices], levels=tuple(levels))


def check_indexes(sources: Iterable[tuple[str, Any]]) -> None:
    """Refuse pandas objects whose rows pair one way by label and another by position."""
    indexed = [(n, s.index) for n, s in sources if hasattr(getattr(s, "index", None), "equals")]
    for name, index in indexed[1:]:
        first, labels = indexed[0]
        if not index.equals(labels) and index.tolist() != labels.tolist():
            raise InputError(
                f"The indexes of {first} and {name} disagree, so their rows could be paired in two "
                "ways; pair them by label with .reindex(), or by position with .to_numpy()."
            )
