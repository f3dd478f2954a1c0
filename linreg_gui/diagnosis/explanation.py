"""Write out one update, with its real numbers in place of the symbols."""

import re

from linreg_gui.basics.notation import number
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Update

_SYMBOL = r"m′|s′|β₁|β₂|[θαgvsmβρεt]"
_PRODUCT = re.compile(r"(?<=[θαgvsmβρε₁₂)]) (?=[θαgvsm(])")


def rule_in_symbols(plan: Plan) -> str:
    equations = plan.run.optimizer.equations
    if plan.problem.model.l1:
        equations.append("w shrinks by α·l1")
    return ";   ".join(equations) + ",   where g = ∇J"


def rule_in_numbers(plan: Plan, update: Update, element: int, symbol: str) -> list[str]:
    """The rule's equations for one element of θ, which is called `symbol`."""
    run, objective = plan.run, plan.problem.objective
    names = ("θ", *run.optimizer.memory)
    after = dict(zip(names, update.after[:, element].tolist(), strict=True))
    values = dict(zip(names, update.before[:, element].tolist(), strict=True))
    values |= {"α": update.rate, "g": float(update.gradient[element]), "ε": run.eps}
    values |= {"β": run.momentum, "ρ": run.rho, "β₁": run.beta1, "β₂": run.beta2}
    values["t"] = update.number
    after["m′"] = after.get("m", 0) / (1 - run.beta1**update.number)
    after["s′"] = after.get("s", 0) / (1 - run.beta2**update.number)
    shrunk = objective.l1 and element >= objective.weights.start
    lines = []
    for equation in run.optimizer.equations:
        name, formula = equation.split(" ← ")
        filled = re.sub(_SYMBOL, lambda m: _operand(values[m[0]]), _PRODUCT.sub(" × ", formula))
        if shrunk and name == "θ":
            filled = f"shrink({filled}, {_operand(update.rate * objective.factor * objective.l1)})"
        values[name] = after[name]
        lines.append(f"{symbol if name == 'θ' else name} ← {filled} = {_signed(after[name])}")
    return lines


def _signed(value: float) -> str:
    return ("−" if value < 0 else "") + number(abs(value), 5)


def _operand(value: float) -> str:
    return f"({_signed(value)})" if value < 0 else _signed(value)
