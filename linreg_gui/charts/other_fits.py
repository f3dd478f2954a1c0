"""Exact fits that no run is heading for: under the other losses, and to fresh samples."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.data.synthetic import generated_table
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem
from linreg_gui.solving import build_problem, optimum_under_loss

FRESH_SAMPLES = 20
_QUICK_CELLS = 20_000

Optima = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class OtherLosses:
    """The optimum θ under each loss but the problem's own, by the loss's name."""

    def __call__(self, problem: Problem) -> Iterator[dict[str, Floats] | None]:
        model, optima = problem.model, dict[str, Floats]()
        # On a small table nothing is yielded until the end, so that all come with the first frame.
        slow = len(problem.dataset.training) * problem.size > _QUICK_CELLS
        for name in LOSSES:
            if name == model.loss:
                continue
            if slow:
                yield dict(optima)
            with suppress(InputError):
                optima[name] = optimum_under_loss(problem, name)
        yield optima


@dataclass(frozen=True)
class FreshFits:
    """The optimum θ each time that a generated target is drawn again at the same inputs."""

    def __call__(self, problem: Problem) -> Iterator[Optima | None]:
        if (table := generated_table(problem.dataset)) is None:
            return
        optima = []
        for draw in range(FRESH_SAMPLES):
            with suppress(InputError):
                optima.append(build_problem(table.drawn_again(draw), problem.model).optimum)
            if optima and draw % 5 == 4:
                yield tuple(map(tuple, optima))
