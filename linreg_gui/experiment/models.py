"""Runs whose models differ: the problems that they pose, and words for the differences."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import listed, number
from linreg_gui.data.table import Table
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem

OTHER_ROWS = "Some features have gaps, so these errors are not all on the same rows."
_MOST_FEATURES_NAMED = 3


def build_problems(
    table: Table,
    models: Sequence[Model],
    earlier: Iterable[Problem | None] = (),
    progress: Progress = unwatched,
) -> list[Problem]:
    """A problem for each model; equal models share one. Earlier ones save what work they can."""
    known = [each for each in earlier if each and each.dataset.table is table]
    distinct = list(dict.fromkeys(models))
    built: dict[Model, Problem] = {}
    for done, model in enumerate(distinct):

        def report(fraction: float, done: int = done) -> None:
            progress((done + fraction) / len(distinct))

        nearest = max([*known, *built.values()], key=_likeness_to(model), default=None)
        built[model] = build_problem(table, model, nearest, report)
    if len({problem.dataset.target.name for problem in built.values()}) > 1:
        raise InputError("These runs' features suggest different targets; choose the target.")
    return [built[model] for model in models]


def _likeness_to(model: Model) -> Callable[[Problem], tuple[bool, ...]]:
    def likeness(problem: Problem) -> tuple[bool, ...]:
        other = problem.model
        terms = [(m.features, m.degree, m.powers) for m in (model, other)]
        return other == model, terms[0] == terms[1], other.loss == model.loss

    return likeness


def on_the_same_rows(problems: Sequence[Problem]) -> bool:
    """The table and the hold-out are shared, so only a feature's gaps can set the rows apart."""
    return all(np.array_equal(a.dataset.skipped, b.dataset.skipped) for a, b in pairwise(problems))


def model_labels(problems: Sequence[Problem]) -> list[str]:
    """Name each problem by just what sets it apart from the others; blank if nothing does."""
    features = [[column.name for column in each.dataset.chosen] for each in problems]
    described = [
        {"features": _features(names, features), **_describe(problem)}
        for problem, names in zip(problems, features, strict=True)
    ]
    keys = {key for texts in described for key in texts}
    differing = {key for key in keys if len({d[key] for d in described if key in d}) > 1}
    return [", ".join(text for key, text in d.items() if key in differing) for d in described]


def _features(names: Sequence[str], all_models: Sequence[Sequence[str]]) -> str:
    """By those that some model lacks: the ones that it has or, if they are fewer, has not."""
    every = dict.fromkeys(chain(*all_models))
    varying = [name for name in every if not all(name in other for other in all_models)]
    has, lacks = ([n for n in varying if (n in names) == wanted] for wanted in (True, False))
    if not has or 0 < len(lacks) < len(has):
        return f"model without {listed(lacks, _MOST_FEATURES_NAMED)}"
    return f"model with {listed(has, _MOST_FEATURES_NAMED)}"


def _describe(problem: Problem) -> dict[str, str]:
    """The settings that apply."""
    model, loss = problem.model, problem.objective.loss
    texts = {
        "degree": f"degree {model.degree}",
        "powers": f"{model.powers} powers",
        "loss": f"{loss.name} loss",
        "delta": f"δ {number(loss.delta, 6)}",
        "cost": model.convention.name,
        "l2": f"ridge {number(model.l2, 6)}" if model.l2 else "no ridge",
        "l1": f"lasso {number(model.l1, 6)}" if model.l1 else "no lasso",
    }
    in_effect = model.in_effect()
    return {name: text for name, text in texts.items() if name in in_effect}
