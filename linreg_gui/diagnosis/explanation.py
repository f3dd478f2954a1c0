"""Write out one update, in symbols and with its real numbers in their place."""

from typing import Any

import numpy as np

from linreg_gui.basics.notation import number
from linreg_gui.optimize.formulas import Definition, Formula, Symbol
from linreg_gui.optimize.method import INPUTS, THETA, Method
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Update


def rule_in_symbols(plan: Plan) -> str:
    equations = [
        f"{name.letter} ← {formula.written(lambda symbol: symbol.letter, ' ')}"
        for name, formula in _equations(plan.run.optimizer)
    ]
    if plan.problem.model.l1:
        equations.append("w shrinks by α·l1")
    return ";   ".join(equations) + ",   where g = ∇J"


def rule_in_numbers(plan: Plan, update: Update, element: int, symbol: str) -> list[str]:
    """The rule's equations for one element of θ, which is called `symbol`."""
    method, penalty = plan.run.optimizer, plan.problem.objective.penalty
    inputs = update.rate, update.number, update.before[0], update.objective, update.gradient
    given = zip((*INPUTS, *method.memory), (*inputs, *update.before[1:]), strict=True)
    values: dict[str, Any] = {name.variable: value for name, value in given}
    values |= plan.run.coefficients
    after = dict(zip((THETA, *method.memory), update.after, strict=True))

    def value_of(formula: Formula) -> float:
        with np.errstate(all="ignore"):
            value = eval(formula.code(), {"np": np}, values)
        return float(np.broadcast_to(value, update.gradient.shape)[element])

    lines = []
    for name, formula in _equations(method):
        filled = formula.written(lambda part: _operand(value_of(part)), " × ")
        if name == THETA and penalty.l1 and element >= penalty.weights.start:
            filled = f"shrink({filled}, {_operand(update.rate * penalty.l1)})"
        if isinstance(name, Symbol):
            values[name.variable] = after[name]
        letter = symbol if name == THETA else name.letter
        lines.append(f"{letter} ← {filled} = {_signed(value_of(name))}")
    return lines


def _equations(method: Method) -> list[tuple[Symbol | Definition, Formula]]:
    """In order, each after the definitions that it uses."""
    equations: dict[Symbol | Definition, Formula] = {}
    for symbol, formula in (*method.memory.items(), (THETA, THETA - method.step)):
        equations |= {p: p.formula for p in formula.parts() if isinstance(p, Definition)}
        equations[symbol] = formula
    return list(equations.items())


def _signed(value: float) -> str:
    return ("−" if value < 0 else "") + number(abs(value), 5)


def _operand(value: float) -> str:
    return f"({_signed(value)})" if value < 0 else _signed(value)
