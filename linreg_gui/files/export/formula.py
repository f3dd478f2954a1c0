"""The fitted line as a spreadsheet formula, for row 2 of a sheet laid out as the table is."""

import re
from collections.abc import Iterator
from itertools import groupby

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import exactly
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import categories_of, inputs_of
from linreg_gui.data.features import Term
from linreg_gui.data.table import Column
from linreg_gui.files.cell_names import cell_name
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.baselines import baseline_notes
from linreg_gui.files.export.derivations import Language, used_features, used_inputs
from linreg_gui.files.export.report import Export
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem

MOST_CHARACTERS = 8192
"""Excel takes no longer formula."""
_QUOTED_CHARACTERS = 120
"""Excel takes 255 between quotes, and counts some characters twice."""
_EPOCH = "DATE(1970,1,1)"
_HOLDS = {"number": "a number", "boolean": "1 or 0", "date": "a date", "text": "text"}


def render_formula(export: Export) -> Iterator[str]:
    """The formula, then what each cell holds."""
    outcome = export.outcome
    dataset = outcome.problem.dataset
    text = formula(outcome.problem, outcome.require_fit())
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The formula would have {len(text):,} characters, and a spreadsheet takes "
            f"{MOST_CHARACTERS:,}; choose fewer features, or export the parameters as CSV."
        )
    lines = [text, f"It gives {_described(dataset.target)}."]
    lines += [f"{_cell(dataset, c)} holds {_described(c)}." for c in used_inputs(dataset)]
    lines += [f"In the formula, {note[0].lower()}{note[1:]}" for note in baseline_notes(dataset)]
    yield "".join(printable(line) + "\n" for line in lines)


def formula(problem: Problem, fit: Fit) -> str:
    """An empty cell or an unknown category gives #N/A, where arithmetic would take it for 0."""
    dataset = problem.dataset
    parts = [_signed(fit.intercept)] if problem.model.intercept else []
    tests = {c: _level_tests(dataset, c) for c in categories_of(used_features(dataset))}
    language = Language(
        lambda column: _value(dataset, column),
        lambda category, level: f"({tests[category][level]})",
        "*",
        {"log": "LN(%s)", "sqrt": "SQRT(%s)"},
    )
    for term, value in zip(dataset.terms, fit.coefficients.tolist(), strict=True):
        parts.append(f"{_signed(value)}*{_raised(language.base(dataset, term), term)}")
    checks = [f'({_cell(dataset, c)}<>"")' for c in used_inputs(dataset) if c.kind != "text"]
    checks += [f"OR({','.join(levels.values())})" for levels in tests.values()]
    parts += ["+" + _EPOCH] * (dataset.target.kind == "date")
    total = "".join(parts).removeprefix("+")
    return f"=IF({'*'.join(checks)},{total},NA())" if checks else f"={total}"


def _cell(dataset: Dataset, column: Column) -> str:
    return cell_name(2, dataset.table.names.index(column.name))


def _described(column: Column) -> str:
    unit = f" without its unit (12 for 12 {column.unit})" if column.unit else ""
    return f"“{column.name}”, as {_HOLDS[column.kind]}{unit}"


def _value(dataset: Dataset, column: Column) -> str:
    # A spreadsheet counts days from 1900 or 1904, and this difference is right for either.
    cell = _cell(dataset, column)
    return f"({cell}-{_EPOCH})" if column.kind == "date" else cell


def _raised(base: str, term: Term) -> str:
    base = f"({base}{_signed(-term.origin)})" if term.origin else base
    return base if term.power == 1 else f"{base}^{term.power}"


def _level_tests(dataset: Dataset, category: Column) -> dict[int, str]:
    """Whether the cell holds each level. Letter case and spaces count if they tell two apart."""
    cell = _cell(dataset, *inputs_of([category]))
    levels = {code: level for level, code in dataset.levels_met[category].items()}
    if category.derivation:
        return {code: f"{cell}={level}" for code, level in levels.items()}
    trimmed = {code: re.sub(" +", " ", level).strip(" ") for code, level in levels.items()}
    if len({level.lower() for level in trimmed.values()}) < len(levels):
        return {code: f"EXACT({cell},{_quoted(level)})" for code, level in levels.items()}

    def lowered(level: str) -> str:
        # Beyond ASCII, programs differ on what lower case is.
        return _quoted(level.lower()) if level.isascii() else f"LOWER({_quoted(level)})"

    return {code: f"LOWER(TRIM({cell}))={lowered(level)}" for code, level in trimmed.items()}


def _quoted(text: str) -> str:
    pieces = []
    for shown, run in groupby(text, lambda character: printable(character) == character):
        if shown:
            parts = re.findall(f".{{1,{_QUOTED_CHARACTERS}}}", "".join(run))
            pieces += ['"' + part.replace('"', '""') + '"' for part in parts]
        else:
            pieces += [f"{'CHAR' if c.isascii() else 'UNICHAR'}({ord(c)})" for c in run]
    return "&".join(pieces) or '""'


def _signed(value: float) -> str:
    return ("-" if value < 0 else "+") + exactly(abs(value))
