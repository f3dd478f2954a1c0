"""The document: a table, a model and runs. An edit makes a new one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import NOTATIONS
from linreg_gui.data.table import Table
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.settings import Model
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import Run

MAX_RUNS = 12

# A start belongs to one meaning of θ.
_CHANGES_THETA = ("target", "features", "scale", "degree", "powers", "intercept")
_AUTOMATIC_RATE: dict[str, Any] = {"alpha": None, "branches": (), "decay": None, "half_life": None}


@dataclass(frozen=True)
class RunStyle:
    """How a run is drawn, which has no effect on its numbers."""

    colour: int
    """Its place in the palette."""
    hidden: bool = False


@dataclass(frozen=True)
class Experiment(Settings):
    table: Table
    model: Model = field(default_factory=Model)
    runs: tuple[Run, ...] = (Run(),)
    styles: tuple[RunStyle, ...] = ()
    """One for each run. A run that is given none gets the first colour that is free."""
    notation: str = setting(
        str, "Notation", "the parameters' symbols", default="theta", choices=NOTATIONS
    )
    note: str = setting(str, "Note", "text shown beside the plots", default="")
    folds: int | None = setting(
        int,
        "Folds",
        "cross-validate the exact solution on this many folds of the training rows",
        default=None,
        low=2,
        high=10_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.runs) > MAX_RUNS:
            raise InputError(f"At most {MAX_RUNS} runs can be compared; remove some.")
        styles = list(self.styles[: len(self.runs)])
        while len(styles) < len(self.runs):
            styles.append(RunStyle(min(set(range(MAX_RUNS)) - {each.colour for each in styles})))
        object.__setattr__(self, "styles", tuple(styles))

    def with_model(self, **changes: Any) -> "Experiment":
        """A cost convention goes with the squared loss, and is left behind with it."""
        if (loss := LOSSES.get(changes.get("loss", ""))) and not loss.quadratic:
            changes = {"cost": Model.cost} | changes
        model = replace(self.model, **changes)
        moved = any(getattr(model, name) != getattr(self.model, name) for name in _CHANGES_THETA)
        edited = replace(self, model=model)
        return edited.with_run(None, start=None) if moved else edited

    def with_note(self, note: str) -> "Experiment":
        return replace(self, note=note)

    def with_run(self, index: int | None, **changes: Any) -> "Experiment":
        """Change one run, or with None all of them. Steps and epochs replace each other."""
        if "steps" in changes or "epochs" in changes:
            changes = {"steps": None, "epochs": None} | changes
        runs = (replace(r, **changes) if index in (i, None) else r for i, r in enumerate(self.runs))
        return replace(self, runs=tuple(runs))

    def with_method(self, index: int, method: str) -> "Experiment":
        """A rule that sizes its own steps means something else by α, so no rate is carried over."""
        old, new = self.runs[index].optimizer, METHODS[method]
        afresh = old is not new and (old.natural_rate or new.natural_rate)
        return self.with_run(index, method=method, **(_AUTOMATIC_RATE if afresh else {}))

    def with_runs(self, runs: Iterable[Run]) -> "Experiment":
        """Replace every run, colouring the new ones in order."""
        return replace(self, runs=tuple(runs), styles=())

    def adding(self, runs: Iterable[Run]) -> "Experiment":
        return replace(self, runs=(*self.runs, *runs))

    def keeping(self, indices: Iterable[int]) -> "Experiment":
        """Keep these runs, in this order, each with its style."""
        kept = list(indices)
        runs, styles = (self.runs[i] for i in kept), (self.styles[i] for i in kept)
        return replace(self, runs=tuple(runs), styles=tuple(styles))

    def without_run(self, index: int) -> "Experiment":
        return self.keeping(i for i in range(len(self.runs)) if i != index)

    def with_hidden(self, index: int, hidden: bool) -> "Experiment":
        styles = list(self.styles)
        styles[index] = replace(styles[index], hidden=hidden)
        return replace(self, styles=tuple(styles))
