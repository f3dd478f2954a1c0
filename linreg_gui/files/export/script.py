"""A NumPy script that repeats the runs, and carries the data that they need at its foot."""

import textwrap
from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted
from linreg_gui.data.features import Term
from linreg_gui.files.export.report import Export
from linreg_gui.files.export.report_entries import convention
from linreg_gui.files.export.script_objective import objective_class
from linreg_gui.files.export.script_predict import (
    baseline_comments,
    expression,
    needs_math,
    predict_source,
)
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.method import COUNT, OBJECTIVE, THETA
from linreg_gui.optimize.plan import Plan

SMALL_CELLS = 20_000
"""A table up to this size always goes into the script whole."""

_NOT_REPEATED = "Your descent is known from its log alone, so no script can repeat it"
_SCALINGS = {
    "zscore": ("X.mean(axis=0)", "X.std(axis=0, ddof=1)"),
    "zscore-pop": ("X.mean(axis=0)", "X.std(axis=0)"),
    "minmax": ("X.min(axis=0)", "np.ptp(X, axis=0)"),
    "none": ("0", "1"),
}
_POLYNOMIALS = '''def polynomials(x, steps):
    """What descent sees in place of x, x ** 2, ...: each is made from the two before it."""
    found = [0, 1]
    for shift, back, gain in steps:
        found.append(((x - shift) * found[-1] - back * found[-2]) * gain)
    return found[2:]'''


def render_script(export: Export) -> Iterator[str]:
    outcome = export.outcome
    problem, dataset = outcome.problem, outcome.problem.dataset
    if outcome.runs and all(plan.run.log for plan, _ in outcome.runs):
        raise InputError(f"{_NOT_REPEATED}; choose a run that was computed here.")
    if not any(at.fit for plan, at in outcome.runs if not plan.run.log):
        raise InputError("No run gave a fit, so there is none to repeat; lower α, or add a run.")
    stochastic = any(plan.batching.stochastic for plan, _ in outcome.runs)
    equivalent_rows = None if stochastic else _equivalent_rows(problem)
    reduced = equivalent_rows is not None
    functions: dict[str, str] = {}
    calls = []
    for plan, at in outcome.runs:
        if plan.run.log:
            calls.append(f"# {_NOT_REPEATED}.")
            continue
        if at.fit is None:
            calls.append(f"# The run with alpha = {plan.alpha!r} diverged, and is left out.")
            continue
        name = f"descend_{len(functions) + 1}" if functions else "descend"
        name = functions.setdefault("\n".join(_descent(plan)), name)
        rate = f", alpha {plan.alpha!r}" * plan.run.optimizer.takes_rate
        title = f"{plan.run.method}{rate}, {counted(at.step, 'step')}: {at.status}"
        calls += [
            f"print({title!r})",
            f"show({name}(Z, y, alpha={plan.alpha!r}, steps={at.step}), centre, unit)",
        ]
    main = [*_reading(problem, reduced), *_scaling(problem, reduced)]
    parts = [
        "\n".join(_heading(problem)),
        _function("main()", "\n".join([*main, "", *calls])),
        *(_function(f"{name}(Z, y, alpha, steps)", body) for body, name in functions.items()),
        *([objective_class(problem)] if any("Objective(" in body for body in functions) else []),
        _function("show(theta, centre, unit)", "\n".join(_showing(problem))),
        *([_POLYNOMIALS] if dataset.basis.recurrences else []),
        *predict_source(dataset, outcome.require_fit()),
    ]
    yield "\n\n\n".join(parts) + "\n\n\n"
    yield from _data(export, equivalent_rows)
    yield '\nif __name__ == "__main__":\n    main()\n'


def _function(signature: str, body: str) -> str:
    return f"def {signature}:\n{textwrap.indent(body, '    ')}"


def _heading(problem: Problem) -> Iterator[str]:
    dataset = problem.dataset
    yield f'"""Repeat a fit made in linreg-gui.\n\n{convention(problem)}.\n"""\n'
    imports = ["import math\n"] * needs_math(dataset)
    imports += [] if _has_ascii_names(problem) else ["import sys\n"]
    if any(column.kind == "date" for column in dataset.inputs):
        imports.append("from datetime import datetime, timezone\n")
    if imports:
        yield "".join(imports)
    yield "import numpy as np\n"
    yield f"TARGET = {dataset.target.name!r}"
    yield f"INPUTS = {[column.name for column in dataset.inputs]!r}"
    yield f"FEATURES = {list(dataset.term_names)!r}"
    yield from baseline_comments(dataset)
    if recurrences := dataset.basis.recurrences:
        yield "\n# By column of DATA, the steps of polynomials(): (shift, back, gain).\nSTEPS = {"
        for source, recurrence in recurrences.items():
            yield f"    {source}: ["
            yield from (f"        {tuple(step)!r}," for step in recurrence.steps)
            yield "    ],"
        yield "}"


def _reading(problem: Problem, reduced: bool) -> Iterator[str]:
    dataset = problem.dataset
    yield "data = np.loadtxt(DATA.splitlines(), ndmin=2)"
    plain = [Term(column.name, index) for index, column in enumerate(dataset.features)]
    if reduced or (list(dataset.terms) == plain and not dataset.basis.recurrences):
        yield "X, y = data[:, :-1], data[:, -1]"
    elif not dataset.terms:
        yield "X, y = data[:, :0], data[:, -1]"
    else:
        yield "X = np.column_stack(["
        for term in dataset.terms:
            feature, name = f"data[:, {term.source}]", dataset.features[term.source].name
            if term.source not in dataset.basis.recurrences:
                yield f"    {expression(term, feature)},  # {term.name!r}"
            elif term.power == 1:
                yield f"    *polynomials({feature}, STEPS[{term.source}]),  # {name!r}"
        yield "]).astype(float)"
        yield "y = data[:, -1]"


def _scaling(problem: Problem, reduced: bool) -> Iterator[str]:
    model, dataset, scaling = problem.model, problem.dataset, problem.scaling
    centre, unit = _SCALINGS[model.scale]
    constant = not dataset.terms or (dataset.low == dataset.high).any()
    if model.scale != "none" and (reduced or constant):
        centre, unit = (f"np.array({v.tolist()})" for v in (scaling.centres, scaling.units))
    yield f"centre = {centre if model.intercept else 0}"
    yield f"unit = {unit}"
    scaled = "(X - centre) / unit"
    yield "Z = " + (f"np.column_stack([np.ones(len(y)), {scaled}])" if model.intercept else scaled)


def _descent(plan: Plan) -> Iterator[str]:
    run, model, factor = plan.run, plan.problem.model, plan.problem.objective.factor
    weights = "[1:]" if model.intercept else "[:]"
    times = "" if factor == 1 else f"{factor} * "
    preamble, update = _rule(plan)
    start = f"np.array({plan.start.tolist()})" if plan.start.any() else "np.zeros(Z.shape[1])"
    yield f"theta = {start}"
    yield from preamble
    loop = []
    z, y = "Z", "y"
    if plan.batching.stochastic:
        size, z, y = plan.batching.size, "Z[rows]", "y[rows]"
        loop += [
            f"epoch, batch = divmod(step, {plan.batching.steps_per_epoch})",
            "if batch == 0:",
            f"    order = np.random.default_rng([{run.seed}, epoch]).permutation(len(y))",
            f"rows = order[batch * {size} : (batch + 1) * {size}]",
        ]
    for step, alpha in run.branches:
        loop += [f"if step == {step}:", f"    alpha = {alpha!r}"]
    if run.optimizer.takes_rate:
        loop.append("rate = " + plan.schedule.decay.code.format(run.half_life))
    loop += [
        f"errors = {z} @ theta - {y}",
        f"gradient = {times}({z}.T @ {plan.problem.objective.loss.slope_code}) / len(errors)",
    ]
    if model.l2:
        loop.append(f"gradient{weights} += {times}{model.l2!r} * theta{weights}  # Ridge")
    loop += update
    if model.l1:
        loop += [
            f"pull = rate * {times}{model.l1!r}  # Lasso: move towards zero, and stop there",
            f"theta{weights} -= np.clip(theta{weights}, -pull, pull)",
        ]
    yield "for step in range(steps):"
    yield from ("    " + line for line in loop)
    yield "return theta"


def _rule(plan: Plan) -> tuple[list[str], list[str]]:
    """The engine's own update rule: the lines before the loop, and those inside it."""
    method = plan.run.optimizer
    preamble = [f"{name} = {value!r}" for name, value in plan.run.coefficients.items()]
    preamble += [f"{symbol.variable} = np.zeros_like(theta)" for symbol in method.memory]
    preamble += ["objective = Objective(Z, y)"] * (OBJECTIVE in method.symbols)
    counting = ["count = step + 1"] * (COUNT in method.symbols)
    return preamble, [*counting, *method.memory_code, f"theta = {(THETA - method.step).code()}"]


def _showing(problem: Problem) -> Iterator[str]:
    yield '"""Print the line in the data\'s own units."""'
    if problem.model.intercept:
        yield "coefficients = theta[1:] / unit"
        yield "intercept = theta[0] - np.sum(coefficients * centre)"
    else:
        yield "intercept, coefficients = 0.0, theta / unit"
    if rewritten := [
        (term.source, first, term.origin)
        for first, term in enumerate(problem.dataset.terms)
        if term.power == 1 and term.source in problem.dataset.basis.recurrences
    ]:
        yield "# Multiply the polynomials out, into powers of (x - origin)."
        yield f"for source, first, origin in {rewritten!r}:"
        yield "    x = np.polynomial.Polynomial([origin, 1])"
        yield "    for place, polynomial in enumerate(polynomials(x, STEPS[source]), first):"
        yield "        constant, *shares = coefficients[place] * polynomial.coef"
        yield "        intercept += constant"
        yield "        coefficients[place] = 0"
        yield "        coefficients[first : first + len(shares)] += shares"
    yield 'print("  intercept =", intercept)'
    if not _has_ascii_names(problem):
        yield 'if hasattr(sys.stdout, "reconfigure"):  # Not every code page has every letter.'
        yield '    sys.stdout.reconfigure(encoding="utf-8")'
    yield "for name, coefficient in zip(FEATURES, coefficients):"
    yield '    print(f"  {name!r} =", coefficient)'


def _has_ascii_names(problem: Problem) -> bool:
    return all(name.isascii() for name in problem.dataset.term_names)


def _equivalent_rows(problem: Problem) -> Floats | None:
    """For a large table, a few rows with the training rows' means and covariances."""
    dataset, rows = problem.dataset, problem.equivalent_rows()
    cells = dataset.rows_used * (len(dataset.features) + 1)
    return rows if rows is not None and cells > max(SMALL_CELLS, rows.size) else None


def _data(export: Export, equivalent_rows: Floats | None) -> Iterator[str]:
    dataset = export.outcome.problem.dataset
    if equivalent_rows is not None:
        columns = list(equivalent_rows.T)
        yield (
            f"# These rows stand in for the {len(dataset.training):,} training rows. They have the "
            "same means and\n# covariances, so full-batch descent takes the same steps.\n"
            f"# Columns: {[*dataset.basis.names, dataset.target.name]!r}\n"
        )
    else:
        chosen = [*dataset.features, dataset.target]
        columns = [*dataset.training.features, dataset.training.y]
        yield f"# The training rows. Columns: {[column.name for column in chosen]!r}\n"
        if any(column.kind == "text" and not column.derivation for column in chosen):
            yield "# A category is numbered as in predict().\n"
        for column in chosen:
            if column.kind == "text" and column.derivation:
                yield f"# {column.name!r} counts from 0 along {', '.join(column.levels)}.\n"
    yield 'DATA = """\\\n'
    count = max(1, SMALL_CELLS // len(columns))
    for first in range(0, len(columns[0]), count):
        export.progress(first / len(columns[0]))
        rows = np.column_stack([column[first : first + count] for column in columns]).tolist()
        yield "".join(" ".join(map(repr, row)) + "\n" for row in rows)
    yield '"""\n'
