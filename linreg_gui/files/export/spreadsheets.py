"""CSV exports: the parameters, the history, and predictions with their residuals."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import functions_to_invert, inputs_of, inverted
from linreg_gui.data.table import Column
from linreg_gui.experiment.history import check_history_size, history_blocks
from linreg_gui.files.date_text import iso_dates
from linreg_gui.files.escaping import delimited_text, spreadsheet_text
from linreg_gui.files.export.baselines import EPOCH, baselines, dates
from linreg_gui.files.export.report import Export
from linreg_gui.files.export.report_entries import EXACT
from linreg_gui.files.predictions import (
    actual_values,
    coded_columns,
    matching_columns,
    why_no_prediction,
)
from linreg_gui.model.fit import METRICS

_BLOCK_CELLS = 100_000


def render_parameters(export: Export) -> Iterator[str]:
    """For each model, a row for each run and then one for the exact solution."""
    parts, several = export.by_model, export.models_differ
    names = _united(part.outcome.problem.dataset.term_names for part in parts)
    before = [*["model"] * several, "holds", "status", "method", "alpha", "steps", "intercept"]
    after = ["cost", *METRICS]
    if any(part.outcome.problem.holdout for part in parts):
        after += [f"holdout_{name}" for name in METRICS]
    after += ["convention"] if export.predict is None else ["prediction", "convention"]
    after += ["coding"] * any(part.report["coding"] for part in parts)
    after += ["left_out"] * any(part.report["data"]["left_out"] for part in parts)
    after += _united(map(_judgement, parts))
    yield _line([*before, *_distinct_headers(names, before + after), *after])
    for part, label in zip(parts, export.model_labels, strict=True):
        report = part.report
        for entry in [*report["runs"], report["exact"] | {"holds": EXACT}]:
            held = {f"holdout_{key}": v for key, v in (entry["holdout_metrics"] or {}).items()}
            fields = report | entry.get("settings", {}) | entry | (entry["metrics"] or {}) | held
            fields |= _judgement(part) if "status" not in entry else {}
            fields["model"], fields["coding"] = label, " ".join(report["coding"])
            fields["left_out"] = " ".join(map(str, report["data"]["left_out"]))
            coefficients = map((entry["coefficients"] or {}).get, names)
            yield _line([*map(fields.get, before), *coefficients, *map(fields.get, after)])


def _united(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(groups)))


def _judgement(export: Export) -> dict[str, Any]:
    """The columns that only the exact solution fills."""
    problem, exact = export.outcome.problem, export.report["exact"]
    columns: dict[str, Any] = {}
    if exact["intervals"]:
        lead = ["intercept"] * problem.model.intercept
        names = lead + _distinct_headers(problem.dataset.term_names, lead)
        for name, error, ends in zip(
            names, exact["standard_errors"], exact["intervals"], strict=True
        ):
            headers = (f"{prefix}({name})" for prefix in ("standard_error", "low_95", "high_95"))
            columns.update(zip(headers, (error, *ends), strict=True))
    if folded := exact["cross_validation"]:
        columns |= {"folds": folded["folds"], "cross_validation_rmse": folded["rmse"]}
    if exact["caution"]:
        columns["caution"] = exact["caution"]["sentence"]
    return columns


def render_history(export: Export) -> Iterator[str]:
    """A row for each step of each run. A diverged run has its θ and cost, but no line.

    A term that a run's model lacks is blank.
    """
    outcome = export.outcome
    problems, several = [part.problem for part in outcome.by_model], len(outcome.runs) > 1
    largest = max(problems, key=lambda problem: problem.size)
    check_history_size(largest, [at.step for _, at in outcome.runs], export.every)
    before = [*["run"] * several, "step", "alpha", "cost", "intercept"]
    thetas = [f"theta{j + (not largest.model.intercept)}" for j in range(largest.size)]
    terms = _united(problem.dataset.term_names for problem in problems)
    zeros = _united(_zeros(problem.dataset) for problem in problems)
    names = _distinct_headers([*terms, *zeros], before + thetas)
    yield _line([*before, *names[: len(terms)], *thetas, *names[len(terms) :]])
    done, total = 0, sum(at.step + 1 for _, at in outcome.runs)
    for number, (plan, at) in enumerate(outcome.runs, 1):
        dataset, own_zeros = plan.problem.dataset, _zeros(plan.problem.dataset)
        for block in history_blocks(plan, at.step, export.every):
            export.progress(min(1, done / total))
            done += len(block.step) * export.every
            line = np.column_stack([block.intercept, block.coefficients])
            if at.fit is None:
                line[:] = np.nan
            blank = np.full(len(line), np.nan)
            coefficients = dict(zip(dataset.term_names, line.T[1:], strict=True))
            cells = [
                *[np.full(len(line), number)] * several,
                *(block.step, block.alpha, block.cost, line[:, 0]),
                *(coefficients.get(term, blank) for term in terms),
                *block.theta.T,
                *[blank] * (largest.size - plan.problem.size),
                *(np.zeros(len(line)) if name in own_zeros else blank for name in zeros),
            ]
            if len(line):
                yield _rows(cells)


def _zeros(dataset: Dataset) -> list[str]:
    """Where a date or a category adds nothing. As columns of zeros, they keep a table numeric."""
    zeros = [f"{column.name}={EPOCH} (day 0)" for column in dates(dataset)]
    return zeros + [f"{c.name}={c.levels[i]} (baseline)" for c, i in baselines(dataset).items()]


def render_predictions(export: Export) -> Iterator[str]:
    """A row for each of the table's rows. The residual is actual less predicted."""
    outcome = export.outcome
    fit, dataset = outcome.require_fit(), outcome.problem.dataset
    table = export.other or dataset.table
    columns = matching_columns(dataset, table)
    predicted = dataset.predict(fit.intercept, fit.coefficients, coded_columns(dataset, columns))
    results: dict[str, NDArray[Any]] = {"predicted": predicted}
    if actual := actual_values(dataset, table):
        columns += [column for column in actual[0] if column not in columns]
        with np.errstate(all="ignore"):
            results["residual"] = actual[1] - predicted
    if (target := dataset.target).derivation:
        results["units"] = np.full(table.rows, spreadsheet_text(target.name), dtype=object)
    if functions_to_invert(target):
        results[f"predicted {inputs_of([target])[0].name}"] = inverted(target, predicted)
    results["note"] = notes = np.full(table.rows, "", dtype=object)
    if export.other is None:
        notes[dataset.skipped] = "skipped"
        notes[dataset.rows_left_out] = "left out"
        if dataset.holdout:
            notes[dataset.holdout.indices] = "held out"
    if (unanswered := ~np.isfinite(predicted)).any():
        reasons = why_no_prediction(dataset, columns[: len(dataset.inputs)])[unanswered].tolist()
        written = {why: spreadsheet_text(why or "too large to compute") for why in set(reasons)}
        notes[unanswered] = [written[why] for why in reasons]
        if export.other is None:
            both = dataset.rows_left_out[unanswered[dataset.rows_left_out]]
            notes[both] = "left out; " + notes[both]

    place = table.place_word
    yield _line([place, *_distinct_headers([c.name for c in columns], [place, *results]), *results])
    cells = [table.place_numbers, *map(_cells_of, columns), *results.values()]
    count = max(1, _BLOCK_CELLS // len(cells))
    for first in range(0, table.rows, count):
        export.progress(first / table.rows)
        yield _rows([column[first : first + count] for column in cells])


def _cells_of(column: Column) -> NDArray[Any]:
    values = column.values
    if column.kind == "text":
        levels = np.array([*map(spreadsheet_text, column.levels), ""], dtype=object)
        return levels[np.nan_to_num(values, nan=-1).astype(np.intp)]
    if column.kind == "date":
        return iso_dates(values)
    return values


def _distinct_headers(names: Iterable[str], taken: Sequence[str]) -> list[str]:
    """The user's column may be called cost or step, and a header needs distinct names."""
    written = [spreadsheet_text(name) for name in names]
    used, headers = set(taken), []
    for name in written:
        header = name
        while header in used or (header != name and header in written):
            header += " (data)"
        used.add(header)
        headers.append(header)
    return headers


def _line(cells: Sequence[object]) -> str:
    return delimited_text([cells], ",")


def _rows(columns: Sequence[NDArray[Any]]) -> str:
    # Arrow writes the shortest exact digits several times faster than repr, but is slow to load.
    import pyarrow
    import pyarrow.csv

    arrays = [
        pyarrow.array(column, mask=~np.isfinite(column) if column.dtype == float else column == "")
        for column in columns
    ]
    sink = io.BytesIO()
    table = pyarrow.table(arrays, names=[""] * len(arrays))
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=False))
    return sink.getvalue().decode()
