"""Write out one update, in symbols and with its real numbers in their place."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number, signed
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.formulas import Definition, Formula, Symbol
from linreg_gui.optimize.method import INPUTS, OBJECTIVE, THETA, Method
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import best_rate, newton_step
from linreg_gui.optimize.snapshot import Snapshot, Update


def rule_in_symbols(plan: Plan) -> str:
    parts = [
        f"{name.letter} ← {formula.written(lambda symbol: symbol.letter, ' ')}"
        for name, formula in equations(plan.run.optimizer)
    ]
    if plan.problem.model.l1:
        factor = plan.problem.model.convention.factor_in_symbols
        parts.append(f"w shrinks by {factor}{'·' * bool(factor)}α·l1")
    return ";   ".join(parts) + ",   where g = ∇J"


def update_on_show(now: Snapshot) -> Update | None:
    """The one that led here or, at the start, the first."""
    return now.arrival or now.departure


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


class Worked(NamedTuple):
    """One of a rule's equations, as it went in one update. Each array is as long as θ."""

    name: Symbol | Definition
    formula: Formula
    inputs: Mapping[Formula, Floats]
    result: Floats


def work_out(plan: Plan, update: Update) -> Iterator[Worked]:
    method = plan.run.optimizer
    inputs = update.rate, update.number, update.before[0], update.objective, update.gradient
    given = zip((*INPUTS, *method.memory), (*inputs, *update.before[1:]), strict=True)
    values: dict[str, Any] = {name.variable: value for name, value in given}
    values |= plan.run.coefficients
    after = dict(zip((THETA, *method.memory), update.after, strict=True))
    known: dict[Formula, Floats] = {
        symbol: np.broadcast_to(values[symbol.variable], update.gradient.shape)
        for symbol in (THETA, *method.symbols)
        if symbol != OBJECTIVE
    }
    for name, formula in equations(method):
        if isinstance(name, Symbol):
            result = values[name.variable] = after[name]
        elif name == best_rate:
            result = np.full(update.gradient.shape, _rate_taken(update))
        else:
            with np.errstate(all="ignore"):
                result = eval(formula.code(), {"np": np}, values)
        yield Worked(name, formula, known, result)
        known = known | {name: result}


def shrinkage(plan: Plan, update: Update, element: int) -> float:
    """How far the lasso moves an element of θ towards zero, after the rule's own step."""
    penalty = plan.problem.objective.penalty
    return update.rate * penalty.l1 if element >= penalty.weights.start else 0.0


def rule_in_numbers(plan: Plan, update: Update, symbols: Sequence[str]) -> list[list[str]]:
    """The rule's equations for the first elements of θ, which are called `symbols`: a list each.

    A rate that the rule has found for itself comes first, in a list of its own.
    """

    def line(worked: Worked, element: int) -> str:
        name, formula, inputs, result = worked
        text = formula.written(lambda part: _operand(inputs[part][element]), " × ")
        if name == THETA and (amount := shrinkage(plan, update, element)):
            text = f"shrink({text}, {_operand(amount)})"
        if name == newton_step:
            text = f"row {element + 1} of {text}"
        letter = symbols[element] if name == THETA else name.letter
        return f"{letter} ← {text} = {signed(result[element])}"

    shared, blocks = [], [list[str]() for _ in symbols]
    for worked in work_out(plan, update):
        if worked.name == best_rate:
            shared.append([f"The lowest point along −g is at α = {signed(worked.result[0])}"])
            continue
        for element, block in enumerate(blocks):
            block.append(line(worked, element))
    return shared + blocks


@np.errstate(all="ignore")
def _rate_taken(update: Update) -> float:
    """Read from the step itself, since searching again would take many passes over the rows."""
    move, gradient = update.before[0] - update.after[0], update.gradient
    return float(np.abs(move).max() / np.abs(gradient).max()) if gradient.any() else 0.0


def equations(method: Method) -> list[tuple[Symbol | Definition, Formula]]:
    """In order, each after the definitions that it uses."""
    found: dict[Symbol | Definition, Formula] = {}
    for symbol, formula in (*method.memory.items(), (THETA, THETA - method.step)):
        found |= {p: p.formula for p in formula.parts() if isinstance(p, Definition)}
        found[symbol] = formula
    return list(found.items())


def _operand(value: float) -> str:
    return f"({signed(value)})" if value < 0 else signed(value)
