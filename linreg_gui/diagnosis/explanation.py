"""Write out one update, in symbols and with its real numbers in their place."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linreg_gui.basics.notation import number
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.formulas import Definition, Formula, Symbol
from linreg_gui.optimize.method import INPUTS, THETA, Method
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import best_rate, newton_step
from linreg_gui.optimize.snapshot import Update


def rule_in_symbols(plan: Plan) -> str:
    equations = [
        f"{name.letter} ← {formula.written(lambda symbol: symbol.letter, ' ')}"
        for name, formula in _equations(plan.run.optimizer)
    ]
    if plan.problem.model.l1:
        equations.append("w shrinks by α·l1")
    return ";   ".join(equations) + ",   where g = ∇J"


def cost_name(problem: Problem) -> str:
    loss = problem.objective.loss
    if loss.quadratic:
        return problem.model.convention.label
    return f"mean {loss.name} loss" + (f", δ = {number(loss.delta, 6)}" if loss.delta else "")


def remark(plan: Plan) -> str:
    """What the rule's equations leave unsaid, if anything."""
    method, loss = plan.run.optimizer, plan.problem.objective.loss
    if method.needs == "constant curvature":
        model = plan.problem.model
        solution = "(XᵀX + m·l2·I)⁻¹ Xᵀy" if model.l2 else "(XᵀX)⁻¹ Xᵀy"
        if model.l2 and model.intercept:
            solution += ", where I leaves out the intercept"
        equation = "XᵀX θ = Xᵀy" if plan.problem.singular else f"θ = {solution}"
        return (
            "H is the curvature of J, the same everywhere. So from any start, one step at α = 1 "
            f"is the normal equation: {equation}."
        )
    if not method.takes_rate:
        return "The step ends where J stops falling, so the next one is at right angles to it."
    if not loss.smooth:
        return "In g, only the sign of each row's error counts, not its size."
    return "" if loss.quadratic else "In g, an error larger than δ counts as δ."


def rule_in_numbers(plan: Plan, update: Update, symbols: Sequence[str]) -> list[list[str]]:
    """The rule's equations for the first elements of θ, which are called `symbols`: a list each.

    A rate that the rule has found for itself comes first, in a list of its own.
    """
    method, penalty = plan.run.optimizer, plan.problem.objective.penalty
    inputs = update.rate, update.number, update.before[0], update.objective, update.gradient
    given = zip((*INPUTS, *method.memory), (*inputs, *update.before[1:]), strict=True)
    values: dict[str, Any] = {name.variable: value for name, value in given}
    values |= plan.run.coefficients
    after = dict(zip((THETA, *method.memory), update.after, strict=True))
    defined: dict[Formula, Any] = {}

    def value_of(element: int, part: Symbol | Definition) -> float:
        value = values[part.variable] if isinstance(part, Symbol) else defined[part]
        return float(np.broadcast_to(value, update.gradient.shape)[element])

    def filled_in(element: int, formula: Formula) -> str:
        return formula.written(lambda part: _operand(value_of(element, part)), " × ")

    shared, blocks = [], [list[str]() for _ in symbols]
    for name, formula in _equations(method):
        filled = [filled_in(element, formula) for element in range(len(symbols))]
        if name == best_rate:
            defined[name] = _rate_taken(update)
            shared.append([f"The lowest point along −g is at α = {_signed(defined[name])}"])
            continue
        if isinstance(name, Symbol):
            values[name.variable] = after[name]
        else:
            with np.errstate(all="ignore"):
                defined[name] = eval(formula.code(), {"np": np}, values)
        for element, (symbol, text) in enumerate(zip(symbols, filled, strict=True)):
            if name == THETA and penalty.l1 and element >= penalty.weights.start:
                text = f"shrink({text}, {_operand(update.rate * penalty.l1)})"
            if name == newton_step:
                text = f"row {element + 1} of {text}"
            letter = symbol if name == THETA else name.letter
            blocks[element].append(f"{letter} ← {text} = {_signed(value_of(element, name))}")
    return shared + blocks


@np.errstate(all="ignore")
def _rate_taken(update: Update) -> float:
    """Read from the step itself, since searching again would take many passes over the rows."""
    move, gradient = update.before[0] - update.after[0], update.gradient
    return float(np.abs(move).max() / np.abs(gradient).max()) if gradient.any() else 0.0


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
