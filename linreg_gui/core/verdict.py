"""Why a run ended as it did, in plain words, and what would help."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.core.ladder import next_rate, round_down
from linreg_gui.core.notation import counted, number
from linreg_gui.core.plan import Plan, full_batch_limit
from linreg_gui.core.snapshot import Snapshot
from linreg_gui.core.theory import predicted_steps

Kind = Literal[
    "converged", "zigzag", "diverged", "crawling", "noise floor", "jitter", "flat", "short"
]

_SLOW_STEPS = 2000
_NARROW = 100


@dataclass(frozen=True)
class Remedy:
    """Changes to the model's and the run's settings."""

    label: str
    model: Mapping[str, Any] = field(default_factory=dict)
    run: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    sentence: str
    remedy: Remedy | None = None


def judge(plan: Plan, at: Snapshot) -> Verdict:
    with np.errstate(all="ignore"):
        if at.status == "diverged" or at.ending == "overflow":
            return _diverged(plan, at)
        return _converged(plan, at) if at.status == "converged" else _unfinished(plan, at)


def _use(rate: float) -> Remedy:
    return Remedy(f"Use α = {number(rate)}", run={"alpha": rate, "branches": ()})


def _safer(plan: Plan, rate: float) -> Remedy:
    return _use(min(plan.automatic_rate(plan.run), next_rate(rate, -1)))


def _diverged(plan: Plan, at: Snapshot) -> Verdict:
    rate = plan.rate(max(0, at.step - 1))
    if plan.limit is None:
        rows = f" for batches of {counted(plan.batch_size, 'row')}" if plan.stochastic else ""
        cause = f"α = {number(rate)} is too large{rows}, and the cost explodes"
    else:
        digits = next(d for d in range(3, 18) if number(rate, d) != number(plan.limit, d) or d > 16)
        limit = number(plan.limit, digits)
        cause = f"α = {number(rate, digits + 1)} is above this data's limit of {limit}"
    # Diverged is a status, and step 0 never has it.
    opening = "Diverged" if at.step else "The first step overflows"
    return Verdict("diverged", f"{opening}: {cause}.", _safer(plan, rate))


def _converged(plan: Plan, at: Snapshot) -> Verdict:
    steps = counted(at.step, "step")
    done = f"Converges in {steps}" if at.ending == "converged" else f"Converged within {steps}"
    rate = plan.rate(at.step)
    if _zigzags(plan, rate) and at.step > 10:
        sentence = f"{done}, zigzagging across the valley: α = {number(rate)} overshoots each time."
        return Verdict("zigzag", sentence, _use(round_down(plan.problem.stability_limit / 2)))
    if at.ending == "converged" and at.step > _SLOW_STEPS and plan.run.optimizer.linear:
        cause, remedy = _why_slow(plan, rate)
        return Verdict("converged", f"{done}, slowly, because {cause}.", remedy)
    return Verdict("converged", f"{done}: the exact solution, to seven digits.")


def _unfinished(plan: Plan, at: Snapshot) -> Verdict:
    run, rate = plan.run, plan.rate(at.step)
    above = _above_minimum(plan, at)
    if at.step and at.cost > 2 * plan.first_cost and not _within_noise(plan, at):
        sentence = f"Overshooting: at α = {number(rate)} the cost is higher than at the start."
        return Verdict("jitter", sentence, _safer(plan, rate))
    if settled := _settled(plan, at, above):
        return settled
    finish = Remedy("Run until converged", run={"steps": None, "stop": None})
    left = float(predicted_steps(plan, np.array([rate]), at.theta)[0]) if plan.leaps else None
    if left is not None and _zigzags(plan, rate) and rate > plan.problem.stability_limit * 0.99:
        sentence = f"Zigzagging across the valley: α = {number(rate)} is at the edge of stability."
        return Verdict("zigzag", sentence, _safer(plan, rate))
    remain = above if left is None else _steps_remain(left)
    if at.ending in ("cost", "gradient"):
        sign = "a flat cost" if at.ending == "cost" else "a small gradient"
        fit, exact = at.theta, plan.problem.optimum
        near = np.abs(fit - exact).max() <= 1e-2 * np.abs(exact).max()
        where = "near the optimum but short of seven digits" if near else "far from the optimum"
        return Verdict("flat", f"Stopped on {sign} at step {at.step:,}, {where}: {remain}.", finish)
    if run.decay != "none" and rate < 1e-3 * plan.alpha:
        remedy = Remedy("Turn decay off", run={"decay": "none"})
        return Verdict("crawling", f"Stalled: α decayed before the run arrived; {above}.", remedy)
    if at.ending == "budget" or (left or 0) > max(_SLOW_STEPS, 10 * at.step):
        cause, cure = _why_slow(plan, rate)
        return Verdict("crawling", f"Crawling: {remain}, because {cause}.", cure)
    opening = "Zigzagging across the valley" if _zigzags(plan, rate) else "Not there yet"
    sentence = f"{opening} after {counted(at.step, 'step')}: {remain}."
    return Verdict("short", sentence, finish if at.ending else None)


def _settled(plan: Plan, at: Snapshot, above: str) -> Verdict | None:
    """A run that has come as near as its noise or its stride allows."""
    if not (at.step and _within_noise(plan, at)):
        return None
    decay = Remedy("Decay α", run={"decay": "inverse" if plan.stochastic else "exponential"})
    remedy = decay if plan.run.decay == "none" else None
    if plan.stochastic:
        sentence = f"At SGD's noise floor: each batch pulls its own way, and {above}."
        return Verdict("noise floor", sentence, remedy)
    sentence = f"Jittering round the optimum: {plan.run.optimizer.label}'s steps stay about α long."
    return Verdict("jitter", sentence, remedy) if remedy else None


def _within_noise(plan: Plan, at: Snapshot) -> bool:
    """Whether the excess cost is no more than steps of this size keep stirring up."""
    problem, run = plan.problem, plan.run
    curvatures: Floats = np.diag(problem.objective.hessian)
    residual = problem.objective.factor * problem.exact.metrics.rmse**2
    variances = curvatures * residual / plan.batch_size * plan.stochastic
    rate = max([plan.alpha, *(alpha for _, alpha in run.branches)])
    if not run.optimizer.linear:
        if run.method == "adagrad":
            rate /= math.sqrt(max(1, at.step))
        stride = rate**2 * curvatures.sum() if plan.stochastic or run.method == "rmsprop" else 0
        floor = rate * np.sqrt(variances).sum() / 4 + stride / 4
        return bool(at.excess <= 10 * floor and at.excess < 0.1 * plan.first_cost)
    floor = rate / (1 - run.beta) * variances.sum() / 4
    # What would be left of the first error had there been no noise at all.
    sampled = np.linspace(0, at.step, 64, endpoint=False).astype(int)
    travel = at.step * np.mean([plan.rate(step) for step in sampled]) / (1 - run.beta)
    start = problem.directions @ (plan.start - problem.optimum)
    left = np.sum(problem.curvatures * start**2 * np.exp(-2 * travel * problem.curvatures)) / 2
    arrived = left <= min(floor, 1e-3 * max(problem.minimum, at.excess))
    return bool(plan.stochastic and arrived and at.excess <= 30 * floor)


def _zigzags(plan: Plan, rate: float) -> bool:
    plain = plan.leaps and not plan.run.beta
    return plain and 0.75 < rate / plan.problem.stability_limit <= 1 + 1e-12


def _why_slow(plan: Plan, rate: float) -> tuple[str, Remedy | None]:
    problem, run = plan.problem, plan.run
    automatic = plan.automatic_rate(run)
    too_small = f"α = {number(rate)} is small for this data", _use(automatic)
    narrow = problem.curvatures[0] > _NARROW * problem.curvatures[-1]
    if rate < automatic / 100 or (rate < automatic and not narrow):
        return too_small
    if narrow and not problem.model.scale.startswith("zscore"):
        normalized = problem.varied(scale="zscore").curvatures
        if problem.curvatures[0] / problem.curvatures[-1] > 10 * normalized[0] / normalized[-1]:
            several = len(problem.dataset.terms) > 1
            cause = "the features' scales differ" if several else "the feature is not normalized"
            fresh = {"alpha": None, "branches": (), "start": None}
            return cause, Remedy("Normalize", {"scale": "zscore"}, fresh)
    if narrow:
        cause = "the features are strongly correlated"
        if not problem.model.intercept and problem.model.scale != "none":
            cause += " (without an intercept they cannot be centred)"
        if run.method == "gd" and plan.leaps:
            heavy = replace(run, method="momentum")
            alpha = round_down(full_batch_limit(problem, heavy) / 2)
            changes = {"method": "momentum", "alpha": alpha, "branches": ()}
            return cause, Remedy("Use momentum", run=changes)
        return cause, None
    if plan.leaps and rate > automatic:
        return f"α = {number(rate)} is close to the limit", _use(automatic)
    if plan.stochastic:
        return "small batches need many steps", Remedy("Use all rows", run={"batch_size": None})
    if run.decay != "none":
        return "α keeps decaying", Remedy("Turn decay off", run={"decay": "none"})
    plain = {"method": "gd", "alpha": None, "branches": ()}
    remedy = None if run.method == "gd" else Remedy("Use plain descent", run=plain)
    return f"{run.optimizer.label} closes the last gap slowly", remedy


def _steps_remain(steps: float) -> str:
    if steps > 1e15:
        return "more steps remain than could ever be taken"
    rounded = max(1, int(float(f"{steps:.2g}")))
    return f"about {counted(rounded, 'step')} {'remains' if rounded == 1 else 'remain'}"


def _above_minimum(plan: Plan, at: Snapshot) -> str:
    minimum = plan.problem.minimum
    if 1e-6 * minimum < at.excess < 10 * minimum:
        return f"the cost is {number(100 * at.excess / minimum, 2)}% above the minimum"
    return f"the cost is {number(at.excess, 2)} above the minimum"
