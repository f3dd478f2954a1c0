"""Why a run ended as it did, in plain words, and what would help."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linreg_gui.core.noise import at_floor
from linreg_gui.core.notation import counted, number
from linreg_gui.core.plan import Plan, full_batch_limit
from linreg_gui.core.remedies import (
    ALL_ROWS,
    RUN_ON,
    Remedy,
    main_drag,
    no_decay,
    safer_rate,
    use_rate,
)
from linreg_gui.core.snapshot import Snapshot
from linreg_gui.core.theory import predicted_steps

__all__ = ["Kind", "Remedy", "Verdict", "judge"]

Kind = Literal[
    "converged", "zigzag", "diverged", "crawling", "noise floor", "jitter", "flat", "short"
]

_SLOW_STEPS = 2000


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    sentence: str
    remedy: Remedy | None = None


@np.errstate(all="ignore")
def judge(plan: Plan, at: Snapshot) -> Verdict:
    if at.status == "converged":
        return _converged(plan, at)
    if at.status == "diverged" or at.ending == "overflow":
        # Diverged is a status, and step 0 never has it.
        opening = "Diverged" if at.step else "The first step overflows"
        rate = plan.undecayed_rate(max(0, at.step - 1))
        return Verdict("diverged", f"{opening}: {_too_large(plan, rate)}.", safer_rate(plan, rate))
    return _settled(plan, at) or _unstable(plan, at) or _on_its_way(plan, at)


def _too_large(plan: Plan, rate: float) -> str:
    limit = full_batch_limit(plan.problem, plan.run)
    if plan.stochastic:
        batches = "single rows" if plan.batch_size == 1 else f"batches of {plan.batch_size:,} rows"
        return f"α = {number(rate)} is too large for {batches}"
    if rate <= limit:
        return f"α = {number(rate)} is too large for this data"
    digits = next((d for d in range(3, 17) if number(rate, d) != number(limit, d)), 17)
    return f"α = {number(rate, digits + 1)} is above this data's limit of {number(limit, digits)}"


def _converged(plan: Plan, at: Snapshot) -> Verdict:
    if not at.step:
        return Verdict("converged", "The start is already the exact solution, to seven digits.")
    steps, rate = counted(at.step, "step"), plan.rate(at.step - 1)
    done = f"Converges in {steps}" if at.ending == "converged" else f"Converged within {steps}"
    zigzags = _zigzags(plan, rate) and at.step > 10
    if at.ending == "converged" and at.step > _SLOW_STEPS and not plan.stochastic:
        drag, how = main_drag(plan, at.step), "slowly and zigzagging" if zigzags else "slowly"
        sentence = f"{done}, {how}, because {drag.cause}."
        return Verdict("zigzag" if zigzags else "converged", sentence, drag.remedy)
    if zigzags:
        sentence = f"{done}, zigzagging across the valley: α = {number(rate)} overshoots each time."
        return Verdict("zigzag", sentence, _calmer(plan))
    return Verdict("converged", f"{done}: the exact solution, to seven digits.")


def _settled(plan: Plan, at: Snapshot) -> Verdict | None:
    """A run that has come as near as its noise or its stride allows."""
    if not at_floor(plan, at):
        return None
    decays = plan.run.decay != "none" or plan.run.method == "adagrad"
    if plan.stochastic:
        sentence = f"At SGD's noise floor: each batch pulls its own way, and {_gap(plan, at)}."
        remedy = ALL_ROWS if decays else Remedy("Decay α", run={"decay": "inverse"})
        if _thrown_about(plan, at):
            remedy = safer_rate(plan, plan.rate(at.step))
        return Verdict("noise floor", sentence, remedy)
    if decays:
        return None
    sentence = (
        f"Jittering round the optimum: {plan.run.optimizer.label}'s steps do not shrink with the "
        f"gradient, and {_gap(plan, at)}."
    )
    return Verdict("jitter", sentence, Remedy("Decay α", run={"decay": "exponential"}))


def _unstable(plan: Plan, at: Snapshot) -> Verdict | None:
    """A run that is not moving away for good, but whose rate keeps it from arriving."""
    if not at.step:
        return None
    rate = plan.rate(at.step - 1)
    share = rate / full_batch_limit(plan.problem, plan.run)
    chosen = plan.undecayed_rate(at.step - 1)
    if at.cost > 2 * plan.usual_cost and chosen > plan.automatic_rate(plan.run):
        sentence = f"Overshooting: {_too_large(plan, chosen)}, and the cost has risen."
        return Verdict("jitter", sentence, safer_rate(plan, chosen))
    if at.step >= plan.budget and _thrown_about(plan, at):
        sentence = f"Overshooting: {_too_large(plan, rate)}, and {_gap(plan, at)}."
        return Verdict("jitter", sentence, safer_rate(plan, rate))
    if share > 1 + 1e-12 and (at.step >= plan.budget or share * _felt_share(plan) > 1):
        sentence = f"Overshooting: {_too_large(plan, rate)}, so the run cannot settle."
        return Verdict("jitter", sentence, safer_rate(plan, rate))
    if plan.leaps and 0.9999 < share <= 1 + 1e-12:
        sentence = f"Zigzagging across the valley: α = {number(rate)} is at the edge of stability."
        return Verdict("zigzag", sentence, safer_rate(plan, rate))
    return None


def _thrown_about(plan: Plan, at: Snapshot) -> bool:
    """Whether batches at a rate well above the safe one keep the cost far from the minimum."""
    bold = plan.stochastic and plan.rate(at.step) > 3 * plan.automatic_rate(plan.run)
    return bold and at.excess > plan.problem.minimum


def _felt_share(plan: Plan) -> float:
    """How much of the steepest curvature is left once the lasso has pinned weights at zero."""
    problem = plan.problem
    if not problem.model.l1:
        return 1.0
    free = problem.optimum != 0
    felt = np.linalg.eigvalsh(problem.objective.hessian[np.ix_(free, free)]).max(initial=0)
    return float(felt / problem.curvatures[0])


def _on_its_way(plan: Plan, at: Snapshot) -> Verdict:
    rate = plan.rate(at.step)
    left = _steps_left(plan, at)
    remain = _gap(plan, at) if left is None else _steps_remain(left)
    hopeless = at.step + (left or 0) >= plan.budget
    if at.ending in ("cost", "gradient"):
        sign = "a flat cost" if at.ending == "cost" else "a small gradient"
        where = "short of seven digits" if _digits(plan, at) >= 2 else "far from the optimum"
        remedy = main_drag(plan, at.step).remedy if hopeless else RUN_ON
        remedy = remedy and replace(remedy, run={**remedy.run, **RUN_ON.run})
        return Verdict("flat", f"Stopped on {sign} at step {at.step:,}, {where}: {remain}.", remedy)
    if plan.run.decay == "exponential" and rate < 1e-3 * plan.undecayed_rate(at.step):
        sentence = f"Stalled: α decayed before the run arrived, and {remain}."
        return Verdict("crawling", sentence, no_decay(plan))
    if hopeless or (left or 0) > max(_SLOW_STEPS, 10 * at.step):
        drag = main_drag(plan, at.step)
        sentence = (
            f"Crawling: {remain}, because {drag.cause}."
            if left
            else f"Crawling, because {drag.cause}: {remain}."
        )
        return Verdict("crawling", sentence, drag.remedy)
    opening = "Zigzagging across the valley" if _zigzags(plan, rate) else "Not there yet"
    when = f" after {counted(at.step, 'step')}" if at.step else ""
    return Verdict("short", f"{opening}{when}: {remain}.", RUN_ON if at.ending else None)


def _zigzags(plan: Plan, rate: float) -> bool:
    plain = plan.leaps and not plan.run.beta
    return plain and 0.75 < rate / plan.problem.stability_limit <= 1 + 1e-12


def _calmer(plan: Plan) -> Remedy | None:
    """The automatic rate, if it arrives sooner."""
    automatic = plan.automatic_rate(plan.run)
    steps, fewer = predicted_steps(plan, np.array([plan.alpha, automatic]))
    return use_rate(automatic) if fewer < steps else None


def _steps_left(plan: Plan, at: Snapshot) -> float | None:
    """None where theory cannot tell."""
    rate = plan.rate(at.step)
    if plan.limit is None or rate > plan.limit or any(s > at.step for s, _ in plan.run.branches):
        return None
    return float(predicted_steps(plan, np.array([rate]), at.theta)[0])


def _steps_remain(steps: float) -> str:
    if steps > 1e15:
        return "more steps remain than could ever be taken"
    rounded = max(1, int(float(f"{steps:.2g}")))
    return f"about {counted(rounded, 'step')} {'remains' if rounded == 1 else 'remain'}"


def _digits(plan: Plan, at: Snapshot) -> int:
    """How many of the seven digits the worst parameter has."""
    miss = float(plan.problem.misses(at.theta - plan.problem.optimum))
    return min(6, math.floor(7 - math.log10(miss))) if 1 < miss < math.inf else 0


def _gap(plan: Plan, at: Snapshot) -> str:
    """How far there is to go, by whichever measure says most."""
    minimum, digits = plan.problem.minimum, _digits(plan, at)
    if 1e-6 * minimum < at.excess < minimum:
        return f"the cost is {number(100 * at.excess / minimum, 2)}% above the minimum"
    if digits >= 2:
        return f"the parameters are right to {digits} digits"
    if at.excess <= 1e-6 * minimum:
        return "the cost is all but minimal, yet the parameters are not right"
    if at.cost < 1e6 * minimum:
        return f"the cost is {number(float(f'{at.cost / minimum:.2g}'))} times the minimum"
    return f"the cost is still {number(at.cost, 2)}"
