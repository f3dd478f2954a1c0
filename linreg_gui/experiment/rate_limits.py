"""What the α slider may say of a run: only such limits as hold for its loss and its method."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from linreg_gui.basics.notation import number
from linreg_gui.experiment.frame import Frame
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.theory import full_batch_limit, guaranteed_rate
from linreg_gui.quadratic.stability import RateRanges

Tone = Literal["good", "caution", "bad", "plain"]


class Zone(NamedTuple):
    low: float
    high: float
    word: str
    tone: Tone


class RateMark(NamedTuple):
    rate: float
    text: str
    tone: Tone


@dataclass(frozen=True)
class RateLimits:
    """Zones and marks are in order of rate."""

    description: str = "Theory gives limits only for full-batch descent at a constant rate"
    zones: tuple[Zone, ...] = ()
    marks: tuple[RateMark, ...] = ()
    caption: str = ""
    """What holds at every rate."""
    summary: str = ""
    """The marks as one phrase, for a slider that cannot place them."""


def slider_scale(frame: Frame, plan: Plan) -> tuple[float, RateLimits]:
    """About where rates become too large, and what the slider may say of them."""
    boundary = too_large_a_rate(plan)
    if frame.view.hide_answers and 0 < boundary < 1e300:
        # Otherwise the limit would always be at the same place along the slider.
        boundary = 10.0 ** round(math.log10(boundary))
    hidden = RateLimits("The limits of α are hidden")
    return boundary, hidden if frame.hides else rate_limits(plan, frame.ranges)


def rate_limits(plan: Plan, ranges: RateRanges | None) -> RateLimits:
    """An automatic α may decay, but one that is set on the slider does not."""
    problem, run, method = plan.problem, plan.run, plan.run.optimizer
    if ranges:
        return _exact(ranges)
    if plan.asked.decays:
        return RateLimits()
    if not problem.objective.loss.smooth:
        if method.adaptive and not run.forgetting:
            return RateLimits(f"{method.label}'s steps shrink by themselves, whatever α is")
        return RateLimits(
            "The absolute loss is as steep beside its minimum as anywhere, so a run hops about "
            "it unless α decays. A smaller α makes smaller hops.",
            caption="a constant α never settles",
        )
    limit = full_batch_limit(problem, run)
    if method.natural_rate:
        return _exact(RateRanges(method.natural_rate, method.natural_rate, limit))
    if plan.batching.stochastic or problem.objective.loss.quadratic:
        return RateLimits()
    return _bounded(guaranteed_rate(problem, run), limit)


def too_large_a_rate(plan: Plan) -> float:
    """About where rates become too large, which places the slider's scale."""
    limit = full_batch_limit(plan.problem, plan.run)
    if plan.problem.objective.loss.quadratic and limit < math.inf:
        return limit
    # Few rows may lie within δ, and then the limit is far above any rate of use.
    usual = plan.automatic.rate
    return min(limit, 100 * usual) if limit < math.inf else 10 * usual


def _exact(ranges: RateRanges) -> RateLimits:
    smooth, fastest, limit = (number(r, 3) for r in (ranges.smooth, ranges.fastest, ranges.limit))
    best, then = ("fastest just under the", "") if fastest == limit else (f"fastest {fastest}", ",")
    return RateLimits(
        f"Smooth up to {smooth}, oscillating up to {limit}, divergent beyond. "
        f"Fastest at {fastest}.",
        (
            Zone(0, ranges.smooth, "smooth", "good"),
            Zone(ranges.smooth, ranges.limit, "oscillates", "caution"),
            Zone(ranges.limit, math.inf, "diverges", "bad"),
        ),
        (RateMark(ranges.fastest, best, "plain"), RateMark(ranges.limit, f"limit {limit}", "bad")),
        summary=f"{best}{then} limit {limit}",
    )


def _bounded(sure: float | None, limit: float) -> RateLimits:
    """Huber's slope is bounded, so too large a rate hops about for ever instead of diverging."""
    sentences, zones, marks = [], [], []
    if sure:
        sentences.append(f"A constant α below {number(sure, 3)} converges from any start.")
        zones.append(Zone(0, sure, "converges", "good"))
        marks.append(RateMark(sure, f"sure to {number(sure, 3)}", "plain"))
    if limit < math.inf:
        sentences.append(f"A constant α above {number(limit, 3)} cannot settle at the minimum.")
        zones.append(Zone(limit, math.inf, "cannot settle", "caution"))
        marks.append(RateMark(limit, f"limit {number(limit, 3)}", "caution"))
    if not zones:
        return RateLimits()
    summary = ", ".join(mark.text for mark in marks)
    return RateLimits(" ".join(sentences), tuple(zones), tuple(marks), summary=summary)
