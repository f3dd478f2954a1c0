"""Why a run ended as it did, in plain words, and what would help."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linreg_gui.basics.notation import counted, number
from linreg_gui.basics.rounding import significant
from linreg_gui.diagnosis.bounded import is_close, is_hopping
from linreg_gui.diagnosis.measures import (
    SLOW_STEPS,
    active_curvature_share,
    another_minimum,
    arrived_in_batches,
    far_off,
    is_too_noisy,
    is_zigzagging,
    no_better_than_the_mean,
    right_digits,
    steps_left,
)
from linreg_gui.diagnosis.noise import at_floor
from linreg_gui.diagnosis.remedies import (
    ALL_ROWS,
    AUTOMATIC,
    DEFAULTS,
    NORMALIZE,
    PLAIN_DESCENT,
    RUN_ON,
    Remedy,
    hindrances,
    no_decay,
    safer_rate,
    steepening,
    use_rate,
)
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.theory import full_batch_limit

Kind = Literal[
    "converged",
    "zigzag",
    "diverged",
    "crawling",
    "noise floor",
    "jitter",
    "flat",
    "short",
    "close",
    "checked",
]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    sentence: str
    suggestions: tuple[Remedy, ...] = ()
    """What might help, the likeliest first. None is offered until it has been tried."""
    succeeded: bool = True
    """Whether the run did what was asked of it, and gave a fit."""


@np.errstate(all="ignore")
def judge(plan: Plan, at: Snapshot) -> Verdict:
    if log := plan.run.log:
        wrong = "" if log.wrong_step is None else f" The first wrong step is {log.wrong_step:,}."
        return Verdict("checked", log.wording.headline + wrong, succeeded=at.fit is not None)
    if at.status == "converged":
        return _converged(plan, at)
    if at.status == "diverged" or at.ending == "overflow":
        # Diverged is a status, and step 0 never has it.
        opening = "Diverged" if at.step else "The first step overflows"
        rate = plan.schedule.undecayed_rate(max(0, at.step - 1))
        verdict = replace(_overshoot(plan, rate, opening), kind="diverged", succeeded=False)
    elif settled := _settled(plan, at):
        verdict = settled
    else:
        verdict = _unstable(plan, at) or _on_its_way(plan, at)
        verdict = replace(verdict, succeeded=at.ending != "budget")
    if verdict.kind in ("short", "flat", "close"):
        return verdict
    return replace(verdict, suggestions=(*verdict.suggestions, AUTOMATIC, PLAIN_DESCENT, DEFAULTS))


def _overshoot(plan: Plan, rate: float, opening: str = "Overshooting", effect: str = "") -> Verdict:
    safer = safer_rate(plan, rate)
    if hindrance := steepening(plan, rate):
        sentence = f"{opening}: {_too_large(plan, rate)}, because {hindrance.cause}{effect}."
        return Verdict("jitter", sentence, _among(hindrance.remedy, safer))
    return Verdict("jitter", f"{opening}: {_too_large(plan, rate)}{effect}.", (safer,))


def _among(*remedies: Remedy | None) -> tuple[Remedy, ...]:
    return tuple(filter(None, remedies))


def _causes(plan: Plan, step: int) -> tuple[str, tuple[Remedy, ...]]:
    """Why a run is slow, and what might help. A second cause is named if it is a large one."""
    first, *others = found = hindrances(plan, step)
    second = [
        hindrance.cause
        for hindrance in others[:1]
        if hindrance.factor > 100 and hindrance.remedy is NORMALIZE
    ]
    return " and ".join([first.cause, *second]), _among(*(hindrance.remedy for hindrance in found))


def _too_large(plan: Plan, rate: float) -> str:
    limit = full_batch_limit(plan.problem, plan.run)
    if plan.batching.stochastic:
        batches = (
            "single rows" if plan.batching.size == 1 else f"batches of {plan.batching.size:,} rows"
        )
        return f"α = {number(rate)} is too large for {batches}"
    if rate <= limit:
        return f"α = {number(rate)} is too large for this data"
    digits = next((d for d in range(3, 17) if number(rate, d) != number(limit, d)), 17)
    return f"α = {number(rate, digits + 1)} is above this data's limit of {number(limit, digits)}"


def _converged(plan: Plan, at: Snapshot) -> Verdict:
    found = "the exact solution, to seven digits"
    if another_minimum(plan, at):
        cause = (
            "the features are collinear" if plan.problem.collinear else "the cost has a flat floor"
        )
        found = f"another fit as good as the exact one, since {cause}"
    if not at.step:
        return Verdict("converged", f"The start is already {found}.")
    steps, rate = counted(at.step, "step"), plan.schedule.rate(at.step - 1)
    done = f"Converges in {steps}" if at.ending == "converged" else f"Converged within {steps}"
    also = f" It is {found}." * another_minimum(plan, at)
    zigzags = is_zigzagging(plan, rate) and at.step > 10
    if at.ending == "converged" and at.step > SLOW_STEPS and not plan.batching.stochastic:
        cause, remedies = _causes(plan, at.step)
        sentence = f"{done}, slowly{' and zigzagging' * zigzags}, because {cause}.{also}"
        return Verdict("zigzag" if zigzags else "converged", sentence, remedies)
    if zigzags:
        sentence = f"{done}, zigzagging across the valley: α = {number(rate)} overshoots each time."
        return Verdict("zigzag", sentence + also, (use_rate(plan.automatic.rate),))
    return Verdict("converged", f"{done}: {found}.")


def _settled(plan: Plan, at: Snapshot) -> Verdict | None:
    """A run that has come as near as its noise or its stride allows."""
    loss = plan.problem.objective.loss
    if not (loss.smooth or plan.batching.stochastic):
        return _at_the_kink(plan, at)
    if not (at_floor(plan, at) if loss.quadratic else arrived_in_batches(plan, at)):
        return None
    decays = plan.run.decays or (plan.run.optimizer.adaptive and not plan.run.forgetting)
    if not plan.batching.stochastic:
        sentence = (
            f"Jittering round the optimum: {plan.run.optimizer.label}'s steps do not shrink with "
            f"the gradient, and {_gap(plan, at)}."
        )
        remedy = Remedy("Decay α", run={"decay": "exponential"})
        return None if decays else Verdict("jitter", sentence, (remedy,), at.ending != "budget")
    safer = safer_rate(plan, plan.schedule.rate(at.step))
    opening = "At SGD's noise floor: each batch pulls its own way"
    if no_better_than_the_mean(plan, at):
        sentence = f"{opening}, so hard that the fit is no better than predicting the mean."
        return Verdict("noise floor", sentence, (safer,), succeeded=False)
    decay = None if decays else Remedy("Decay α", run={"decay": "inverse"})
    remedies = _among(safer if is_too_noisy(plan, at) else None, decay, ALL_ROWS)
    if decays:
        opening = "SGD's noise is fading as the steps shrink"
    return Verdict("noise floor", f"{opening}, and {_gap(plan, at)}.", remedies)


def _at_the_kink(plan: Plan, at: Snapshot) -> Verdict | None:
    """The absolute loss is as steep beside its minimum as anywhere."""
    close, cause = is_close(plan, at), "the absolute loss's slope does not shrink near the minimum"
    if plan.run.decays and close and at.step:
        sentence = f"As near as a decaying α takes it, since {cause}: {_gap(plan, at)}."
        return Verdict("close", sentence)
    if not plan.run.decays and at.step and is_hopping(plan, at):
        sentence = f"Never settles at a constant α, since {cause}: {_gap(plan, at)}."
        remedies = (Remedy("Decay α", run={"decay": "exponential"}),)
        return Verdict("jitter", sentence, remedies, close or at.ending != "budget")
    return None


def _unstable(plan: Plan, at: Snapshot) -> Verdict | None:
    """A run that is not moving away for good, but whose rate keeps it from arriving."""
    if not at.step:
        return None
    rate = plan.schedule.rate(at.step - 1)
    share = rate / full_batch_limit(plan.problem, plan.run)
    chosen = plan.schedule.undecayed_rate(at.step - 1)
    if at.cost > 2 * plan.usual_cost and chosen > plan.automatic.rate:
        return _overshoot(plan, chosen, effect=", and the cost has risen")
    if at.step >= plan.budget and is_too_noisy(plan, at):
        return _overshoot(plan, rate, effect=f", and {_gap(plan, at)}")
    if share > 1 + 1e-12 and (at.step >= plan.budget or share * active_curvature_share(plan) > 1):
        return _overshoot(plan, rate, effect=", so the run cannot settle")
    if plan.predictable and 0.9999 < share <= 1 + 1e-12:
        sentence = f"Zigzagging across the valley: α = {number(rate)} is at the edge of stability."
        return Verdict("zigzag", sentence, (safer_rate(plan, rate),))
    return None


def _on_its_way(plan: Plan, at: Snapshot) -> Verdict:
    rate = plan.schedule.rate(at.step)
    left = steps_left(plan, at)
    remain = _gap(plan, at) if left is None else _steps_remain(left)
    hopeless = at.step + (left or 0) >= plan.budget
    if at.ending in ("cost", "gradient"):
        sign = "a flat cost" if at.ending == "cost" else "a small gradient"
        where = "short of seven digits" if right_digits(plan, at) >= 2 else "far from the optimum"
        remedies = _causes(plan, at.step)[1] if hopeless else (RUN_ON,)
        remedies = tuple(replace(each, run={**each.run, **RUN_ON.run}) for each in remedies)
        sentence = f"Stopped on {sign} at step {at.step:,}, {where}: {remain}."
        return Verdict("flat", sentence, remedies)
    decayed = rate < 1e-3 * plan.schedule.undecayed_rate(at.step)
    if decayed and plan.run.decay == "exponential" and not plan.automatic.decays_unasked:
        sentence = f"Stalled: α decayed before the run arrived, and {remain}."
        return Verdict("crawling", sentence, (no_decay(plan),))
    if hopeless or far_off(plan, at, left):
        cause, remedies = _causes(plan, at.step)
        sentence = (
            f"Crawling: {remain}, because {cause}."
            if left
            else f"Crawling, because {cause}: {remain}."
        )
        return Verdict("crawling", sentence, remedies)
    if plan.problem.converged(at.theta):
        sentence = f"Swinging through the optimum at step {at.step:,}, and not yet at rest."
        return Verdict("short", sentence, (RUN_ON,))
    opening = "Zigzagging across the valley" if is_zigzagging(plan, rate) else "Not there yet"
    when = f" after {counted(at.step, 'step')}" if at.step else ""
    return Verdict("short", f"{opening}{when}: {remain}.", (RUN_ON, *_causes(plan, at.step)[1]))


def _steps_remain(steps: float) -> str:
    if steps > 1e15:
        return "more steps remain than could ever be taken"
    rounded = max(1, int(significant(steps, 2)))
    return f"about {counted(rounded, 'step')} {'remains' if rounded == 1 else 'remain'}"


def _gap(plan: Plan, at: Snapshot) -> str:
    """How far there is to go, by whichever measure says most."""
    minimum, digits = plan.problem.minimum, right_digits(plan, at)
    if 1e-6 * minimum < at.excess < minimum:
        return f"the cost is {number(100 * at.excess / minimum, 2)}% above the minimum"
    if digits >= 2:
        return f"the parameters are right to {digits} digits"
    if at.excess <= 1e-6 * minimum:
        return "the cost is all but minimal, yet the parameters are not right"
    if at.cost < 1e6 * minimum:
        return f"the cost is {number(significant(at.cost / minimum, 2))} times the minimum"
    return f"the cost is still {number(at.cost, 2)}"
