"""How a log may begin: at the start or some steps in, and from zeros or from anywhere."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check import guesses as guessing
from linreg_gui.diagnosis.check.comparison import START, Comparison, Hypothesis
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.record import Record

_STEPPED_HEAD, _COUNTED_HEAD = 310, 25
"""A loop that cannot skip steps is tried only if the log has moved by this step. The second is for
loops whose update depends on its number."""


def openings(
    base: Hypothesis, sample: Record, any_start: bool, near: Match | None
) -> Iterator[tuple[Comparison, Floats]]:
    """Each way in which the log may begin, on its first rows, with guesses to go with it.

    A *lead* is how many updates came before the first row. `near` is a match to search from too.
    """
    setup, loop = base.setup, base.loop
    zeros = np.zeros(setup.size)
    first = setup.arranged(sample.thetas).values[0] if sample.thetas.width else zeros * np.nan
    shown = not np.isnan(first).any()
    first = setup.from_logged(np.nan_to_num(first))

    def head(lead: int, free: bool) -> Comparison | None:
        unknowns = bool(loop.extra) + (setup.size if free and not shown else 0)
        rows = sample.first(_head_length(sample, unknowns))
        comparison = Comparison(replace(base, lead=lead, free_start=free), rows)
        reach = _COUNTED_HEAD if loop.counts else _STEPPED_HEAD
        return comparison if loop.affine or comparison.steps[-1] <= reach else None

    if (
        near
        and near.setup is setup
        and (opening := head(near.hypothesis.lead, near.hypothesis.free_start))
    ):
        yield opening, _mirrored(near) if any_start else near.guess[None]
    if shown:
        at_rest = loop.memoryless or not first.any()
        for lead in [0] if at_rest else sorted(sample.leads):
            if lead and (opening := head(lead, False)):
                yield opening, guessing.from_start(opening, zeros)
            if opening := head(lead, loop.smooth):
                yield opening, guessing.from_start(opening, first)
    elif not any_start:
        for lead in sample.leads:
            if opening := head(lead, False):
                yield opening, guessing.from_start(opening, zeros)
    elif sample.thetas.width:
        if loop.memoryless and (opening := head(0, True)):
            yield opening, guessing.from_start(opening, first)
    elif loop.centre is not None:
        for lead in [0] if loop.memoryless else sorted(sample.leads):
            if opening := head(lead, True):
                yield opening, guessing.from_costs(opening)


def _mirrored(match: Match) -> Floats:
    """The guess, and others that have the same costs: the start on another side of the optimum."""
    problem = match.setup.problem
    axes = problem.curvature.eigenvectors[:3]
    parts = (axes @ (match.start - problem.optimum))[:, None] * axes
    guesses = np.tile(match.guess, (2 ** len(axes), 1))
    guesses[:, START] -= np.array(list(product((0, 2), repeat=len(axes)))) @ parts
    return guesses


def _head_length(sample: Record, unknowns: int) -> int:
    """Enough rows to say something about the rate and the further unknowns."""
    needed, telling = unknowns + (2 if sample.main.width > 1 else 3), sample.main.moved
    return int(telling[needed - 1]) + 1 if len(telling) >= needed else len(sample)
