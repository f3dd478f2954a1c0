"""The update rules, as `torch.optim` defines them.

A rule takes the gradient and what it remembers, and returns the step to add to θ, then what to
remember next. It works element by element, so the arrays may have any shape.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.basics.arrays import Floats

if TYPE_CHECKING:
    from linreg_gui.optimize.settings import Run

Rate = float | Floats
Step = tuple[Floats, ...]


def gd(run: Run, rate: Rate, count: int, gradient: Floats) -> Step:
    """θ ← θ − α g"""
    return (-rate * gradient,)


def momentum(run: Run, rate: Rate, count: int, gradient: Floats, velocity: Floats) -> Step:
    """v ← β v + g;  θ ← θ − α v"""
    velocity = run.momentum * velocity + gradient
    return -rate * velocity, velocity


def nesterov(run: Run, rate: Rate, count: int, gradient: Floats, velocity: Floats) -> Step:
    """v ← β v + g;  θ ← θ − α (g + β v)"""
    velocity = run.momentum * velocity + gradient
    return -rate * (gradient + run.momentum * velocity), velocity


def adagrad(run: Run, rate: Rate, count: int, gradient: Floats, squares: Floats) -> Step:
    """s ← s + g²;  θ ← θ − α g / (√s + ε)"""
    squares = squares + gradient * gradient
    return -rate * gradient / (np.sqrt(squares) + run.eps), squares


def rmsprop(run: Run, rate: Rate, count: int, gradient: Floats, squares: Floats) -> Step:
    """s ← ρ s + (1 − ρ) g²;  θ ← θ − α g / (√s + ε)"""
    squares = run.rho * squares + (1 - run.rho) * gradient * gradient
    return -rate * gradient / (np.sqrt(squares) + run.eps), squares


def adam(run: Run, rate: Rate, count: int, gradient: Floats, mean: Floats, squares: Floats) -> Step:
    """m ← β₁ m + (1 − β₁) g;  s ← β₂ s + (1 − β₂) g²;
    m′ ← m / (1 − β₁^t);  s′ ← s / (1 − β₂^t);  θ ← θ − α m′ / (√s′ + ε)
    """
    mean = run.beta1 * mean + (1 - run.beta1) * gradient
    squares = run.beta2 * squares + (1 - run.beta2) * gradient * gradient
    size = np.sqrt(squares / (1 - run.beta2**count)) + run.eps
    return -rate / (1 - run.beta1**count) * mean / size, mean, squares


def soft_threshold(weights: Floats, amount: Rate) -> Floats:
    """The proximal step of an L1 penalty: move towards zero, and stop there."""
    return weights - np.minimum(np.maximum(weights, -amount), amount)


@dataclass(frozen=True)
class Linear:
    """The theory of a rule that is linear in the gradient: α·λmax at each boundary, given β."""

    smooth: Callable[[float], float]
    stable: Callable[[float], float]


@dataclass(frozen=True)
class Method:
    label: str
    rule: Callable[..., Step]
    memory: tuple[str, ...] = ()
    """The symbol of each array that the rule remembers; all start at zero."""
    coefficients: tuple[str, ...] = ()
    """The settings of `Run` that the rule reads."""
    linear: Linear | None = None
    """None for an adaptive rule, whose steps are about α long whatever the gradient."""
    reach: float = 0.0
    """An adaptive rule's automatic α, as a share of the distance to the optimum."""
    epsilon: float = 1e-8
    squares_kept: str | None = None
    """The setting that says how much of its squared gradients the rule keeps, unless all."""

    @property
    def equations(self) -> list[str]:
        return [equation.strip() for equation in (self.rule.__doc__ or "").split(";")]


METHODS = {
    "gd": Method("Gradient descent", gd, linear=Linear(lambda _: 1, lambda _: 2)),
    "momentum": Method(
        "Momentum",
        momentum,
        ("v",),
        ("momentum",),
        Linear(lambda beta: (1 - beta**0.5) ** 2, lambda beta: 2 * (1 + beta)),
    ),
    "nesterov": Method(
        "Nesterov",
        nesterov,
        ("v",),
        ("momentum",),
        Linear(
            lambda beta: ((1 - beta) / (1 + beta)) ** 2,
            lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
        ),
    ),
    "adagrad": Method("AdaGrad", adagrad, ("s",), ("epsilon",), reach=0.6, epsilon=1e-10),
    "rmsprop": Method(
        "RMSProp", rmsprop, ("s",), ("rho", "epsilon"), reach=0.06, squares_kept="rho"
    ),
    "adam": Method(
        "Adam", adam, ("m", "s"), ("beta1", "beta2", "epsilon"), reach=0.1, squares_kept="beta2"
    ),
}
