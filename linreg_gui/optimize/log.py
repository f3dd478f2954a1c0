"""The θ that a descent passed through, as somebody else recorded them."""

from dataclasses import dataclass

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.wording import Wording
from linreg_gui.data.table import Table
from linreg_gui.model.settings import Model

UNCHECKED = Wording("This log was not checked.", ())


@dataclass(frozen=True, eq=False)
class Log:
    steps: Indices
    """Rising from 0, perhaps with gaps."""
    thetas: Floats
    """(steps, n), all finite."""
    wording: Wording = UNCHECKED
    wrong_step: int | None = None
    """The first that a right descent would not have taken."""
    diverges: bool = False
    """Whether it is known to, even if it ends before its cost has blown up."""
    checked_on: tuple[Table, Model] | None = None

    def holds_for(self, table: Table, model: Model) -> bool:
        """On other rows or under another model, neither θ nor the finding means the same."""
        return self.checked_on in (None, (table, model))

    def row_at(self, step: int) -> int:
        """The last row that is no later than a step."""
        return int(self.steps.searchsorted(step, "right")) - 1

    def step_from(self, step: int, count: int) -> int:
        """The step that is so many rows on, or back. Past the log's end, steps count singly."""
        row = self.row_at(step) + count + (count < 0 and step not in self.steps)
        if step > self.steps[-1] or row >= len(self.steps):
            return step + count
        return int(self.steps[max(0, row)])
