"""Formulas as data: an update rule is written once, then run, shown and exported."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 3}
_SIGNS = {"+": " + ", "-": " − ", "/": " / ", "**": "^"}


class Formula:
    """Python's arithmetic on formulas builds larger ones."""

    precedence = 4

    def __add__(self, other: "Formula | int") -> "Formula":
        return Operation(self, "+", _formula(other))

    def __sub__(self, other: "Formula | int") -> "Formula":
        return Operation(self, "-", _formula(other))

    def __rsub__(self, other: int) -> "Formula":
        return Operation(_formula(other), "-", self)

    def __mul__(self, other: "Formula | int") -> "Formula":
        return Operation(self, "*", _formula(other))

    def __truediv__(self, other: "Formula | int") -> "Formula":
        return Operation(self, "/", _formula(other))

    def __pow__(self, other: "Formula | int") -> "Formula":
        return Operation(self, "**", _formula(other))

    def parts(self) -> Iterator["Formula"]:
        """Every formula inside this one, the innermost first, and then itself."""
        yield self

    def code(self) -> str:
        """As a Python expression on NumPy arrays."""
        raise NotImplementedError

    def written(self, spell: "Spelling", times: str) -> str:
        """As mathematics, with each symbol spelt so and `times` between factors."""
        raise NotImplementedError


@dataclass(frozen=True)
class Constant(Formula):
    value: int

    def code(self) -> str:
        return str(self.value)

    def written(self, spell: "Spelling", times: str) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Symbol(Formula):
    letter: str
    variable: str
    """Its name in code."""

    def code(self) -> str:
        return self.variable

    def written(self, spell: "Spelling", times: str) -> str:
        return spell(self)


@dataclass(frozen=True)
class Definition(Formula):
    """A part of a formula that is shown as an equation of its own."""

    letter: str
    formula: Formula

    def parts(self) -> Iterator[Formula]:
        yield from (*self.formula.parts(), self)

    def code(self) -> str:
        return self.formula.code()

    def written(self, spell: "Spelling", times: str) -> str:
        return spell(self)


Spelling = Callable[[Symbol | Definition], str]


@dataclass(frozen=True)
class Function(Formula):
    """`python` has a {} for every argument, and `text` for those that it shows."""

    text: str
    python: str
    arguments: tuple[Formula, ...]

    def parts(self) -> Iterator[Formula]:
        yield from (*(part for each in self.arguments for part in each.parts()), self)

    def code(self) -> str:
        return self.python.format(*(each.code() for each in self.arguments))

    def written(self, spell: Spelling, times: str) -> str:
        shown = self.arguments[: self.text.count("{}")]
        return self.text.format(*(each.written(spell, times) for each in shown))


@dataclass(frozen=True)
class Operation(Formula):
    left: Formula
    sign: Literal["+", "-", "*", "/", "**"]
    right: Formula

    @property
    def precedence(self) -> int:  # type: ignore[override]
        return _PRECEDENCE[self.sign]

    def parts(self) -> Iterator[Formula]:
        yield from (*self.left.parts(), *self.right.parts(), self)

    def code(self) -> str:
        left, right = expanded(self.left), expanded(self.right)
        if self.sign == "*" and isinstance(right, Operation) and right.sign == "/":
            # The scalars are divided first, which spares a pass over the array.
            return (left / right.right * right.left).code()
        return self._joined(left, f" {self.sign} ", right, lambda part: part.code())

    def written(self, spell: Spelling, times: str) -> str:
        left = self.left
        last_factor = left.right if isinstance(left, Operation) and left.sign == "*" else left
        if self.sign == "*" and isinstance(last_factor, Symbol) and last_factor == self.right:
            return left.written(spell, times) + "²"
        sign = _SIGNS.get(self.sign, times)
        return self._joined(left, sign, self.right, lambda part: part.written(spell, times))

    def _joined(
        self, left: Formula, sign: str, right: Formula, write: Callable[[Formula], str]
    ) -> str:
        loose_left = left.precedence < self.precedence + (self.sign == "**")
        first = f"({write(left)})" if loose_left else write(left)
        second = f"({write(right)})" if right.precedence <= self.precedence else write(right)
        return first + sign + second


def sqrt(formula: Formula) -> Formula:
    return Function("√({})" if isinstance(formula, Operation) else "√{}", "np.sqrt({})", (formula,))


def expanded(formula: Formula) -> Formula:
    return expanded(formula.formula) if isinstance(formula, Definition) else formula


def is_linear(formula: Formula, variables: set[Symbol]) -> bool:
    """Whether it is a sum of these variables, each times something that holds none of them."""
    formula = expanded(formula)
    if not isinstance(formula, Operation):
        return formula in variables
    left, right = (is_linear(side, variables) for side in (formula.left, formula.right))
    free_left, free_right = (variables.isdisjoint(s.parts()) for s in (formula.left, formula.right))
    return {
        "+": left and right,
        "-": left and right,
        "*": (left and free_right) or (free_left and right),
        "/": left and free_right,
        "**": False,
    }[formula.sign]


def _formula(operand: Formula | int) -> Formula:
    return operand if isinstance(operand, Formula) else Constant(operand)
