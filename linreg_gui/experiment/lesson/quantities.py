"""What a question can ask the engine. To add a quantity, list it in `QUANTITIES`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from linreg_gui.basics.declaration import Setting, Settings, setting
from linreg_gui.basics.notation import number
from linreg_gui.diagnosis.check.faults import FAULTS
from linreg_gui.experiment.document import MAX_RUNS
from linreg_gui.experiment.lesson.measuring import RunFailedError, Subject
from linreg_gui.optimize.settings import MAX_STEPS

Value = float | str

_STATUSES = {
    "converged": "It converges",
    "unfinished": "It has not arrived yet",
    "diverged": "It diverges",
}
_FINDINGS = {"correct": "Nothing is wrong"} | {
    name: f"It {fault.gist}" for name, fault in FAULTS.items()
}
_RUNS = {str(index): f"Run {index + 1}" for index in range(MAX_RUNS)}
_OF_A_FIT = ("run", "step", "exact")


@dataclass(frozen=True)
class Measurable:
    label: str
    find: Callable[[Subject], Value]
    takes: tuple[str, ...]
    """The settings of a `Measure` that it reads."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Unless it is a number: each value, with words for it."""
    suits_goal: bool = True

    @property
    def is_number(self) -> bool:
        return not self.choices


def _of_runs(label: str, find: Callable[[Subject], float], *takes: str) -> Measurable:
    return Measurable(label, lambda s: str(s.run_with_least(find)), takes, _RUNS, suits_goal=False)


QUANTITIES = {
    "status": Measurable("Status", lambda s: s.snapshot.status, ("run", "step"), _STATUSES),
    "cost": Measurable("Cost", Subject.cost, _OF_A_FIT),
    "excess": Measurable("Cost above the minimum", Subject.excess, ("run", "step")),
    "parameter": Measurable("Element of θ", Subject.parameter, (*_OF_A_FIT, "parameter")),
    "coefficient": Measurable("Coefficient", Subject.coefficient, (*_OF_A_FIT, "parameter")),
    "gradient": Measurable("Element of the gradient", Subject.slope, ("run", "step", "parameter")),
    "rate": Measurable("α", Subject.rate, ("run", "step")),
    "limit": Measurable("Limit of α", Subject.limit, ("run",)),
    "steps": Measurable("Steps to converge", Subject.steps_to_converge, ("run",)),
    "rss": Measurable("RSS", lambda s: s.fit.metrics.rss, _OF_A_FIT),
    "rmse": Measurable("Training RMSE", lambda s: s.fit.metrics.rmse, _OF_A_FIT),
    "holdout_rmse": Measurable("Hold-out RMSE", Subject.holdout_rmse, _OF_A_FIT),
    "zeros": Measurable("Coefficients that are 0", Subject.zeros, _OF_A_FIT),
    "lowest_cost": _of_runs("Run with the lowest cost", Subject.cost, "step"),
    "fastest": _of_runs("Run that converges first", Subject.steps_to_converge),
    "lowest_holdout": _of_runs(
        "Run with the lowest hold-out error", Subject.holdout_rmse, "step", "exact"
    ),
    "fault": Measurable("Fault in a log", Subject.fault, ("run",), _FINDINGS, suits_goal=False),
}


def _if_taken(name: str) -> Callable[["Measure"], bool]:
    return lambda measure: name in measure.declaration.takes


@dataclass(frozen=True)
class Measure(Settings):
    """A quantity, and where to take it."""

    quantity: str = setting(
        str,
        "Quantity",
        "what the engine works out",
        default="cost",
        choices={name: quantity.label for name, quantity in QUANTITIES.items()},
    )
    run: int | None = setting(
        int,
        "Run",
        "the page's run, from 0; else the selected one",
        default=None,
        low=0,
        high=MAX_RUNS - 1,
        applies=_if_taken("run"),
    )
    step: int | None = setting(
        int,
        "At step",
        "the step to measure at; else the run's last",
        default=None,
        low=0,
        high=MAX_STEPS,
        applies=lambda m: _if_taken("step")(m) and not (m.exact and _if_taken("exact")(m)),
    )
    parameter: int = setting(
        int, "Parameter", "the element of θ", default=0, low=0, applies=_if_taken("parameter")
    )
    exact: bool = setting(
        bool,
        "Of the exact solution",
        "measure the exact solution of the run's model",
        default=False,
        applies=_if_taken("exact"),
    )

    @property
    def declaration(self) -> Measurable:
        return QUANTITIES[self.quantity]

    def accept(self, value: Any) -> Value:
        """Return a value that the quantity can have, or refuse it."""
        choices = self.declaration.choices
        if choices and type(value) is int:
            value = str(value)
        kind = Setting(str if choices else float, "", "", default=0, choices=choices)
        accepted: Value = kind.accept(f"A value of “{self.declaration.label}”", value)
        return accepted

    def take(self, subject: Subject) -> Value:
        """Raises `InputError` if there is no such thing to measure."""
        value = self.declaration.find(subject.at(**self._place))
        if isinstance(value, str):
            return value
        if not math.isfinite(value):
            raise RunFailedError("The run has grown too large to measure; lower α.")
        return float(value)

    @property
    def _place(self) -> dict[str, Any]:
        return {name: value for name, value in self.in_effect().items() if name != "quantity"}

    def written(self, value: Value, digits: int = 4) -> str:
        return self.declaration.choices[value] if isinstance(value, str) else number(value, digits)
