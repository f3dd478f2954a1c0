"""Hide the answers: cut a frame at the cursor, so that whatever draws it cannot tell the end."""

from dataclasses import replace
from functools import lru_cache

from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.trace import Trace

_PLAINLY_DIVERGED = 4
"""Times the first cost. Theory knows sooner, but that is a forecast."""


def as_shown(frame: Frame) -> Frame:
    """The frame itself, unless its view hides the answers and some run has yet to get there."""
    if not frame.view.hide_answers:
        return frame
    every = [*frame.runs, *filter(None, [frame.rescaled])]
    # What is wrong with a log is nothing that its run could get to.
    runs = tuple(replace(run, verdict=None) if run.run.log else run for run in frame.runs)
    if every and all(map(_has_got_there, every)):
        return replace(frame, runs=runs, uncut=frame)
    going = [run for run in every if not run.now.ending]
    open_ended = any(run.run.stopping_rule != "steps" and not run.run.log for run in going)
    clock, nearby = frame.clock, frame.nearby
    if open_ended:
        last_step = _round_number_after(frame.step, clock.tick_at(1))
    else:
        ends = (clock.tick_of(run.plan.last_step, run.plan.batching) for run in going)
        last_step = max(ends, default=frame.step)
    return replace(
        frame,
        runs=tuple(map(_cut, runs)),
        rescaled=frame.rescaled and _cut(frame.rescaled),
        last_step=min(last_step, MAX_TICK),
        ranges=None,
        nearby=_until(nearby, frame.selected.now.step) if nearby and frame.selected else None,
        hides=True,
        open_ended=open_ended,
        uncut=frame,
    )


def _has_got_there(run: RunFrame) -> bool:
    now = run.now
    exploded = now.status == "diverged" and not now.cost < _PLAINLY_DIVERGED * run.plan.first_cost
    return now.step > 0 and (now.ending is not None or exploded)


def _cut(run: RunFrame) -> RunFrame:
    now = run.now
    trace = _until(run.trace, now.step)
    if _has_got_there(run):
        return replace(run, trace=trace)
    now = replace(now, departure=None)
    if now.status == "diverged":
        now = replace(now, status="unfinished", fit=run.plan.problem.fit(now.theta))
    return replace(run, trace=trace, now=now, final=None, verdict=None, remedy=None, cut=True)


def _until(trace: Trace, step: int) -> Trace:
    return _first(trace, int(trace.steps.searchsorted(step, side="right")))


# An unchanged trace is then the same object, whose drawing is kept.
@lru_cache(maxsize=32)
def _first(trace: Trace, count: int) -> Trace:
    return Trace(*(samples[:count] for samples in vars(trace).values()))


def _round_number_after(tick: int, unit: int) -> int:
    """20, 100, 1,000 … units: so far apart that an axis which ends there seldom moves."""
    ends = (unit * count for count in (20, *(10**power for power in range(2, 19))))
    return next(end for end in ends if end > tick)
