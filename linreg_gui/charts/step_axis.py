"""The bottom axis of a plot against the step, with the epochs along the top where they fit."""

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.experiment.clock import Clock
from linreg_gui.experiment.frame import Frame
from linreg_gui.optimize.batches import Batching


class StepAxis:
    """A time is in the clock's unit, steps or epochs. A position is the plot's x coordinate."""

    def __init__(self) -> None:
        self.clock = Clock()
        self.logarithmic = False
        self.end = 1.0
        """The last time that is shown."""

    def time(self, steps: Indices | int, batching: Batching | None) -> Floats:
        """Of a run's steps. By epochs, each run stands at the rows that it has seen."""
        if batching and self.clock.finest:
            return batching.epochs_at(steps)
        return np.asarray(steps, float)

    def time_at(self, tick: Indices | int) -> Floats:
        return self.time(tick, self.clock.finest)

    def reaches(self, tick: int) -> bool:
        return float(self.time_at(tick)) <= self.end

    def position(self, time: Floats | float) -> Floats:
        return np.log10(1.0 + np.asarray(time)) if self.logarithmic else np.asarray(time, float)

    def tick_at(self, position: float) -> int:
        """The nearest that is on the axis."""
        position = float(np.clip(position, 0, self.position(self.end)))
        return self.clock.tick_at(10**position - 1 if self.logarithmic else position)

    def sides(self, frame: Frame) -> dict[Side, Axis]:
        clock, step, logarithmic = self.clock, frame.step, self.logarithmic
        name = clock.unit + ", logarithmic" * logarithmic
        remark = f"at {clock.unit} {clock.reading(step)}"
        if shared := _shared_batching(frame):
            remark += f", epoch {number(float(shared.epochs_at(step)), 3)}"
        if not self.reaches(step):
            remark = f"{clock.unit} {clock.reading(step)} is further right →"
        scale = ticks.linear if clock.finest and not logarithmic else ticks.Steps(logarithmic)
        sides: dict[Side, Axis] = {"bottom": Axis(name, scale, remark=remark)}
        if shared:
            sides["top"] = Axis(scale=ticks.Steps(logarithmic, shared.steps_per_epoch))
        return sides


def _shared_batching(frame: Frame) -> Batching | None:
    """A second axis can count epochs only if they are equally long for every run."""
    batchings = {run.plan.batching.size: run.plan.batching for run in frame.visible}
    if len(batchings) != 1 or frame.clock.finest or frame.view.side_by_side:
        return None
    (batching,) = batchings.values()
    return batching if batching.stochastic else None
