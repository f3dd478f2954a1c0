import re

import pytest

from linreg_gui.diagnosis.explanation import rule_in_numbers
from linreg_gui.files.examples import example
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import build_problem, start_run
from tests.problems import FIRST_ORDER


def shrink(value, amount):
    return max(abs(value) - amount, 0) * (1 if value > 0 else -1)


def worked_out(formula):
    python = formula.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", "^": "**"}))
    return eval(re.sub(r"√([\d.e-]+)", r"\1**0.5", python), {"shrink": shrink})


@pytest.mark.parametrize(("method", "l1"), [*((name, 0) for name in FIRST_ORDER), ("gd", 0.5)])
def test_each_line_works_out_to_what_it_says(method, l1):
    problem = build_problem(example("study").read(), Model(l1=l1, cost="mse"))
    descent = start_run(problem, Run(method=method, alpha=0.05, batch_size=8))
    _, lines = rule_in_numbers(descent.plan, descent.snapshot(4).arrival, ["b", "w"])
    assert lines[-1].startswith("w ← ")
    for line in lines:
        formula, result = line.partition(" ← ")[2].split(" = ")
        # Five digits are shown, so a difference is good to five digits of its first term.
        first = float(re.search(r"[\d.]+(e-?\d+)?", formula)[0]) if line.startswith("w") else 0
        assert worked_out(formula) == pytest.approx(worked_out(result), rel=3e-4, abs=1e-4 * first)
