"""The document: a table, a model and runs, which may vary it. An edit makes a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import NOTATIONS
from linreg_gui.data.table import Table
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.settings import Model
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import AUTOMATIC_RATE, Run

if TYPE_CHECKING:
    from linreg_gui.experiment.lesson.pages import Lesson

MAX_RUNS = 12

OWN_SETTINGS = ("features", "degree", "powers", "loss", "delta", "cost", "l2", "l1")
"""Those of the model that a run may have to itself. The rest keep a comparison fair."""

_CHANGES_THETA = ("target", "features", "scale", "degree", "powers", "intercept")
"""A change in any of these gives θ another meaning, so a start is not kept."""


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
    """The first run's. Each run's `own_model` holds just the settings in which some differ."""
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
    lesson: "Lesson | None" = None
    """The one that is being worked through, with its answers. It changes no number."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.runs) > MAX_RUNS:
            raise InputError(f"At most {MAX_RUNS} runs can be compared; remove some.")
        styles = list(self.styles[: len(self.runs)])
        while len(styles) < len(self.runs):
            styles.append(RunStyle(min(set(range(MAX_RUNS)) - {each.colour for each in styles})))
        kept = [i for i, run in enumerate(self.runs) if self._can_show(run)]
        object.__setattr__(self, "runs", tuple(self.runs[i] for i in kept))
        object.__setattr__(self, "styles", tuple(styles[i] for i in kept))
        if self.models_differ:
            self._separate_models()

    def _can_show(self, run: Run) -> bool:
        return run.log is None or run.log.holds_for(self.table, self.model_of(run))

    @property
    def has_log(self) -> bool:
        return any(run.log for run in self.runs)

    def _separate_models(self) -> None:
        """Write the models in one way, so that equal experiments compare equal."""
        if strange := {name for run in self.runs for name, _ in run.own_model} - {*OWN_SETTINGS}:
            raise InputError(f"A run cannot have its own {min(strange)}; set it in the model.")
        models = [self.model_of(run) for run in self.runs]
        names = [name for name in OWN_SETTINGS if len({getattr(m, name) for m in models}) > 1]
        object.__setattr__(self, "runs", _holding(names, self.runs, models))
        object.__setattr__(self, "model", models[0])

    @property
    def models_differ(self) -> bool:
        return any(run.own_model for run in self.runs)

    def model_of(self, run: Run) -> Model:
        return replace(self.model, **dict(run.own_model)) if run.own_model else self.model

    @cached_property
    def models(self) -> tuple[Model, ...]:
        """One for each run, or the model alone if there are no runs."""
        return tuple(map(self.model_of, self.runs)) or (self.model,)

    def with_model(self, index: int | None = None, /, **changes: Any) -> "Experiment":
        """Change every run's model or, as far as `OWN_SETTINGS` allow, one run's."""
        # A cost convention goes with the squared loss, and is left behind with it.
        if (loss := LOSSES.get(changes.get("loss", ""))) and not loss.quadratic:
            changes = {"cost": Model.cost} | changes
        shared = {name: value for name, value in changes.items() if name not in OWN_SETTINGS}
        models = [
            replace(model, **(changes if index in (i, None) else shared))
            for i, model in enumerate(self.models)
        ]
        runs = (
            run if _same_theta(old, new) else replace(run, start=None)
            for run, old, new in zip(self.runs, self.models, models, strict=False)
        )
        return replace(self, runs=tuple(runs)).with_models(models)

    def with_models(self, models: Sequence[Model]) -> "Experiment":
        """Replace `models`, and leave the starts alone."""
        return replace(self, model=models[0], runs=_holding(OWN_SETTINGS, self.runs, models))

    def with_one_model(self, index: int) -> "Experiment":
        """Give every run the model of this one."""
        return self.with_model(**dict(self.runs[index].own_model))

    def with_start(self, index: int, start: tuple[float, ...] | None) -> "Experiment":
        """Give a start to one run, and to every other in whose model θ means the same."""
        alike = (
            _same_theta(model, self.models[index]) and not run.log
            for model, run in zip(self.models, self.runs, strict=False)
        )
        pairs = zip(self.runs, alike, strict=False)
        return replace(self, runs=tuple(replace(r, start=start) if a else r for r, a in pairs))

    def with_note(self, note: str) -> "Experiment":
        return replace(self, note=note)

    def with_run(self, index: int | None, **changes: Any) -> "Experiment":
        """Change one run, or with None all; never a log. Steps and epochs replace each other."""
        if "steps" in changes or "epochs" in changes:
            changes = {"steps": None, "epochs": None} | changes
        runs = (
            replace(r, **changes) if index in (i, None) and not r.log else r
            for i, r in enumerate(self.runs)
        )
        return replace(self, runs=tuple(runs))

    def with_method(self, index: int, method: str) -> "Experiment":
        """A rule that sizes its own steps means something else by α, so no rate is carried over."""
        old, new = self.runs[index].optimizer, METHODS[method]
        afresh = old is not new and (old.natural_rate or new.natural_rate)
        return self.with_run(index, method=method, **(AUTOMATIC_RATE if afresh else {}))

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


def _same_theta(one: Model, other: Model) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in _CHANGES_THETA)


def _holding(names: Sequence[str], runs: Sequence[Run], models: Sequence[Model]) -> tuple[Run, ...]:
    """The runs, each with its model's values of these settings as its own."""
    return tuple(
        replace(run, own_model=tuple((name, getattr(model, name)) for name in names))
        for run, model in zip(runs, models, strict=False)
    )
