"""The settings of a run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from linreg_gui.basics.declaration import (
    FRACTION,
    POSITIVE,
    SEED,
    Settings,
    check_item_count,
    setting,
)
from linreg_gui.basics.errors import InputError
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.method import Method, Rule
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.schedules import DECAYS

MAX_STEPS = 100_000_000

STOPS = {
    "converged": "Converged",
    "steps": "Exactly N steps",
    "cost": "Cost stops falling",
    "gradient": "Gradient is small",
}
AUTOMATIC_RATE: dict[str, Any] = {"alpha": None, "branches": (), "decay": None, "half_life": None}
"""The changes that leave a run's rate and its decay to be chosen automatically."""


def _takes_rate(run: "Run") -> bool:
    return run.optimizer.takes_rate


def _read_by_method(name: str) -> Callable[["Run"], bool]:
    return lambda run: name in run.optimizer.coefficients


def _coefficient(name: str, label: str, help: str, default: float) -> Any:
    return setting(float, label, help, default=default, applies=_read_by_method(name), **FRACTION)


@dataclass(frozen=True)
class Run(Settings):
    """One descent on a problem."""

    alpha: float | None = setting(
        float, "Learning rate α", "the learning rate", default=None, applies=_takes_rate, **POSITIVE
    )
    method: str = setting(
        str,
        "Method",
        "the update rule",
        default="gd",
        choices={name: method.label for name, method in METHODS.items()},
    )
    momentum: float = _coefficient("momentum", "β", "the share of the velocity that is kept", 0.9)
    rho: float = _coefficient("rho", "ρ", "RMSProp's memory of squared gradients", 0.99)
    beta1: float = _coefficient("beta1", "β₁", "Adam's memory of gradients", 0.9)
    beta2: float = _coefficient("beta2", "β₂", "Adam's memory of squared gradients", 0.999)
    epsilon: float | None = setting(
        float,
        "ε",
        "keeps an adaptive step finite; 1e-8, or 1e-10 for AdaGrad",
        default=None,
        applies=_read_by_method("epsilon"),
        **POSITIVE,
    )
    batch_size: int | None = setting(
        int, "Batch size", "rows per step; 1 is SGD", default=None, low=1, high=10**9
    )
    seed: int = setting(
        int,
        "Seed",
        "chooses the order of the rows in each epoch",
        default=0,
        applies=lambda run: run.batch_size is not None,
        **SEED,
    )
    decay: str | None = setting(
        str,
        "Decay",
        "how α falls with time; a given α stays constant, and an automatic one decays if it must",
        default=None,
        choices={name: decay.label for name, decay in DECAYS.items()},
        applies=_takes_rate,
    )
    half_life: int | None = setting(
        int,
        "Half-life",
        "the step at which a decaying α has halved",
        default=None,
        low=1,
        high=MAX_STEPS,
        applies=lambda run: run.decays and _takes_rate(run),
    )
    start: tuple[float, ...] | None = setting(
        float, "Start", "the first θ, intercept first", default=None, many=True
    )
    steps: int | None = setting(
        int,
        "Steps",
        "exactly this many updates, or at most this many under another stopping rule",
        default=None,
        low=0,
        high=MAX_STEPS,
    )
    epochs: int | None = setting(
        int,
        "Epochs",
        "passes over the training rows, in place of a number of steps",
        default=None,
        low=0,
        high=MAX_STEPS,
    )
    stop: str | None = setting(str, "Stop when", "the stopping rule", default=None, choices=STOPS)
    tolerance: float | None = setting(
        float,
        "Tolerance",
        "the change in cost, or the gradient's length, that counts as small",
        default=None,
        applies=lambda run: run.stop in ("cost", "gradient"),
        **POSITIVE,
    )
    branches: tuple[tuple[int, float], ...] = ()
    """(step, α) in order: from each step onwards the rate is that α."""
    log: Log | None = None
    """A path that was taken elsewhere, to be shown in place of a computed one."""
    own_model: tuple[tuple[str, Any], ...] = ()
    """(name, value) for each setting of the model in which an experiment's runs differ."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.steps is not None and self.epochs is not None:
            raise InputError("Steps and epochs both say how long to run; give one of them.")
        if self.stop == "steps" and not self.has_length:
            raise InputError("Stopping after exactly N steps needs N; set steps too.")
        check_item_count("branches", self.branches)
        declared = self.declared()
        rates = {
            declared["steps"].accept("a branch's step", step): declared["alpha"].accept("alpha", a)
            for step, a in self.branches
        }
        if None in rates or None in rates.values():
            raise InputError("A branch needs both a step and a rate.")
        object.__setattr__(self, "branches", tuple(sorted(rates.items())))

    @property
    def optimizer(self) -> Method:
        return METHODS[self.method]

    @property
    def has_rate(self) -> bool:
        """Whether there is an α to report. A log's may be unknown."""
        return self.optimizer.takes_rate and not (self.log and self.alpha is None)

    @property
    def computed(self) -> "Run":
        """This run or, for a log, a right descent from its start and for as many steps."""
        if self.log is None:
            return self
        start, steps = self.log.thetas[0], min(int(self.log.steps[-1]), MAX_STEPS)
        return replace(self, log=None, start=tuple(start) if start.any() else None, steps=steps)

    @cached_property
    def eps(self) -> float:
        return self.epsilon or self.optimizer.epsilon

    @property
    def coefficients(self) -> dict[str, float]:
        """The values of those that the rule reads."""
        names = self.optimizer.coefficients
        return {name: self.eps if name == "epsilon" else getattr(self, name) for name in names}

    @property
    def rule(self) -> Rule:
        return self.optimizer.rule(self.coefficients)

    @property
    def inertia(self) -> float:
        """The share of its past gradients that the rule keeps at each step."""
        kept = self.optimizer.keeps_gradients
        return float(getattr(self, kept.variable)) if kept else 0.0

    @property
    def beta(self) -> float:
        """The momentum that lengthens the run's steps. An adaptive rule's only smooths them."""
        return 0.0 if self.optimizer.adaptive else self.inertia

    @property
    def forgetting(self) -> float:
        """The share of its remembered squares that an adaptive rule forgets at each step."""
        kept = self.optimizer.keeps_squares
        return 1 - float(getattr(self, kept.variable)) if kept else 0.0

    @property
    def decays(self) -> bool:
        """Whether a decay is chosen. An automatic one counts only in a `Plan`'s `run`."""
        return self.decay not in (None, "none")

    @property
    def has_length(self) -> bool:
        return self.steps is not None or self.epochs is not None

    @property
    def stopping_rule(self) -> str:
        return self.stop or ("steps" if self.has_length else "converged")
