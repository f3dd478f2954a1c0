"""Write a term's column in some language, from the table's own columns."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of
from linreg_gui.data.features import Term
from linreg_gui.data.table import Column


class Language(NamedTuple):
    value: Callable[[Column], str]
    """One of the table's columns."""
    test: Callable[[Column, int], str]
    """1 where a category has a level, and 0 elsewhere."""
    times: str
    functions: Mapping[str, str]
    """For log and sqrt, a template with one %s."""

    def write(self, column: Column, level: int | None = None) -> str:
        if level is not None:
            return self.test(column, level)
        if not (made := column.derivation):
            return self.value(column)
        if made.operation == "=":
            return self.test(made.operands[0], made.level)
        inner = self.times.join(map(self.write, made.operands))
        return inner if made.operation == "*" else self.functions[made.operation] % inner

    def base(self, dataset: Dataset, term: Term) -> str:
        """The term, before its origin and its power."""
        return self.write(dataset.features[term.source], term.level)


def used_features(dataset: Dataset) -> list[Column]:
    """The features that the equation mentions: constant ones have no term."""
    return [dataset.features[s] for s in dict.fromkeys(term.source for term in dataset.terms)]


def used_inputs(dataset: Dataset) -> tuple[Column, ...]:
    return inputs_of(used_features(dataset))
