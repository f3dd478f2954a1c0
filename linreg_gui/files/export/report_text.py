"""The report as a table for people: a column for each run, and one for the exact solution."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from linreg_gui.basics.notation import listed, number
from linreg_gui.experiment.comparisons import labels
from linreg_gui.experiment.models import OTHER_ROWS, on_the_same_rows
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.answers import lesson_lines
from linreg_gui.files.export.digits import DIGITS, digits_needed
from linreg_gui.files.export.equations import equation_text, term_labels
from linreg_gui.files.export.report import Export
from linreg_gui.model.fit import METRICS, Fit

_MOST_COLUMNS = 6


_Row = tuple[str, list[str]]


class _Column(NamedTuple):
    title: str
    entry: dict[str, Any]
    fit: Fit | None


def render_text(export: Export) -> Iterator[str]:
    """Where the runs' models differ, a section for each, and then their errors side by side."""
    outcome = export.outcome
    models = [outcome.place_of(index)[0] for index in range(len(outcome.runs))]
    lines = [*lesson_lines(export.report["lesson"]), ""] if export.lesson else []
    for place, (part, label) in enumerate(zip(export.by_model, export.model_labels, strict=True)):
        titles = [f"Run {index + 1}" for index, model in enumerate(models) if model == place]
        section = _one_model(part, titles)
        lines += [f"== {label} ==", *section, ""] if export.models_differ else section
    if export.models_differ:
        lines += ["== Errors ==", *_aligned(_errors(export))]
        if not on_the_same_rows([part.problem for part in outcome.by_model]):
            lines.append(OTHER_ROWS)
    yield "".join(printable(line) + "\n" for line in lines)


def _errors(export: Export) -> list[list[str]]:
    runs, names = export.report["runs"], labels([plan for plan, _ in export.outcome.runs])
    columns = {"Status": [run["status"] for run in runs]}
    # The RMSE favours the squared loss, so the MAE joins it where the losses differ.
    for key in ("rmse", "mae") if len({run["model"]["loss"] for run in runs}) > 1 else ("rmse",):
        for title, part in (("Training", "metrics"), ("Hold-out", "holdout_metrics")):
            columns[f"{title} {METRICS[key]}"] = [run[part] and run[part][key] for run in runs]
    folded = [run["exact"]["cross_validation"] for run in runs]
    columns["Cross-validated RMSE"] = [each and each["rmse"] for each in folded]
    known = {title: values for title, values in columns.items() if set(values) != {None}}
    rows = [
        [printable(f"Run {i + 1} ({name})"), *(_shown(v[i], DIGITS) for v in known.values())]
        for i, name in enumerate(names)
    ]
    return [["", *known], *rows]


def _one_model(export: Export, run_titles: Sequence[str]) -> list[str]:
    outcome = export.outcome
    report = export.report
    data, runs = report["data"], report["runs"]
    dataset = outcome.problem.dataset
    condition = number(report["condition_number"]) if report["condition_number"] else "infinite"
    limit = report["stability_limit"]
    lines = [
        f"{data['target']} from {listed(data['features'], 12)}: {dataset.row_counts}",
        *dataset.leaving_out,
        report["convention"],
        f"Stability limit {number(limit)}, condition number {condition}"
        if limit
        else f"Condition number {condition}",
    ]
    titles = [*run_titles, "Exact"]
    fits = [*(at.fit for _, at in outcome.runs), outcome.problem.exact]
    columns = list(map(_Column, titles, [*runs, report["exact"]], fits))
    for first in range(0, len(columns), _MOST_COLUMNS):
        lines += ["", *_table(export, columns[first : first + _MOST_COLUMNS])]
    exact = report["exact"]
    if exact["intervals"]:
        lines += ["", *_aligned(_uncertainty(export))]
    if folded := exact["cross_validation"]:
        rmse = number(folded["rmse"], DIGITS)
        lines += [
            "",
            f"Cross-validated RMSE of the exact solution, {folded['folds']:,} folds: {rmse}",
        ]
    if exact["caution"]:
        lines += ["", exact["caution"]["sentence"]]
    title, fit = "Exact", outcome.problem.exact
    if runs and not outcome.diverged:
        title, fit = titles[outcome.best], outcome.require_fit()
    return [*lines, "", f"{title}: {equation_text(outcome.problem, fit)}", *report["coding"]]


def _table(export: Export, columns: Sequence[_Column]) -> Iterator[str]:
    rows: list[list[str]] = [["", *(column.title for column in columns)]]
    for section in _sections(export, columns):
        shown = [[printable(label), *cells] for label, cells in section if any(cells)]
        rows += shown
        rows += [[""] * len(rows[0])] * bool(shown)
    return _aligned(rows[:-1])


def _uncertainty(export: Export) -> list[list[str]]:
    problem, exact = export.outcome.problem, export.report["exact"]
    names = ["Intercept"] * problem.model.intercept + term_labels(problem.dataset)
    rows = [["Exact solution", "Standard error", "95% from", "to"]]
    for label, error, ends in zip(names, exact["standard_errors"], exact["intervals"], strict=True):
        rows.append(["  " + printable(label), *(number(value, DIGITS) for value in (error, *ends))])
    return rows


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        right = (cell.rjust(width + 3) for cell, width in zip(cells, widths[1:], strict=True))
        yield (label + " " * (widths[0] - _width(label)) + "".join(right)).rstrip()


def _sections(export: Export, columns: Sequence[_Column]) -> list[list[_Row]]:
    problem, symbols = export.outcome.problem, export.report["symbols"]
    needed = [digits_needed(problem, column.fit) if column.fit else DIGITS for column in columns]

    def row(label: str, *path: str | int, in_full: bool = False) -> _Row:
        values: list[Any] = [column.entry for column in columns]
        for key in path:
            values = [v.get(key) if isinstance(v, dict) else v and v[key] for v in values]
        return label, list(map(_shown, values, needed if in_full else [DIGITS] * len(values)))

    terms = zip(term_labels(problem.dataset), problem.dataset.term_names, strict=True)
    # Unscaled, θ is the coefficients over again.
    raw = problem.model.scale == "none"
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
            *([row("Intercept", "intercept", in_full=True)] if problem.model.intercept else []),
            *(row(label, "coefficients", name, in_full=True) for label, name in terms),
        ],
        [row("Prediction", "prediction", in_full=True)],
        [
            row("Cost J", "cost"),
            *(row(label, "metrics", key) for key, label in METRICS.items()),
            *(row(f"Hold-out {label}", "holdout_metrics", key) for key, label in METRICS.items()),
        ],
        [row(symbol, "theta", index, in_full=raw) for index, symbol in enumerate(symbols)],
    ]


def _shown(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return number(value, digits)
    return f"{value:,}" if isinstance(value, int) else value or ""


def _width(text: str) -> int:
    """How many cells of a terminal the text takes."""
    marks = (mark for mark in text if not unicodedata.combining(mark))
    return sum(1 + (unicodedata.east_asian_width(mark) in "WF") for mark in marks)
