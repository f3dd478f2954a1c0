"""The stops of a page's slider: experiments that differ from the scene's in one setting."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.notation import number
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.experiment.rate_limits import Zone, rate_limits, too_large_a_rate
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run

_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_LOWEST, _HIGHEST = 1 / 500, 3
"""Of the rate that is too large."""
_LONGEST, _LONGEST_STEPPED, _SHORTEST = 1_000_000, 5000, 100
_MOST_CELLS = 20_000_000
"""That one stop's run may pass over, where each step reads its rows."""
_SETTING_OF = {
    "scaling": "scale",
    "loss": "loss",
    "decay": "decay",
    "method": "method",
    "momentum": "momentum",
    "ridge": "l2",
    "lasso": "l1",
    "degree": "degree",
    "batches": "batch_size",
}
"""For each of a goal's freedoms that a slider can offer, besides α."""
_PENALTIES = (0, *(digit * 10.0**power for power in range(-4, 3) for digit in (1, 2, 5)))
_VALUES: dict[str, tuple[float, ...]] = {
    "momentum": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99),
    "l2": _PENALTIES,
    "l1": _PENALTIES,
    "degree": tuple(range(1, 13)),
    "batch_size": tuple(2**power for power in range(9)),
}


class Stop(NamedTuple):
    text: str
    experiment: Experiment
    zone: Zone | None = None


@dataclass(frozen=True)
class Slider:
    label: str
    stops: list[Stop]
    """In order. One of them is the scene's own experiment."""
    remark: str = ""


def rate_slider(frame: Frame, count: int) -> Slider | None:
    """None if the selected run has no α to set, or if other rates would take too long."""
    run = _movable(frame)
    if not (run and count and run.run.optimizer.takes_rate):
        return None
    plan, ranges = run.plan, frame.ranges
    limits, boundary = rate_limits(plan, ranges), too_large_a_rate(plan)
    if not 1e-290 < boundary < 1e290:
        return None
    power = round(np.log10(boundary))
    ladder = [float(f"{digit}e{p}") for p in range(power - 4, power + 2) for digit in _ROUND]
    ladder = [rate for rate in ladder if _LOWEST <= rate / boundary <= _HIGHEST]
    telling = [ranges.fastest, 0.9 * ranges.limit, 1.03 * ranges.limit] if ranges else []
    spread = np.linspace(0, len(ladder) - 1, count - len(telling)).round().astype(int)
    rates = {*(ladder[place] for place in spread), *(float(f"{r:.3g}") for r in telling)}

    def stop(rate: float, experiment: Experiment) -> Stop:
        zone = next((zone for zone in limits.zones if zone.low < rate <= zone.high), None)
        return Stop(number(rate, 6), experiment, zone)

    shortened = _shortened(frame.experiment, run)
    stops = {rate: stop(rate, shortened.with_run(run.index, alpha=rate)) for rate in rates}
    stops[plan.alpha] = stop(plan.alpha, frame.experiment)
    remark = ", ".join(mark.text for mark in limits.marks).replace("the, ", "the ")
    label = Run.declared()["alpha"].label
    return Slider(label, [stops[rate] for rate in sorted(stops)], remark or limits.caption)


def other_slider(frame: Frame, freedoms: Iterable[str]) -> Slider | None:
    """For the first of a goal's freedoms that has one."""
    name = next((_SETTING_OF[each] for each in freedoms if each in _SETTING_OF), None)
    if not (name and (run := _movable(frame))):
        return None
    of_model, shortened = name in Model.declared(), _shortened(frame.experiment, run)
    setting = (Model if of_model else Run).declared()[name]
    own = getattr(run.plan.problem.model if of_model else run.plan.run, name)
    values = list(setting.choices or sorted({*_VALUES[name], own} - {None}))

    def stop(value: str | float | None) -> Stop:
        text = setting.choices.get(str(value), "") or number(value)  # type: ignore[arg-type]
        if value == own:
            return Stop("all rows" if value is None else text, frame.experiment)
        if name == "method":
            return Stop(text, shortened.with_method(run.index, str(value)))
        change = shortened.with_model if of_model else shortened.with_run
        return Stop(text, change(run.index, **{name: value}))

    return Slider(setting.label, [stop(value) for value in dict.fromkeys([*values, own])])


def _movable(frame: Frame) -> RunFrame | None:
    run = frame.selected
    usable = run and not (run.run.log or run.style.hidden) and _longest(run.plan) >= _SHORTEST
    return run if usable else None


def _longest(plan: Plan) -> int:
    problem = plan.problem
    if plan.predictable:
        return _LONGEST if problem.size <= 20 else _LONGEST_STEPPED
    if problem.objective.loss.quadratic and not plan.batching.stochastic:
        return _LONGEST_STEPPED
    return min(_LONGEST_STEPPED, _MOST_CELLS // (plan.batching.size * problem.size))


def _shortened(experiment: Experiment, run: RunFrame) -> Experiment:
    """Thirty runs must not take thirty times as long as one that is slow."""
    most = _longest(run.plan)
    if run.run.has_length and run.plan.last_step <= most:
        return experiment
    return experiment.with_run(run.index, steps=most, stop=run.run.stopping_rule)
