"""Runs on different problems share a plot only where its axes mean the same for them."""

import operator
from collections.abc import Callable
from dataclasses import replace

from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.experiment.models import on_the_same_rows
from linreg_gui.model.problem import Problem


def _same_cost(one: Problem, other: Problem) -> bool:
    """J is the same formula on the same rows, though its terms may differ."""
    formulas = {
        (p.model.loss, p.objective.loss.delta, p.model.cost, p.model.l1, p.model.l2)
        for p in (one, other)
    }
    return len(formulas) == 1 and on_the_same_rows([one, other])


def _same_theta(one: Problem, other: Problem) -> bool:
    return one.dataset.basis.names == other.dataset.basis.names and on_the_same_rows([one, other])


_RULES: dict[str, Callable[[Problem, Problem], bool]] = {
    "fit": lambda *_: True,
    "degrees": lambda *_: True,
    "cost": _same_cost,
    "parameters": _same_theta,
}
"""Any other plot draws one cost surface, which belongs to one problem."""


def frame_for(plot: str, frame: Frame) -> Frame:
    """The frame with the runs hidden that this plot cannot show beside the selected one."""
    return _showing(_RULES.get(plot, operator.is_), frame)


def _showing(comparable: Callable[[Problem, Problem], bool], frame: Frame) -> Frame:
    def shown(run: RunFrame) -> RunFrame:
        if run.plan.problem is frame.problem or comparable(run.plan.problem, frame.problem):
            return run
        return replace(run, style=replace(run.style, hidden=True))

    if not frame.experiment.models_differ:
        return frame
    return replace(frame, runs=tuple(map(shown, frame.runs)))


def frame_of(run: RunFrame, frame: Frame) -> Frame:
    """The frame as it would be with only the runs on this one's problem on view."""
    problem = run.plan.problem
    if problem is not frame.problem:
        request = replace(frame.request, view=replace(frame.view, selected=run.index))
        frame = replace(frame, request=request, problem=problem, ranges=None, nearby=None)
    return _showing(operator.is_, frame)
