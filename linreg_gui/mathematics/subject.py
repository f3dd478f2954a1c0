"""The step that the mathematics is about, and the letters that it is written in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.explanation import update_on_show
from linreg_gui.mathematics.writing import elided, figure, letter, matrix
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot, Update

MOST_LINES = 6
"""Of those that are written once for each element of θ."""
_MOST_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class StepSubject:
    plan: Plan
    now: Snapshot
    notation: str
    hides_solution: bool = False

    @property
    def problem(self) -> Problem:
        return self.plan.problem

    @property
    def update(self) -> Update | None:
        """None in a log, and at the start while the answers are hidden."""
        return update_on_show(self.now)

    @property
    def origin(self) -> Floats:
        """The θ at which the gradient is taken."""
        return self.update.before[0] if self.update else self.now.theta

    @cached_property
    @np.errstate(all="ignore")
    def gradient(self) -> Floats:
        return self.update.gradient if self.update else self.problem.objective.gradient(self.origin)

    @cached_property
    @np.errstate(all="ignore")
    def ridge_gradient(self) -> Floats:
        penalty = self.problem.objective.penalty
        return penalty.add_ridge_gradient(np.zeros(self.problem.size), self.origin)

    @cached_property
    @np.errstate(all="ignore")
    def rows_gradient(self) -> Floats:
        """The sum of the rows' shares."""
        return self.gradient - self.ridge_gradient

    @property
    def batched(self) -> bool:
        return self.update is not None and self.update.rows is not None

    @property
    def rows_used(self) -> int:
        batch = self.update.rows if self.update else None
        return self.problem.training.rows if batch is None else len(batch)

    @cached_property
    def names(self) -> list[str]:
        """Of the elements of θ."""
        return [letter(symbol) for symbol in self.problem.symbols(self.notation)]

    @property
    def weight(self) -> str:
        return "θ" if self.notation == "theta" else self.notation[1]

    @property
    def theta(self) -> str:
        """All of θ, as the arguments of J."""
        if self.notation == "theta":
            return "θ"
        return f"{self.notation[0]}, {self.weight}" if self.problem.model.intercept else self.weight

    @property
    def vector(self) -> str:
        """All of θ, as one operand."""
        return f"({self.theta})" if "," in self.theta else self.theta

    @property
    def count(self) -> str:
        """The number of rows: m, unless a slope or the method's memory has that letter."""
        taken = {self.weight, *(symbol.letter for symbol in self.plan.run.optimizer.memory)}
        return "n" if "m" in taken else "m"

    @property
    def feature(self) -> str:
        return "x" if self.problem.model.scale == "none" else "z"

    @property
    def weights(self) -> range:
        """Their places in θ."""
        return range(int(self.problem.model.intercept), self.problem.size)

    def index(self, element: int | None = None) -> str:
        """The subscript of a weight, or of any weight. A lone w or m has none."""
        if len(self.weights) == 1 and self.notation != "theta":
            return ""
        return "_j" if element is None else f"_{{{element - self.weights.start + 1}}}"

    def of_element(self, vector: str, element: int) -> str:
        """g₁ in one notation, and g with the subscript w in another."""
        name = self.names[element]
        return vector + name[1:] if self.notation == "theta" else f"{vector}_{{{name}}}"

    @property
    def weight_gradient(self) -> str:
        """The element of g that belongs to any one weight."""
        return "g_j" if self.notation == "theta" else f"g_{{{self.weight}{self.index()}}}"

    def scaled(self, strength: str) -> str:
        """A penalty's strength, times the cost convention's factor."""
        return self.problem.model.convention.factor_in_symbols.replace("m", self.count) + strength

    def column(self, entries: Floats | list[str]) -> str:
        cells = (r"\vdots" if i is None else entries[i] for i in self._places)
        return matrix([cell if isinstance(cell, str) else figure(cell)] for cell in cells)

    def square(self, entries: Floats) -> str:
        def cell(i: int | None, j: int | None) -> str:
            if i is None or j is None:
                return r"\ddots" if i == j else r"\vdots" if i is None else r"\cdots"
            # Centred columns are at right angles to the intercept's, but for rounding.
            rounding = 1e-12 * np.sqrt(abs(entries[i, i])) * np.sqrt(abs(entries[j, j]))
            return figure(entries[i, j] if abs(entries[i, j]) > rounding else 0.0)

        return matrix([cell(i, j) for j in self._places] for i in self._places)

    @property
    def _places(self) -> list[int | None]:
        return elided(self.problem.size, _MOST_COLUMNS)
