"""What a student may change to meet a goal, and what they have changed besides."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from linreg_gui.data.equality import same_rows
from linreg_gui.experiment.lesson.measuring import Subject
from linreg_gui.optimize.settings import Run


@dataclass(frozen=True)
class Freedom:
    label: str
    settings: tuple[str, ...]


FREEDOMS = {
    "alpha": Freedom("α", ("alpha", "branches")),
    "automatic": Freedom("α to automatic", ("automatic",)),
    "start": Freedom("the start", ("start",)),
    "method": Freedom("the method", ("method",)),
    "momentum": Freedom("β and its like", ("momentum", "rho", "beta1", "beta2", "epsilon")),
    "batches": Freedom("the batches", ("batch_size", "seed")),
    "decay": Freedom("the decay", ("decay", "half_life")),
    "scaling": Freedom("the scaling", ("scale",)),
    "features": Freedom("the features", ("features", "intercept")),
    "degree": Freedom("the degree", ("degree", "powers")),
    "ridge": Freedom("ridge", ("l2",)),
    "lasso": Freedom("the lasso", ("l1",)),
    "loss": Freedom("the loss", ("loss", "delta", "cost")),
    "holdout": Freedom("the hold-out", ("holdout", "holdout_seed")),
    "data": Freedom("the data", ("table", "target")),
}
"""How long a run goes on is always free. Every other setting is in one of these."""

_LENGTH = ("steps", "epochs", "stop", "tolerance")


def forbidden_changes(page: Subject, window: Subject, free: Iterable[str]) -> list[str]:
    """Name what sets the window's run apart from the page's, and is not free."""
    asked, found = _settings(page), _settings(window)
    changed = {name for name in asked.keys() & found.keys() if asked[name] != found[name]}
    if not same_rows(page.experiment.table, window.experiment.table):
        changed.add("table")
    if "automatic" in changed:
        changed.discard("alpha" if found["automatic"] else "automatic")
    if not found["start"] and changed & {"scale", "features", "degree", "powers", "intercept"}:
        changed.discard("start")  # The window drops a start when θ changes its meaning.
    if "method" in changed and found["automatic"]:
        changed.discard("automatic")  # And a rate, when α does.
    return [f.label for n, f in FREEDOMS.items() if n not in free and changed & {*f.settings}]


def _settings(subject: Subject) -> dict[str, Any]:
    """Those that have an effect, each written in one way. No run has any on the exact fit."""
    run, dataset = Run() if subject.exact else subject.run, subject.problem.dataset
    settings = subject.problem.model.in_effect() | run.in_effect()
    return {name: value for name, value in settings.items() if name not in _LENGTH} | {
        "target": dataset.target.name,
        "features": [column.name for column in dataset.chosen],
        "automatic": run.alpha is None and run.optimizer.takes_rate,
        "branches": run.branches,
        "decay": run.decay or "none",
        "start": run.start if run.start and any(run.start) else None,
    }
