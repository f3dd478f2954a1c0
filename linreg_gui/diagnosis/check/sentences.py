"""An account of a log in plain words, with the numbers."""

import numpy as np

from linreg_gui.basics.notation import number
from linreg_gui.basics.wording import Wording
from linreg_gui.diagnosis.check.account import Account
from linreg_gui.diagnosis.check.faults import FAULTS
from linreg_gui.diagnosis.check.phrases import (
    FinalStatus,
    all_rows,
    also,
    cause,
    conventions,
    descent,
    first_wrong,
    gists,
    joined,
    outlook,
    ruled_out,
    too_large,
    what_next,
)


def wording(account: Account, ending: FinalStatus) -> Wording:
    headline, paragraphs, advice = _WORDS[account.outcome](account, ending)
    caption, table = first_wrong(account, account.departure) if account.departure else ("", ())
    mend = account.fault.mend if account.fault and account.outcome == "fault" else ()
    return Wording(headline, _said(paragraphs), caption, table, mend, _said(advice))


_Words = tuple[str, list[str], list[str]]
"""A headline, what was found, and advice."""
_IF_UNMEANT = {
    "momentum": "If you did not mean to use momentum, look for a gradient or a θ that is left "
    "over from the step before.",
    "l2": "If you did not mean to add a penalty, look for something that shrinks the weights at "
    "every step.",
}


def _right(account: Account, ending: FinalStatus) -> _Words:
    headline = f"Correct. Your loop is {descent(account)}."
    if ending.status == "diverged":
        headline = f"Correct, but α is too large. Your loop is {descent(account)}."
    notes = [
        f"One thing this log cannot show: on this data, a loop that {fault.gist} can give the "
        "very same numbers. A run on features that are not centred would show it."
        for fault in account.harmless[:1]
    ]
    notes += [words for setting, words in _IF_UNMEANT.items() if setting in account.settings]
    reproduced = f"That reproduces {all_rows(account)}."
    return headline, [joined(reproduced, conventions(account)), outlook(account, ending)], notes


def _fault(account: Account, ending: FinalStatus) -> _Words:
    fault = account.fault
    assert fault
    found = ""
    if (account.rate and account.path is not None) or account.departure:
        found = f"A loop with this fault reproduces {all_rows(account)}, and no right one does."
        found += also(account)
    after = ""
    if fault.place == "update" and account.rate and ending.limit and account.rate > ending.limit:
        after = joined("Once it is mended, lower α too.", too_large(account, ending.limit))
    if fault.place == "update" and account.record.costs.width and not account.form:
        after = joined(after, "Your logged costs were not reproduced, so check again afterwards.")
    paragraphs = [cause(account, fault), joined(found, conventions(account))]
    return f"Found it: your loop {fault.gist}.", paragraphs, [after]


def _rivals(account: Account, ending: FinalStatus) -> _Words:
    if len(account.rivals) > 3:
        both = (
            f"A right loop can give {all_rows(account)}, but so can one that "
            f"{gists(account.rivals)}."
        )
        return "Cannot tell from so little.", [both], [what_next(account)]
    headline = "Nothing looks wrong, but it is not certain."
    agrees = (
        f"Right {descent(account)} reproduces {all_rows(account)}. With these digits, so would "
        f"a loop that {gists(account.rivals)}."
    )
    paragraphs = [agrees, joined(conventions(account), outlook(account, ending))]
    advice = what_next(account)
    if not account.setup.intercept and not account.record.thetas.width:
        advice = joined(
            "If your model has no intercept on purpose, say so and check again.", advice
        )
    return headline, paragraphs, [joined(ruled_out(account.rivals), advice)]


def _suspect(account: Account, _: FinalStatus) -> _Words:
    fault = account.fault
    assert fault
    close = (
        f"Such a loop reproduces {all_rows(account)}, but a right one comes too close for that to "
        f"be proof.{also(account)} Here is how that fault goes."
    )
    headline = f"Cannot tell for sure, but check whether your loop {fault.gist}."
    return headline, [close, cause(account, fault)], [what_next(account)]


def _intent(account: Account, ending: FinalStatus) -> _Words:
    found = f"Your loop is {descent(account)}, which reproduces {all_rows(account)}."
    doubt = account.doubt
    shrinkage = float(account.settings.get("l2", 0)) * (account.rate or 0)
    if abs(shrinkage - 1) < 1e-3:
        doubt = (
            "A penalty that strong wipes θ out at every step, which is also what happens if the "
            "update assigns the step and does not subtract it. Look for theta = -alpha * gradient."
        )
    paragraphs = [joined(found, doubt), conventions(account), outlook(account, ending)]
    return "That depends on what you meant.", paragraphs, []


def _scant(account: Account, _: FinalStatus) -> _Words:
    found = (
        f"Right {descent(account)} reproduces {all_rows(account)}, but so few digits could "
        "agree by chance."
    )
    return "Cannot tell from so little.", [found], [what_next(account)]


def _other_costs(account: Account, ending: FinalStatus) -> _Words:
    found = f"Your parameters follow {descent(account)}."
    if account.rivals:
        found += f" With these digits, so would those of a loop that {gists(account.rivals)}."
    costs = "But the costs are not their half MSE, MSE, RSS or RMSE, nor any known slip."
    if account.path is not None:
        row = int(np.flatnonzero(account.record.costs.seen[:, 0])[-1])
        logged, true = account.record.costs.values[row, 0], account.setup.cost(account.path[row])
        costs += (
            f" At step {account.step_of(row):,} you logged {number(logged, 6)}, where half MSE is "
            f"{number(float(true), 6)}."
        )
    advice = (
        "If they are measured on other rows, or averaged over batches, all is well: check again "
        "without them. Otherwise compare your formula with this one:\n    "
        + FAULTS["cost-formula"].mend[0]
    )
    paragraphs = [joined(found, conventions(account)), costs, outlook(account, ending)]
    return "The updates look right, but the costs are unexplained.", paragraphs, [advice]


def _still(account: Account, _: FinalStatus) -> _Words:
    causes = (
        "Every logged step is the same. The usual cause is a history that holds one array many "
        "times over, which history.append(theta.copy()) mends. Otherwise the update may never be "
        "assigned, θ may be an integer array, α may be too small to show in these digits, or the "
        "run may have begun at the best fit."
    )
    return "Cannot tell: nothing in this log changes.", [causes], [what_next(account)]


def _unknown(account: Account, _: FinalStatus) -> _Words:
    tried = (
        "These were tried, on raw and on scaled features, and none fits: plain descent, momentum, "
        "ridge, the adaptive methods, batches in the table's order, and each of the "
        f"{len(FAULTS)} known faults on its own."
    )
    left = (
        "That does not make it wrong. Shuffled mini-batches, a changing α, or other rows than "
        "these (a training split, say) would all end up here, and so would a rare bug or two "
        "bugs at once."
    )
    advice = (
        "To settle it, give exactly the X and y that your loop sees, run it on all the rows at "
        "once with a fixed α, and log every parameter after each of the first 20 steps, with all "
        "its digits."
    )
    return (
        "Cannot tell: no known loop gives these numbers.",
        [joined(*account.clues), tried, left],
        [advice],
    )


_WORDS = {
    "right": _right,
    "fault": _fault,
    "rivals": _rivals,
    "suspect": _suspect,
    "intent": _intent,
    "scant": _scant,
    "other-costs": _other_costs,
    "still": _still,
    "unknown": _unknown,
}


def _said(paragraphs: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, paragraphs))
