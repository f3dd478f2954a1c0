"""What an update rule declares, and all that follows from its equations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Any, Literal

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.formulas import Formula, Symbol, is_linear

# What a rule may read, besides its own memory and its coefficients.
ALPHA = Symbol("α", "rate")
COUNT = Symbol("t", "count")
THETA = Symbol("θ", "theta")
OBJECTIVE = Symbol("J", "objective")
GRADIENT = Symbol("g", "gradient")
INPUTS = (ALPHA, COUNT, THETA, OBJECTIVE, GRADIENT)

Rule = Callable[..., tuple[Floats, ...]]
"""Takes `INPUTS` and its memory. Returns the step to subtract from θ, and then its new memory."""


@dataclass(frozen=True)
class Stability:
    """For a linear rule that remembers at most one array: α·λmax at each boundary, given β."""

    smooth: Callable[[float], float]
    stable: Callable[[float], float]


@dataclass(frozen=True, eq=False)
class Method:
    label: str
    step: Formula
    """θ ← θ − step, once the memory has been updated."""
    memory: Mapping[Symbol, Formula] = field(default_factory=dict)
    """Each array that the rule remembers, and its update. All start at zero."""
    stability: Stability | None = None
    reach: float = 0.0
    """An adaptive rule's automatic α, as a share of the distance to the optimum."""
    keeps_gradients: Symbol | None = None
    """The coefficient that says how much of its past gradients the rule keeps."""
    keeps_squares: Symbol | None = None
    """Likewise of their squares; an adaptive rule without one keeps them all."""
    epsilon: float = 1e-8
    proximal: bool = False
    """Whether the lasso's soft threshold after each step leads to the lasso's solution."""
    natural_rate: float = 0.0
    """The α that suits every problem, for a rule that sizes its steps by the objective itself."""
    needs: Literal["", "a smooth loss", "constant curvature"] = ""
    """What such a rule needs of the objective, besides all of its rows."""
    abbreviation: str = ""

    def __post_init__(self) -> None:
        if self.stability and not (self.linear and len(self.memory) <= 1):
            raise ValueError(f"The theory of stability does not cover {self.label}'s rule.")

    @property
    def adaptive(self) -> bool:
        """Whether its steps are about α long, whatever the gradient."""
        return bool(self.reach)

    @property
    def takes_rate(self) -> bool:
        return ALPHA in self.symbols

    @cached_property
    def symbols(self) -> list[Symbol]:
        """All that the rule reads."""
        parts = (part for formula in self._formulas for part in formula.parts())
        return list(dict.fromkeys(part for part in parts if isinstance(part, Symbol)))

    @cached_property
    def coefficients(self) -> tuple[str, ...]:
        """The settings of a run that the rule reads."""
        return tuple(s.variable for s in self.symbols if s not in (*INPUTS, *self.memory))

    @cached_property
    def linear(self) -> bool:
        """Whether at a given rate every step is one linear map of the gradient and the memory."""
        variables = {GRADIENT, *self.memory}
        timeless = {COUNT, THETA, OBJECTIVE}.isdisjoint(self.symbols)
        return timeless and all(is_linear(formula, variables) for formula in self._formulas)

    @property
    def memory_code(self) -> list[str]:
        return [f"{symbol.variable} = {update.code()}" for symbol, update in self.memory.items()]

    def rule(self, coefficients: Mapping[str, float]) -> Rule:
        """The equations as a function. The exported script holds these same lines."""
        namespace: dict[str, Any] = {"np": np, **coefficients}
        exec(self._compiled, namespace)
        rule: Rule = namespace["rule"]
        return rule

    @cached_property
    def _compiled(self) -> CodeType:
        memory = [symbol.variable for symbol in self.memory]
        arguments = ", ".join([*(symbol.variable for symbol in INPUTS), *memory])
        body = [*self.memory_code, f"return {self.step.code()}, {', '.join(memory)}"]
        return compile("\n    ".join([f"def rule({arguments}):", *body]), self.label, "exec")

    @property
    def _formulas(self) -> list[Formula]:
        return [*self.memory.values(), self.step]
