"""The parts that a message is made of, each from the facts of an account."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.notation import counted, number
from linreg_gui.diagnosis.check.account import Account, Departure
from linreg_gui.diagnosis.check.faults import FAULTS, Fault
from linreg_gui.optimize.rules import METHODS

_SCALINGS = {
    "zscore": "z-scored features (sample deviation)",
    "zscore-pop": "z-scored features",
    "minmax": "min–max scaled features",
    "none": "",
}
_LOG_MORE = (
    "To settle it, log every parameter after each of the first 20 steps, with all its digits"
)
_SHOWN_PARAMETERS = 6
_ALL_BUT_BEST = 1e-5
"""A cost within this share of the minimum would be written with the same five digits."""


@dataclass(frozen=True)
class FinalStatus:
    """Where the logged run stands at its last row."""

    status: str | None
    limit: float | None
    """The rate above which the right loop diverges, under half MSE."""


def descent(account: Account) -> str:
    """Such as “gradient descent with momentum (β = 0.9) at α = 0.01”."""
    settings = account.settings
    method, size = str(settings["method"]), settings.get("batch_size")
    name = METHODS[method].label if METHODS[method].adaptive else "gradient descent"
    if size:
        name = "stochastic gradient descent, one row at a time"
        name = name if size == 1 else f"gradient descent on batches of {size} rows"
    if "momentum" in settings:
        kind = "Nesterov momentum" if method == "nesterov" else "momentum"
        name += f" with {kind} (β = {number(float(settings['momentum']))})"
    if "l2" in settings:
        l2 = float(settings["l2"])
        name += (
            f" with a ridge penalty (l2 = {number(l2)}, or {number(l2 * account.setup.rows)} / m)"
        )
    name = joined(name, "" if account.fault else account.detail)
    alpha = account.record.alpha if account.factor else account.rate
    return f"{name}{',' * bool(size)} at α = {number(alpha)}"


def conventions(account: Account) -> str:
    """All that had to be worked out, and that the learner should recognise."""
    record, setup, said = account.record, account.setup, list(account.clues)
    if account.rate and record.alpha and not account.factor:
        ratio = account.rate / record.alpha
        # Enough digits to show that the ratio is not 1.
        digits = int(np.clip(2 - np.log10(abs(ratio - 1) + 1e-12), 4, 12))
        hint = ", so check α and what you divide by" * (account.outcome in ("right", "fault"))
        said.append(
            f"Its rate is {number(ratio, digits)} times the α of {number(record.alpha)} that "
            f"you gave{hint}."
        )
    elif account.factor and account.factor.reason:
        said.append(
            f"{account.factor.reason}, so your α of {number(record.alpha)} acts as "
            f"{number(account.rate)}."
        )
    elif account.rate and not record.alpha and account.outcome == "right":
        said.append(
            f"That α is for half MSE; if your gradient has MSE's 2, yours is "
            f"{number(account.rate / 2)}."
        )
    if scaling := setup.rescaled or _SCALINGS[setup.problem.model.scale]:
        back = ", and logs θ in the data's own units" * setup.in_data_units
        said.append(f"It works on {scaling}{back}.")
    if not setup.intercept:
        said.append("It fits no intercept.")
    elif setup.columns[0] > 0 and not record.names:
        said.append("The intercept comes last in your θ; here it is called θ₀.")
    if account.form and not account.has_fault_in("cost"):
        when = {0: "", -1: ", taken before each update", 1: ", taken one update later"}
        said.append(f"Your cost is {account.form.name}{when[account.shift]}.")
    if account.single:
        said.append("It computes in single precision.")
    return joined(*said)


def outlook(account: Account, ending: FinalStatus) -> str:
    record, setup = account.record, account.setup
    if ending.status == "diverged":
        overflow = "" if record.overflow is None else " That is why the log ends in NaN or inf."
        if ending.limit and account.rate and account.rate > ending.limit:
            return too_large(account, ending.limit, overflow)
        return f"It diverges, so lower α or normalize the features.{overflow}"
    if record.overflow is not None:
        return f"From step {record.overflow:,} on it holds NaN or inf, which was not checked."
    if ending.status == "converged":
        return "It has reached the best fit."
    if account.path is None or "l2" in account.settings:
        return ""
    form = account.form if account.form and account.form.convention else None
    factor, name = (form.factor, form.name) if form else (1, "half MSE")
    cost, least = factor * float(setup.cost(account.path[-1])), factor * setup.problem.minimum
    least *= least > 1e-20 * factor * setup.cost_at_zero  # A perfect fit, but for rounding.
    if cost - least < _ALL_BUT_BEST * least:
        return f"It has all but reached the best fit, with {name} at {number(cost, 5)}."
    return f"It ends with {name} at {number(cost, 5)}; the least possible is {number(least, 5)}."


def too_large(account: Account, limit: float, aside: str = "") -> str:
    own = limit / account.factor.multiple if account.factor else limit
    raw = account.setup.problem.model.scale == "none" and not account.setup.rescaled
    return (
        f"A rate of {number(account.rate)} is above this data's limit of {number(limit, 3)}, so "
        f"each step overshoots by more than the last.{aside} Use an α below {number(own, 3)}, such "
        f"as {number(own / 2, 1)}{', or normalize the features' * raw}."
    )


def also(account: Account) -> str:
    rivals = account.rivals
    return f" A loop that {gists(rivals)} fits as well, so check that too." if rivals else ""


def cause(account: Account, fault: Fault) -> str:
    return fault.cause.format(detail=account.detail)


def first_wrong(account: Account, at: Departure) -> tuple[str, tuple[tuple[str, str, str], ...]]:
    step, label = account.step_of(at.row), int(account.record.steps[at.row])
    own = f" (numbered {label:,} in your log)" * (account.record.numbered and label != step)
    alpha = account.record.alpha if account.factor else at.rate
    names = [*account.setup.names(account.record), "cost"]
    shown = np.flatnonzero(~np.isnan(at.logged))
    apart = np.abs(at.logged - at.right) / (np.abs(at.logged) + np.abs(at.right) + 1e-300)
    shown = np.sort(shown[np.argsort(-apart[shown], kind="stable")[:_SHOWN_PARAMETERS]])
    # Enough digits to show the difference.
    digits = int(np.clip(2 - np.log10(np.nanmax(apart) + 1e-17), 4, 15))
    table = tuple(
        (names[j], number(at.logged[j], digits), number(at.right[j], digits)) for j in shown
    )
    leaves = "first goes wrong" if account.outcome == "fault" else "leaves plain descent"
    subject = (
        "The log" if account.anchored else "Taking your first logged step as the start, the log"
    )
    return f"{subject} {leaves} at step {step:,}{own}. With α = {number(alpha)}:", table


def all_rows(account: Account) -> str:
    record = account.record
    what = counted(len(record), "logged step" if record.thetas.width else "logged cost")
    return f"your {what} to the last digit" if not account.single else f"your {what}"


def gists(faults: tuple[Fault, ...]) -> str:
    first = [fault.gist for fault in faults[:3]]
    more = [f"has one of {len(faults) - 3} other faults"] if len(faults) > 4 else []
    return ", or that ".join(first + (more or [fault.gist for fault in faults[3:]]))


def ruled_out(rivals: tuple[Fault, ...]) -> str:
    names = [f.name for f in FAULTS.values() if f.place == "update" and f not in rivals]
    return f"The other known faults do not fit ({', '.join(names)})." if names else ""


def what_next(account: Account) -> str:
    alpha = "" if account.record.alpha else ", and say which α you used"
    return f"{_LOG_MORE}{alpha}."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
