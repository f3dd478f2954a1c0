"""The stops of a page's slider: experiments that differ from the scene's in one setting."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from linreg_gui.basics.declaration import Settings
from linreg_gui.basics.notation import number
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.experiment.rate_limits import Zone, rate_limits, too_large_a_rate
from linreg_gui.files.web.detail import FEWEST_STOPS
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run

_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_LOWEST, _HIGHEST = 1 / 500, 3
"""The ends of the α slider, as multiples of the rate that is too large."""
_START_PLACES, _STRIDES_TO_MINIMUM = 10, 7
"""A start's handle has so many places, and is past the minimum after at most so many strides."""
_MOST_PARAMETERS = 200
"""Of all the runs together. With more, the slider has fewer stops."""
_MOST_PREDICTED_VALUES, _MOST_STEPS = 400_000, 5000
"""One stop's run has so many steps × parameters if theory predicts it, or else so many steps."""
_FEWEST_STEPS = 100
"""A run that can afford no more gets no slider."""
_MOST_CELLS = 20_000_000
"""The values that one stop's run may read, where each step reads its rows."""
_SETTINGS_OF = {
    "scaling": ("scale",),
    "loss": ("loss",),
    "decay": ("half_life", "decay"),
    "method": ("method",),
    "momentum": ("momentum",),
    "ridge": ("l2",),
    "lasso": ("l1",),
    "degree": ("degree",),
    "batches": ("batch_size",),
}
"""For each of a goal's freedoms that a slider can offer, besides α and the start."""
_PENALTIES = (0, *(float(f"{digit}e{power}") for power in range(-4, 2) for digit in (1, 2, 3, 5)))
_VALUES: dict[str, tuple[float, ...]] = {
    "momentum": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99),
    "half_life": tuple(digit * 10**power for power in range(4) for digit in (1, 2, 5)),
    "l2": _PENALTIES,
    "l1": _PENALTIES,
    "degree": tuple(range(1, 13)),
    "batch_size": tuple(2**power for power in range(9)),
}


class Stop(NamedTuple):
    experiment: Experiment
    zone: Zone | None = None


@dataclass(frozen=True)
class Slider:
    scales: list[tuple[str, list[str]]]
    """Each handle's label, and what it reads at each of its places."""
    stops: list[Stop]
    """One for each place or, row by row, each pair of places. One is the scene's own experiment."""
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
    parameters = sum(each.plan.problem.size for each in frame.runs)
    count = max(min(count, count * _MOST_PARAMETERS // parameters), FEWEST_STOPS)
    power = round(math.log10(boundary))
    ladder = [float(f"{digit}e{p}") for p in range(power - 4, power + 2) for digit in _ROUND]
    ladder = [rate for rate in ladder if _LOWEST <= rate / boundary <= _HIGHEST]
    # The fastest rate, and one on each side of the limit, are always among the stops.
    telling = [ranges.fastest, 0.9 * ranges.limit, 1.03 * ranges.limit] if ranges else []
    spread = np.linspace(0, len(ladder) - 1, count - len(telling)).round().astype(int)
    rates = {*(ladder[place] for place in spread), *(float(f"{r:.3g}") for r in telling)}

    def stop(rate: float, experiment: Experiment) -> Stop:
        zone = next((zone for zone in limits.zones if zone.low < rate <= zone.high), None)
        return Stop(experiment, zone)

    shortened = _shortened(frame.experiment, run)
    stops = {rate: stop(rate, shortened.with_run(run.index, alpha=rate)) for rate in rates}
    stops[plan.alpha] = stop(plan.alpha, frame.experiment)
    decaying = plan.alpha if plan.automatic.decays_unasked else None
    texts = [number(rate, 6) + " (decaying)" * (rate == decaying) for rate in sorted(stops)]
    scale = Run.declared()["alpha"].label, texts
    return Slider(
        [scale], [stops[rate] for rate in sorted(stops)], limits.summary or limits.caption
    )


def goal_sliders(frame: Frame, goal: Goal, count: int) -> Iterator[Slider]:
    """Those with which a goal may be met, the likeliest first. A run's length is always free."""
    run = _movable(frame)
    for name in (name for freedom in goal.free for name in _SETTINGS_OF.get(freedom, ())):
        if run or (name in Model.declared() and not frame.runs):
            yield _setting_slider(frame, run, name)
    if not run:
        return
    if "alpha" in goal.free and (rates := rate_slider(frame, count)):
        yield rates
    by_hand = "start" in goal.free and goal.measure and goal.measure.step == 0
    if by_hand and frame.problem.size <= 2:
        yield _start_slider(frame, run)
    yield _length_slider(frame, run)


def _setting_slider(frame: Frame, run: RunFrame | None, name: str) -> Slider:
    """With no run, only a setting of the model can be offered."""
    index = run.index if run else 0
    shortened = _shortened(frame.experiment, run) if run else frame.experiment
    of_model = name in Model.declared()
    settings: Settings = run.plan.run if run and not of_model else frame.problem.model
    setting, own = settings.declared()[name], getattr(settings, name)
    values: list[Any] = list(setting.choices or sorted({*_VALUES[name], own} - {None}))
    if own not in values:
        values.append(own)

    def changed(value: Any) -> Experiment:
        if name == "method":
            return shortened.with_method(index, value)
        return (shortened.with_model if of_model else shortened.with_run)(index, **{name: value})

    texts = [setting.choices[value] if setting.choices else number(value) for value in values]
    stops = [Stop(frame.experiment if value == own else changed(value)) for value in values]
    return Slider([(setting.label, texts)], stops)


def _start_slider(frame: Frame, run: RunFrame) -> Slider:
    """A handle for each parameter, in round strides from the start to beyond the minimum."""
    scales = []
    for start, best in zip(run.plan.start.tolist(), frame.problem.optimum.tolist(), strict=True):
        least = abs(best - start) / _STRIDES_TO_MINIMUM or 1.0
        power = 10.0 ** math.floor(math.log10(least))
        stride = next(digit * power for digit in (*_ROUND, 10) if digit * power >= least)
        stride = math.copysign(stride, best - start)
        scales.append(sorted(start + stride * count for count in range(_START_PLACES)))
    still, own = frame.experiment.with_run(run.index, steps=0, stop=None), (*run.plan.start,)
    stops = [
        Stop(frame.experiment if start == own else still.with_run(run.index, start=start))
        for start in product(*scales)
    ]
    named = zip(frame.problem.symbols(frame.experiment.notation), scales, strict=True)
    return Slider([(name, [number(v, 6) for v in values]) for name, values in named], stops)


def _length_slider(frame: Frame, run: RunFrame) -> Slider:
    own, experiment = run.now.step, frame.experiment
    longer = [own * times for times in (2, 5, 10, 20, 50) if 0 < own * times <= _longest(run.plan)]
    stops = [Stop(experiment.with_run(run.index, steps=steps, stop=None)) for steps in longer]
    scale = Run.declared()["steps"].label, [f"{steps:,}" for steps in (own, *longer)]
    return Slider([scale], [Stop(experiment), *stops])


def _movable(frame: Frame) -> RunFrame | None:
    """The selected run, if a slider can change it."""
    run = frame.selected
    usable = run and not (run.run.log or run.style.hidden) and _longest(run.plan) >= _FEWEST_STEPS
    return run if usable else None


def _longest(plan: Plan) -> int:
    """The most steps that one stop can afford."""
    problem = plan.problem
    if plan.predictable:
        return max(_MOST_PREDICTED_VALUES // problem.size, _MOST_STEPS)
    if problem.objective.loss.quadratic and not plan.batching.stochastic:
        return _MOST_STEPS
    return min(_MOST_STEPS, _MOST_CELLS // (plan.batching.size * problem.size))


def _shortened(experiment: Experiment, run: RunFrame) -> Experiment:
    """Thirty runs must not take thirty times as long as one that is slow."""
    most = _longest(run.plan)
    if run.run.has_length and run.plan.last_step <= most:
        return experiment
    return experiment.with_run(run.index, steps=most, stop=run.run.stopping_rule)
