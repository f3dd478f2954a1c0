"""Why a run is slow, and the change of settings that would help most."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from linreg_gui.basics.notation import counted, number
from linreg_gui.optimize.ladder import next_rate, round_down
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import AUTOMATIC_RATE
from linreg_gui.optimize.theory import full_batch_limit
from linreg_gui.quadratic.stability import predicted_steps

# A valley up to this narrow holds no run up for long.
_ORDINARY_NARROWNESS = 10


@dataclass(frozen=True)
class Remedy:
    """Changes to the model's and the run's settings."""

    label: str
    model: Mapping[str, Any] = field(default_factory=dict)
    run: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Hindrance:
    """Something that holds a run back."""

    factor: float
    """Roughly how many times faster the run would be without it."""
    cause: str
    remedy: Remedy | None


RUN_ON = Remedy("Run until converged", run={"steps": None, "epochs": None, "stop": None})
NORMALIZE = Remedy("Normalize", {"scale": "zscore"}, {**AUTOMATIC_RATE, "start": None})
ALL_ROWS = Remedy("Use all rows", run={"batch_size": None, **AUTOMATIC_RATE})
AUTOMATIC = Remedy("Use automatic α", run=AUTOMATIC_RATE)
PLAIN_DESCENT = Remedy(
    "Use plain descent", run={"method": "gd", "batch_size": None, **AUTOMATIC_RATE}
)
DEFAULTS = Remedy(
    "Normalize, with plain descent", NORMALIZE.model, {**NORMALIZE.run, **PLAIN_DESCENT.run}
)
_ORTHOGONAL = Remedy(
    "Use orthogonal powers", {"powers": "orthogonal"}, {**AUTOMATIC_RATE, "start": None}
)


def use_rate(rate: float) -> Remedy:
    return Remedy(f"Use α = {number(rate)}", run={"alpha": rate, "branches": ()})


def safer_rate(plan: Plan, rate: float) -> Remedy:
    return use_rate(min(plan.automatic.rate, next_rate(rate, -1)))


def no_decay(plan: Plan) -> Remedy:
    """The first rate may have been safe only because it decayed."""
    rate = min(plan.alpha, plan.automatic.rate)
    return Remedy("Turn decay off", run={"decay": "none", "half_life": None, **use_rate(rate).run})


def steepening(plan: Plan, rate: float) -> Hindrance | None:
    """The setting, if there is one, that makes the bowl too steep for an ordinary rate."""
    problem = plan.problem
    if plan.run.optimizer.natural_rate:
        return None
    steep, factor = problem.curvature.steepest, problem.objective.factor
    normal = problem.eigenvalues_if_normalized()[0] if problem.model.scale == "none" else steep
    if steep > 30 * normal:
        subject = "feature is" if len(problem.dataset.terms) == 1 else "features are"
        remedy = replace(NORMALIZE, run={"start": None}) if rate * normal < 2 else NORMALIZE
        return Hindrance(steep / normal, f"the {subject} not normalized", remedy)
    if problem.model.convention.sums and rate * steep / factor < 2:
        cause = f"the cost is a sum over {counted(problem.training.rows, 'row')}, not a mean"
        return Hindrance(factor, cause, Remedy("Use the mean cost", {"cost": "half-mse"}))
    return None


def hindrances(plan: Plan, step: int) -> list[Hindrance]:
    """Everything that holds a run back, the worst first."""
    problem = plan.problem
    found = [*_rate_hindrances(plan, step), *_valley_hindrances(plan), *_method_hindrances(plan)]
    if step >= plan.budget and not (plan.predictable or problem.model.scale.startswith("zscore")):
        # Uncentred features pass the intercept's rounding on to the weights.
        spilt = np.full(problem.size, 30 * np.spacing(problem.optimum[0]))
        if problem.model.intercept and problem.misses(spilt) > 1 and not problem.singular:
            found.append(
                Hindrance(np.inf, "so large an intercept rounds the last steps away", NORMALIZE)
            )
    return sorted(found, key=lambda hindrance: -hindrance.factor if hindrance.factor > 0 else 0)


def too_short_a_stride(plan: Plan, step: int) -> Hindrance | None:
    """Under an adaptive rule or a bounded slope, steps do not grow with the distance left."""
    rate, run = plan.schedule.undecayed_rate(step), plan.run
    if run.optimizer.adaptive:
        stride, how = rate, f"{run.optimizer.label} moves a parameter by about α ="
    else:
        scale = math.sqrt(plan.problem.curvature.steepest) / (1 - run.beta)
        stride = rate * plan.problem.objective.loss.steepest_slope * scale
        how = "this loss's slope is bounded, so a parameter moves at most"
    distance = plan.estimates.distance
    if stride * max(step, 1000) > distance or not run.optimizer.takes_rate:
        return None
    cause = f"{how} {number(stride, 3)} each step, and one had {number(distance, 3)} to go"
    return Hindrance(np.inf, cause, AUTOMATIC)


def _rate_hindrances(plan: Plan, step: int) -> Iterator[Hindrance]:
    rate, automatic = plan.schedule.undecayed_rate(step), plan.automatic.rate
    named, remedy = f"α = {number(rate)}", use_rate(automatic)
    if stride := too_short_a_stride(plan, step):
        yield stride
    if rate < automatic:
        yield Hindrance(automatic / rate, f"{named} is small for this data", remedy)
    elif rate > automatic and plan.predictable:
        steps, fewer = predicted_steps(plan, np.array([rate, automatic]))
        if steps > 1.5 * fewer:
            yield Hindrance(steps / fewer, f"{named} is close to the limit", remedy)
    elif rate > automatic and (plan.batching.stochastic or plan.run.optimizer.adaptive):
        yield Hindrance(rate / automatic, f"{named} is large for this data", remedy)
    if plan.run.decays and not plan.automatic.decays_unasked:
        yield Hindrance(
            rate / np.float64(plan.schedule.rate(step)), "α keeps decaying", no_decay(plan)
        )


def _valley_hindrances(plan: Plan) -> Iterator[Hindrance]:
    problem, model = plan.problem, plan.problem.model
    narrowness = problem.curvature.steepest / problem.curvature.flattest
    if narrowness <= _ORDINARY_NARROWNESS or plan.run.optimizer.needs == "constant curvature":
        return
    if not model.scale.startswith("zscore"):
        normal = problem.eigenvalues_if_normalized()
        gain = narrowness / (normal[0] / normal[-1])
        if gain > 3:
            # Normalizing costs nothing, so it comes before any cure for what would be left.
            yield Hindrance(
                max(gain, narrowness / _ORDINARY_NARROWNESS), _unscaled(plan), NORMALIZE
            )
            return
    if model.degree > 1 and model.powers != "orthogonal":
        yield Hindrance(narrowness, "a feature's powers are strongly correlated", _ORTHOGONAL)
    cause = "the features are strongly correlated"
    if 2 * model.l2 * problem.objective.factor > problem.curvature.steepest:
        cause = "the ridge penalty makes the bowl far steeper for the weights than the intercept"
    elif not model.intercept:
        cause = "the features, uncentred for want of an intercept, point the same way"
    yield Hindrance(narrowness / _ORDINARY_NARROWNESS, cause, _valley_remedy(plan))


def _unscaled(plan: Plan) -> str:
    problem = plan.problem
    spreads = problem.spreads[:-1]
    subject = "the feature is" if len(spreads) == 1 else "the features are"
    if problem.model.scale == "minmax":
        return f"{subject} squeezed into 0 to 1, not standardized"
    if spreads.max() > 3 * spreads.min():
        return "the features' scales differ"
    return f"{subject} not normalized"


def _valley_remedy(plan: Plan) -> Remedy | None:
    problem, run = plan.problem, plan.run
    if plan.batching.stochastic:
        return ALL_ROWS
    if problem.model.l1 or run.beta:
        return no_decay(plan) if run.decays else None
    changes = {**AUTOMATIC_RATE, "method": "momentum", "momentum": 0.9}
    if problem.objective.loss.quadratic:
        changes["alpha"] = round_down(0.8 * full_batch_limit(problem, replace(run, **changes)))
    return Remedy("Use momentum", run=changes)


def _method_hindrances(plan: Plan) -> Iterator[Hindrance]:
    run = plan.run
    if run.beta > 0.9:
        cause = f"β = {number(run.beta, 6)} keeps it swinging"
        # Swings die down at one pace, whatever the rate, unless the run is only creeping.
        swinging = (
            plan.schedule.undecayed_rate(0) * plan.problem.curvature.flattest
            > (1 - run.beta) ** 2 / 4
        )
        remedy = Remedy("Use β = 0.9", run={"momentum": 0.9, **AUTOMATIC_RATE})
        yield Hindrance(0.1 / (1 - run.beta) * swinging, cause, remedy)
    if plan.batching.size > 10 * plan.batching.last_size:
        rows = counted(plan.batching.last_size, "row")
        cause = f"α must be safe for each epoch's last batch, of {rows}"
        yield Hindrance(10, cause, ALL_ROWS)
    if plan.batching.stochastic:
        yield Hindrance(1, f"each step sees only {counted(plan.batching.size, 'row')}", ALL_ROWS)
    elif run.optimizer.adaptive:
        yield Hindrance(
            1, f"{run.optimizer.label} sizes its steps by past gradients", PLAIN_DESCENT
        )
    else:
        yield Hindrance(1, "it starts a long way from the optimum", None)
