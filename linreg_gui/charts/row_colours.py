"""Rows coloured by a category."""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Indices, Mask
from linreg_gui.charts.colours import MUTED, Colour
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.section import MOST_LEVELS, is_category, level_names
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import categories_of
from linreg_gui.data.table import Column
from linreg_gui.experiment.document import MAX_RUNS
from linreg_gui.experiment.frame import Frame


def colouring_columns(dataset: Dataset) -> dict[str, Column]:
    """The table's categories, whether the model uses them or not, and any that the model makes."""
    columns = (*dataset.table.columns, *categories_of(dataset.chosen))
    return {column.name: column for column in columns if is_category(column)}


def spare_colours(frame: Frame) -> tuple[Colour, ...]:
    """The palette, with the colours that runs have taken put last."""
    taken = {run.style.colour % MAX_RUNS for run in frame.runs}
    return tuple(map(Colour, sorted(range(MAX_RUNS), key=taken.__contains__)))


def level_label(category: Column, level: int) -> str:
    return f"{category.name}: {level_names(category)[level]}"


class RowColours:
    """The commonest levels have a colour each. Other rows are grey."""

    def __init__(self, column: Column, palette: Sequence[Colour]) -> None:
        self.column = column
        counts = np.bincount(column.values[~np.isnan(column.values)].astype(np.intp))
        commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
        # Rare levels are drawn last, where they are not buried.
        self._levels = commonest[counts[commonest] > 0].tolist()
        self._colours = dict(zip(sorted(self._levels), palette, strict=False))
        others, blanks = np.count_nonzero(counts) > MOST_LEVELS, counts.sum() < len(column.values)
        self._rest = " or ".join(["other"] * int(others) + ["no value"] * int(blanks))

    def groups(self, indices: Indices) -> Iterator[tuple[Colour, Mask]]:
        """Each colour, and which of these rows of the table have it."""
        codes = self.column.values[indices]
        yield MUTED, ~np.isin(codes, self._levels)
        for level in self._levels:
            yield self._colours[level], codes == level

    def key(self) -> list[KeyEntry]:
        names = level_names(self.column)
        dots = [(names[level], colour) for level, colour in self._colours.items()]
        dots += [(self._rest, MUTED)] * bool(self._rest)
        return [KeyEntry(f"{self.column.name}:"), *(KeyEntry(n, dot=c) for n, c in dots)]
