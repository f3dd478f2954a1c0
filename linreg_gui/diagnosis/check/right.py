"""Right descents, and the conventions under which a right loop's numbers may differ."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.loops import Extra, Loop, UpdateInputs
from linreg_gui.diagnosis.check.setups import Setup
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.model.penalty import soft_threshold
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import Run

_BETA = Extra("momentum", guesses=(0.5, 0.8, 0.9, 0.97), low=0.05, high=0.995)
_BATCH_SIZES = (1, 8, 10, 16, 32, 64)
_MOST_BATCHES, _MOST_ROWS = 300, 5000
"""A log that is kept by the epoch is followed batch by batch, so its epochs must be this short."""


class CostForm(NamedTuple):
    """A right cost: (factor · half MSE) ** power."""

    name: str
    factor: float
    power: float = 1.0
    convention: str | None = None


COST_SHIFTS = (0, -1, 1)
"""A logged cost is that of its own row's θ, or of the θ one update earlier or later."""


def cost_forms(rows: int) -> list[CostForm]:
    known = [CostForm(c.name, c.factor(rows), 1.0, key) for key, c in CONVENTIONS.items()]
    return [*known, CostForm("half the RSS", rows), CostForm("RMSE", 2, 0.5)]


class RateFactor(NamedTuple):
    """A habit that makes a learner's α act as a multiple of itself under half MSE."""

    multiple: float
    reason: str = ""


def rate_factors(rows: int, beta: float = 0.0) -> list[RateFactor]:
    factors = [
        (1.0, ""),
        (2.0, "Your gradient has the 2 that comes from MSE, which half MSE cancels"),
        (rows, "You sum over the rows where half MSE averages"),
        (2.0 * rows, "You take the gradient of RSS, which sums over the rows and keeps the 2"),
        (0.5, "Your gradient keeps the cost's ½, which the square's 2 should cancel"),
        (1 / rows, "You divide by the number of rows twice"),
        (2 / rows, "You keep MSE's 2, and divide by the number of rows twice"),
        (rows / max(1, rows - 1), "You divide by one less than the number of rows"),
        (2 * rows / max(1, rows - 1), "You keep MSE's 2, and divide by one less than the rows"),
    ]
    if beta:
        averaged = "Your velocity is a running average, with 1 − β on the gradient"
        factors += [(1 - beta, averaged), (2 - 2 * beta, f"{averaged} of MSE")]
    return [RateFactor(*factor) for factor in factors]


def plain(setup: Setup) -> Loop:
    """Full-batch gradient descent, with the lasso's soft threshold if the model has one."""
    loop = _by_rule(setup, "gd")
    if not (l1 := setup.problem.model.l1):
        return loop
    return replace(
        loop,
        update=lambda at: soft_threshold(loop.step(at)[0], at.rate * l1 * setup.weights),
        affine=False,
        centre=None,
    )


def variations(setup: Setup) -> Iterator[Loop]:
    """Every other right loop whose path is fixed by its settings."""
    model = setup.problem.model
    momentum = _by_rule(setup, "momentum")
    yield momentum
    if not model.l2:
        yield _ridge(setup, setup.weights)
    yield _by_rule(setup, "nesterov")
    yield replace(
        momentum,
        update=lambda at: _looking_ahead(momentum, at),
        detail="with the gradient taken at the look-ahead point",
        settings={"method": "nesterov"},
    )
    if setup.intercept and not model.l2:
        yield replace(
            _ridge(setup, np.ones(setup.size)),
            detail="on the intercept as well",
            doubt="PyTorch's weight_decay does that, but most courses leave the intercept out of "
            "the penalty. If you meant it, your loop is right.",
        )
    yield from (_by_rule(setup, name) for name, method in METHODS.items() if method.adaptive)
    for size in _BATCH_SIZES:
        if size < setup.rows and not model.penalized:
            yield from _in_order(setup, size)


def _by_rule(setup: Setup, name: str) -> Loop:
    method, usual = METHODS[name], Run(method=name).rule
    has_beta = _BETA.setting in method.coefficients

    def update(at: UpdateInputs) -> tuple[Floats, ...]:
        betas: dict[str, Any] = {_BETA.setting: at.extra}  # One for each candidate.
        rule = method.rule(betas) if has_beta else usual
        gradient, objective = setup.gradient(at.theta), setup.problem.objective
        step, *memory = rule(at.rate, at.number, at.theta, objective, gradient, *at.memory)
        return at.theta - step, *memory

    return Loop(
        update,
        memory=len(method.memory),
        extra=_BETA if has_beta else None,
        affine=method.linear,
        centre=setup.problem.optimum if method.linear else None,
        settings={"method": name},
    )


def _looking_ahead(momentum: Loop, at: UpdateInputs) -> tuple[Floats, ...]:
    """Nesterov's method as Sutskever wrote it."""
    ahead = at.theta - at.rate * at.extra * at.memory[0]
    _, velocity = momentum.step(at._replace(theta=ahead))
    return at.theta - at.rate * velocity, velocity


def _ridge(setup: Setup, penalized: Floats) -> Loop:
    curvature = setup.problem.curvature
    guesses = np.geomspace(curvature.flattest / 100, curvature.steepest / 3, 4)
    return Loop(
        lambda at: (
            at.theta - at.rate * (setup.gradient(at.theta) + at.extra * penalized * at.theta)
        ),
        extra=Extra("l2", tuple(guesses), 0.0, np.inf),
        cost=lambda theta, l2: setup.cost(theta) + l2 / 2 * (theta**2 @ penalized),
        settings={"method": "gd"},
    )


def _in_order(setup: Setup, size: int) -> Iterator[Loop]:
    """Batches that are never shuffled, logged after each one or after each epoch."""
    batches = Batching(setup.rows, size).steps_per_epoch
    batch = cache(lambda index: setup.design(slice(index * size, (index + 1) * size)))

    def after(theta: Floats, rate: Floats, index: int) -> Floats:
        x, y = batch(index)
        return np.asarray(theta - rate / len(y) * ((theta @ x.T - y) @ x))

    def epoch(at: UpdateInputs) -> Floats:
        theta = at.theta
        for index in range(batches):
            theta = after(theta, at.rate, index)
        return theta

    settings: dict[str, str | int] = {"method": "gd", "batch_size": size}
    yield Loop(
        lambda at: after(at.theta, at.rate, (at.number - 1) % batches),
        "in the table's order",
        affine=False,
        counts=True,
        settings=settings,
    )
    if batches <= _MOST_BATCHES and setup.rows <= _MOST_ROWS:
        detail = "in the table's order, logged by the epoch"
        yield Loop(epoch, detail, settings=settings, updates=batches)
