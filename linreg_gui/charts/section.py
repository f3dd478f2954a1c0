"""A model's predictions along one column, with its other inputs held at their means."""

from collections import Counter
from collections.abc import Iterator, Mapping
from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import (
    categories_of,
    evaluate,
    factors,
    functions_to_invert,
    inputs_of,
    inverted,
    parts,
)
from linreg_gui.data.table import Column
from linreg_gui.model.predictions import design_matrix
from linreg_gui.model.problem import Problem

MOST_LEVELS = 6
"""More categories than this cannot be told apart, as lines or as colours."""
_variables: WeakKeyDictionary[Dataset, Mapping[str, Column]] = WeakKeyDictionary()


def is_category(column: Column) -> bool:
    return column.kind in ("text", "boolean")


def level_names(category: Column) -> tuple[str, ...]:
    return category.levels or ("0", "1")


def variables(dataset: Dataset) -> Mapping[str, Column]:
    """What a fit can be plotted against: the inputs, and each feature that shares none of them."""
    if dataset not in _variables:
        _variables[dataset] = {column.name: column for column in _plottable(dataset)}
    return _variables[dataset]


def _plottable(dataset: Dataset) -> Iterator[Column]:
    uses = Counter(source for feature in dataset.chosen for source in inputs_of([feature]))
    for feature in dataset.chosen:
        if not categories_of([feature]) and all(uses[c] == 1 for c in inputs_of([feature])):
            yield feature
        yield from _sources(feature)


def inputs_at(column: Column, values: Floats) -> dict[Column, Floats]:
    """A column's values and, where they tell them, those of the input that it is made from."""
    known, source = {column: values}, inputs_of([column])[0]
    if column.derivation and column.kind == "text":
        known[source] = np.array(column.levels, float).take(values.astype(np.intp), mode="clip")
    elif functions_to_invert(column):
        known[source] = inverted(column, values)
    return known


class Section:
    """One line along `across`, or one for each of the `levels` of a category, `group`.

    The category is one that multiplies `across`, or else `coloured` if the model uses that.
    """

    def __init__(self, problem: Problem, across: Column, coloured: Column | None = None) -> None:
        self.problem, self.across, dataset = problem, across, problem.dataset
        self.group, self.levels = _grouping(dataset, across, coloured)
        known = self._known(np.zeros(1), self.levels[0]).keys()
        self._means: dict[Column, Floats] = {}
        self._moving: dict[int, tuple[list[Column], float]] = {}
        """By feature, the factors that vary along the lines, and the mean of the rest's product."""
        rows = dataset.training.indices
        for index, feature in enumerate(dataset.features):
            own = (feature,) if feature in known else factors(feature)
            if moving := [factor for factor in own if not known.isdisjoint(parts(factor))]:
                rest = [factor.values[rows] for factor in own if factor not in moving]
                self._moving[index] = moving, float(np.prod(rest, axis=0).mean())
                held = set(inputs_of(f for f in moving if f not in known)) - known
                self._means |= {source: source.values[rows].mean(keepdims=True) for source in held}

    @property
    def straight(self) -> bool:
        varying = {factor for moving, _ in self._moving.values() for factor in moving}
        curved = any(factor is not self.across and not is_category(factor) for factor in varying)
        squared = any(moving.count(self.across) > 1 for moving, _ in self._moving.values())
        return self.problem.model.degree == 1 and not curved and not squared

    @property
    def holds_others(self) -> bool:
        shown = inputs_of([self.across, self.group or self.across])
        return not set(self.problem.dataset.inputs) <= set(shown)

    def terms(self, values: Floats) -> Floats:
        """(lines, k, p): the basis's columns. They are NaN where the model predicts nothing."""
        dataset = self.problem.dataset
        terms = np.tile(self.problem.means[:-1], (len(self.levels), len(values), 1))
        for line, level in zip(terms, self.levels, strict=True):
            known = self._means | self._known(values, level)
            features = {
                index: rest
                * np.prod([known[f] if f in known else evaluate(f, known) for f in moving], axis=0)
                for index, (moving, rest) in self._moving.items()
            }
            for place, column in dataset.basis.values(features).items():
                line[:, place] = column
        if self.across.kind == "text" and (met := dataset.levels_met.get(self.across)):
            terms[:, ~np.isin(values, list(met.values()))] = np.nan
        return terms

    def design(self, values: Floats) -> Floats:
        """(lines, k, n): takes θ to each line's heights."""
        return design_matrix(self.problem.scaling, self.terms(values))

    def _known(self, values: Floats, level: int) -> dict[Column, Floats]:
        grouped = inputs_at(self.group, np.full(len(values), float(level))) if self.group else {}
        return grouped | inputs_at(self.across, values)


def _sources(column: Column) -> Iterator[Column]:
    """The inputs behind a column, with category(n) standing for n."""
    if column.derivation and column.kind != "text":
        for operand in column.derivation.operands:
            yield from _sources(operand)
    else:
        yield column


def _grouping(
    dataset: Dataset, across: Column, coloured: Column | None
) -> tuple[Column | None, list[int]]:
    made_from = [list(_sources(feature)) for feature in dataset.chosen]
    partners = [source for sources in made_from if across in sources for source in sources]
    used = [source for sources in made_from for source in sources if source is coloured]
    for column in (*partners, *used):
        if is_category(column) and column not in parts(across):
            levels = list(dataset.levels_met[column].values()) if column.kind == "text" else [0, 1]
            if len(levels) <= MOST_LEVELS:
                return column, levels
    return None, [0]
