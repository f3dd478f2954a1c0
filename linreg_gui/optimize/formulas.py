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

    def latex(self, spell: "Spelling", times: str) -> str:
        """The same in LaTeX."""
        return self.written(spell, times)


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
    typeset: str = ""
    """`text` in LaTeX, where that differs."""

    def parts(self) -> Iterator[Formula]:
        yield from (*(part for each in self.arguments for part in each.parts()), self)

    def code(self) -> str:
        return self.python.format(*(each.code() for each in self.arguments))

    def written(self, spell: Spelling, times: str) -> str:
        return _filled(self.text, (each.written(spell, times) for each in self.arguments))

    def latex(self, spell: Spelling, times: str) -> str:
        arguments = ("{" + each.latex(spell, times) + "}" for each in self.arguments)
        return _filled(self.typeset or self.text, arguments)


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
        if self._squares:
            return self.left.written(spell, times) + "²"
        sign = _SIGNS.get(self.sign, times)
        return self._joined(self.left, sign, self.right, lambda part: part.written(spell, times))

    def latex(self, spell: Spelling, times: str) -> str:
        left, right = (side.latex(spell, times) for side in (self.left, self.right))
        if self.sign == "/":
            return rf"\frac{{{left}}}{{{right}}}"
        if self._squares or self.sign == "**":
            bare = self._squares or self.left.precedence > self.precedence
            return f"{left if bare else f'({left})'}^{{{2 if self._squares else right}}}"
        sign = _SIGNS.get(self.sign, times)
        return self._joined(self.left, sign, self.right, lambda part: part.latex(spell, times))

    @property
    def _squares(self) -> bool:
        left = self.left
        last_factor = left.right if isinstance(left, Operation) and left.sign == "*" else left
        return self.sign == "*" and isinstance(last_factor, Symbol) and last_factor == self.right

    def _joined(
        self, left: Formula, sign: str, right: Formula, write: Callable[[Formula], str]
    ) -> str:
        loose_left = left.precedence < self.precedence + (self.sign == "**")
        first = f"({write(left)})" if loose_left else write(left)
        second = f"({write(right)})" if right.precedence <= self.precedence else write(right)
        return first + sign + second


def sqrt(formula: Formula) -> Formula:
    text = "√({})" if isinstance(formula, Operation) else "√{}"
    return Function(text, "np.sqrt({})", (formula,), r"\sqrt{}")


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


def _filled(template: str, arguments: Iterator[str]) -> str:
    first, *rest = template.split("{}")
    return first + "".join(next(arguments) + text for text in rest)


def _formula(operand: Formula | int) -> Formula:
    return operand if isinstance(operand, Formula) else Constant(operand)
