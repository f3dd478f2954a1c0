"""The report as a table for people: a column for each run, and one for the exact solution."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from linreg_gui.core.notation import counted, listed, number
from linreg_gui.files.equations import DIGITS, equation_text
from linreg_gui.files.inert import printable
from linreg_gui.files.report import Outcome

_MOST_COLUMNS = 6
_METRICS = {"rss": "RSS", "rmse": "RMSE", "r2": "R²"}

_Row = tuple[str, list[Any]]


def render_text(outcome: Outcome) -> Iterator[str]:
    report = outcome.report
    data, runs = report["data"], report["runs"]
    counts = [f"{counted(data['rows_used'], 'row')} used"]
    counts += [f"{data['rows_held_out']:,} of them held out"] * bool(data["rows_held_out"])
    counts += [f"{data['rows_skipped']:,} skipped"] * bool(data["rows_skipped"])
    condition = number(report["condition_number"]) if report["condition_number"] else "infinite"
    lines = [
        f"{data['target']} from {listed(data['features'], 12)}: {', '.join(counts)}",
        report["convention"],
        f"Stability limit {number(report['stability_limit'])}, condition number {condition}",
    ]
    columns = [(f"Run {index}", run) for index, run in enumerate(runs, 1)]
    columns.append(("Exact", report["exact"]))
    for first in range(0, len(columns), _MOST_COLUMNS):
        lines += ["", *_table(outcome, dict(columns[first : first + _MOST_COLUMNS]))]
    title, fit = "Exact", outcome.problem.exact
    if runs and not outcome.diverged:
        title, fit = f"Run {outcome.best + 1}", outcome.require_fit()
    lines += ["", f"{title}: {equation_text(outcome.problem, fit)}"]
    yield "".join(printable(line) + "\n" for line in lines)


def _table(outcome: Outcome, columns: dict[str, dict[str, Any]]) -> Iterator[str]:
    rows: list[list[str]] = [["", *columns]]
    for section in _sections(outcome, list(columns.values())):
        shown = [row for row in section if any(value is not None for value in row[1])]
        rows += [[printable(label), *map(_shown, values)] for label, values in shown]
        rows += [[""] * len(rows[0])] * bool(shown)
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows[:-1]:
        right = (cell.rjust(width + 3) for cell, width in zip(cells, widths[1:], strict=True))
        yield (label + " " * (widths[0] - _width(label)) + "".join(right)).rstrip()


def _sections(outcome: Outcome, columns: Sequence[dict[str, Any]]) -> list[list[_Row]]:
    def row(label: str, *path: str | int) -> _Row:
        values: list[Any] = list(columns)
        for key in path:
            values = [v.get(key) if isinstance(v, dict) else v and v[key] for v in values]
        return label, values

    problem = outcome.problem
    return [
        [
            row("Method", "settings", "method"),
            row("α", "alpha"),
            row("Batch size", "settings", "batch_size"),
            row("Steps", "steps"),
            row("Epochs", "epochs"),
            row("Status", "status"),
        ],
        [
            *([row("Intercept", "intercept")] if problem.model.intercept else []),
            *(row(name, "coefficients", name) for name in problem.dataset.term_names),
        ],
        [row("Prediction", "prediction")],
        [
            row("Cost J", "cost"),
            *(row(label, "metrics", key) for key, label in _METRICS.items()),
            *(row(f"Hold-out {label}", "holdout_metrics", key) for key, label in _METRICS.items()),
        ],
        [row(symbol, "theta", index) for index, symbol in enumerate(outcome.report["symbols"])],
    ]


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return number(value, DIGITS)
    return f"{value:,}" if isinstance(value, int) else value or ""


def _width(text: str) -> int:
    """How many cells of a terminal the text takes."""
    marks = (mark for mark in text if not unicodedata.combining(mark))
    return sum(1 + (unicodedata.east_asian_width(mark) in "WF") for mark in marks)
