"""The document: a table, a model and runs. An edit makes a new one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_gui.core.declaration import Settings, setting
from linreg_gui.core.errors import InputError
from linreg_gui.core.notation import NOTATIONS
from linreg_gui.core.settings import Model, Run
from linreg_gui.core.table import Table

MAX_RUNS = 12

# A start belongs to one meaning of θ.
_CHANGES_THETA = ("target", "features", "scale", "degree", "powers", "intercept")


@dataclass(frozen=True)
class Experiment(Settings):
    table: Table
    model: Model = field(default_factory=Model)
    runs: tuple[Run, ...] = (Run(),)
    notation: str = setting(
        str, "Notation", "the parameters' symbols", default="theta", choices=NOTATIONS
    )
    note: str = setting(str, "Note", "text shown beside the plots", default="")

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.runs) > MAX_RUNS:
            raise InputError(f"At most {MAX_RUNS} runs can be compared; remove some.")

    def with_model(self, **changes: Any) -> "Experiment":
        model = replace(self.model, **changes)
        moved = any(getattr(model, name) != getattr(self.model, name) for name in _CHANGES_THETA)
        edited = replace(self, model=model)
        return edited.with_run(None, start=None) if moved else edited

    def with_note(self, note: str) -> "Experiment":
        return replace(self, note=note)

    def with_run(self, index: int | None, **changes: Any) -> "Experiment":
        """Change one run, or with None all of them."""
        runs = (replace(r, **changes) if index in (i, None) else r for i, r in enumerate(self.runs))
        return replace(self, runs=tuple(runs))

    def with_runs(self, runs: Iterable[Run]) -> "Experiment":
        """Replace every run, colouring the new ones in order."""
        return replace(self, runs=()).adding(runs)

    def adding(self, runs: Iterable[Run]) -> "Experiment":
        """Append runs, each in the first colour that is free."""
        every = list(self.runs)
        for run in runs:
            colour = min(set(range(len(every) + 1)) - {other.colour for other in every})
            every.append(replace(run, colour=colour))
        return replace(self, runs=tuple(every))

    def without_run(self, index: int) -> "Experiment":
        return replace(self, runs=self.runs[:index] + self.runs[index + 1 :])
