"""The faults that can be named, with their words. Their loops are in `faulty_loops.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from linreg_gui.diagnosis.check import faulty_loops
from linreg_gui.diagnosis.check.loops import Loop
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.setups import Setup

_GRADIENT = "gradient = X.T @ (X @ theta - y) / len(y)"
_UPDATE = "theta = theta - alpha * gradient"


@dataclass(frozen=True)
class Fault:
    name: str
    loops: Callable[[Setup, Record], Iterator[Loop]]
    gist: str
    """It follows “a loop that”."""
    cause: str
    """{detail} stands for the `detail` of the loop that reproduced the log."""
    mend: tuple[str, ...]
    """Lines of NumPy."""
    place: Literal["update", "cost", "history"] = "update"
    """The part of the loop that is wrong."""


_FAULTS = (
    Fault(
        "sign",
        faulty_loops.sign,
        "adds the gradient",
        "The gradient points uphill, so adding it makes the cost grow at any α. Either the update "
        "has + for −, or the error is y − prediction where it should be prediction − y.",
        (_GRADIENT, _UPDATE),
    ),
    Fault(
        "sequential",
        faulty_loops.sequential,
        "updates one parameter before computing the next one's slope",
        "It changes {detail}, so the later slope is measured at a point that has already moved. "
        "The cost may still fall, which makes this easy to miss. Compute every slope first, then "
        "update.",
        (_GRADIENT, _UPDATE),
    ),
    Fault(
        "frozen",
        faulty_loops.frozen,
        "never updates a parameter",
        "Nothing ever changes {detail}, so the line cannot reach the best fit. Look for a missing "
        "update, a result that is never assigned, or a loop over the parameters that stops short.",
        (f"{_GRADIENT}  # X has a column of ones", _UPDATE),
    ),
    Fault(
        "uneven",
        faulty_loops.uneven,
        "scales some slopes differently from the others",
        "The slope for {detail}. Every slope needs the same factor in front, or the step no longer "
        "points straight downhill.",
        (f"{_GRADIENT}  # one factor for all",),
    ),
    Fault(
        "broadcast",
        faulty_loops.broadcast,
        "subtracts a row from a column",
        "One of the predictions and y has the shape (m, 1) and the other (m,), so their difference "
        "is an m × m table that compares every prediction with every target. {detail}",
        ("errors = predictions.ravel() - y.ravel()  # shape (m,)",),
    ),
    Fault(
        "missing-feature",
        faulty_loops.missing_feature,
        "leaves the feature out of its slope",
        "It gives {detail} the plain mean of the errors, which is the intercept's slope. A "
        "weight's slope is the mean of each error times that row's feature.",
        ("dw = np.mean(errors * x)  # or X.T @ errors / len(y), for all at once",),
    ),
    Fault(
        "accumulates",
        faulty_loops.accumulates,
        "never zeroes the gradient",
        "Each step adds its gradient to what was left from the step before, {detail}. Start from "
        "zero inside the loop; in PyTorch, call optimizer.zero_grad() before loss.backward().",
        ("gradient = np.zeros_like(theta)  # first thing in every step",),
    ),
    Fault(
        "last-row",
        faulty_loops.last_row,
        "uses only the last row",
        "The sum over the rows has = where it needs +=, or stands outside the loop over them, so "
        "each row overwrites the one before. The line is being fitted to a single point.",
        ("for i in range(len(y)):", "    gradient += (X[i] @ theta - y[i]) * X[i] / len(y)"),
    ),
    Fault(
        "skips-row",
        faulty_loops.skips_row,
        "misses a row",
        "It never uses the {detail} row of the table. Look for a range that starts at 1 or stops "
        "at m − 1, or a first row that was read as a header.",
        ("for i in range(len(y)):  # 0, 1, …, m - 1",),
    ),
    Fault(
        "stale",
        faulty_loops.stale,
        "computes its predictions once, outside the loop",
        "The errors never change, so every step repeats the first, and θ walks in a straight line "
        "past the best fit. Predict again from the new θ in every step.",
        ("for step in range(steps):", "    errors = X @ theta - y"),
    ),
    Fault(
        "integer",
        faulty_loops.integer,
        "keeps θ in an integer array",
        "An array made from whole numbers, such as np.array([0, 0]), drops the fraction of "
        "whatever is stored in it, so small steps are lost altogether.",
        ("theta = np.zeros(X.shape[1])  # or np.array([0.0, 0.0])",),
    ),
    Fault(
        "swapped",
        faulty_loops.swapped,
        "gives each parameter another's slope",
        "The slopes are right, but they arrive in the wrong order: {detail}. Check the order in "
        "which they are returned against the order in which they are unpacked.",
        ("dw, db = np.mean(errors * x), np.mean(errors)", "w, b = w - alpha * dw, b - alpha * db"),
    ),
    Fault(
        "aliased",
        faulty_loops.aliased,
        "appends the same array to its history again and again",
        "The history holds many references to one array, which is changed in place, so every "
        "logged step shows the final value of {detail}. Append a copy.",
        ("history.append(theta.copy())  # in PyTorch, theta.detach().clone()",),
        place="history",
    ),
    Fault(
        "cost-formula",
        faulty_loops.cost_formula,
        "logs a wrong cost",
        "The updates are right, but the cost {detail}.",
        ("cost = np.sum((X @ theta - y) ** 2) / (2 * len(y))",),
        place="cost",
    ),
)
FAULTS = {fault.name: fault for fault in _FAULTS}
"""Of two that reproduce a log equally well, the earlier is named."""
