"""What the cursor counts: steps, or rows seen, so that batch sizes can be compared fairly."""

from dataclasses import dataclass

from linreg_gui.optimize.batches import Batching


@dataclass(frozen=True)
class Clock:
    """One tick is a step of every run or, by epochs, of the run with the smallest batches."""

    finest: Batching | None = None
    """That run's batching; None when steps are counted."""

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
