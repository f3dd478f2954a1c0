"""What the cursor counts: steps, or rows seen, so that batch sizes can be compared fairly."""

from collections.abc import Iterable
from dataclasses import dataclass

from linreg_gui.basics.notation import number
from linreg_gui.experiment.view import View
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run

MAX_TICK = int(View.declared()["step"].high)


@dataclass(frozen=True)
class Clock:
    """One tick is a step of every run or, by epochs, of the run with the smallest batches."""

    finest: Batching | None = None
    """That run's batching; None when steps are counted."""

    @classmethod
    def of(cls, runs: Iterable[Run], view: View, rows: int) -> "Clock":
        sizes = [run.batch_size or rows for run in runs]
        return cls(Batching(rows, min(sizes)) if sizes and view.step_scale == "epochs" else None)

    @property
    def rows_per_tick(self) -> int | None:
        return self.finest.size if self.finest else None

    @property
    def unit(self) -> str:
        return "epoch" if self.finest else "step"

    def reading(self, tick: int) -> str:
        """The tick as a number of `unit`s."""
        if not self.finest:
            return f"{tick:,}"
        epochs = float(self.finest.epochs_at(tick))
        return number(epochs, 5) if epochs < 1000 else f"{epochs:,.1f}".removesuffix(".0")

    def tick_at(self, reading: float) -> int:
        """The tick nearest to a number of `unit`s."""
        return min(round(reading * (self.finest.steps_per_epoch if self.finest else 1)), MAX_TICK)

    def tick_like(self, tick: int, other: "Clock", batching: Batching) -> int:
        """Another clock's tick on this one: the same epoch, or else the same step of one run."""
        if self.finest and other.finest:
            batching = self.finest
        return min(self.tick_of(other.step_at(tick, batching), batching), MAX_TICK)

    def step_at(self, tick: int, batching: Batching) -> int:
        """How many steps a run has finished by this tick."""
        if self.finest is None:
            return tick
        epochs, batches = divmod(tick, self.finest.steps_per_epoch)
        return epochs * batching.steps_per_epoch + batches * self.finest.size // batching.size

    def tick_of(self, step: int, batching: Batching) -> int:
        """The first tick by which a run has finished this step."""
        if self.finest is None:
            return step
        epochs, batches = divmod(step, batching.steps_per_epoch)
        rows = batches * batching.size
        return epochs * self.finest.steps_per_epoch + -(-rows // self.finest.size)
