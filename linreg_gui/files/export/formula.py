"""The fitted line as a spreadsheet formula, for row 2 of a sheet laid out as the table is."""

import re
from collections.abc import Iterator
from itertools import groupby

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import exactly
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.features import Term
from linreg_gui.data.table import Column
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.baselines import baseline_notes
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
    dataset, text = (
        outcome.problem.dataset,
        formula(outcome.problem, outcome.require_fit()),
    )
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The formula would have {len(text):,} characters, and a spreadsheet takes "
            f"{MOST_CHARACTERS:,}; choose fewer features, or export the parameters as CSV."
        )
    lines = [text, f"It gives {_described(dataset.target)}."]
    lines += [
        f"{_cell(dataset, s)} holds {_described(dataset.features[s])}." for s in _sources(dataset)
    ]
    lines += [f"In the formula, {note[0].lower()}{note[1:]}" for note in baseline_notes(dataset)]
    yield "".join(printable(line) + "\n" for line in lines)


def formula(problem: Problem, fit: Fit) -> str:
    """An empty cell or an unknown category gives #N/A, where arithmetic would take it for 0."""
    dataset = problem.dataset
    parts = [_signed(fit.intercept)] if problem.model.intercept else []
    checks = []
    for source in _sources(dataset):
        pairs = zip(dataset.terms, fit.coefficients.tolist(), strict=True)
        own = [(term, _signed(value)) for term, value in pairs if term.source == source]
        if dataset.features[source].kind == "text":
            tests = _level_tests(dataset, source)
            parts += [f"{value}*({tests[term.level]})" for term, value in own]
            checks.append(f"OR({','.join(tests.values())})")
        else:
            parts += [f"{value}*{_factor(dataset, term)}" for term, value in own]
            checks.append(f'({_cell(dataset, source)}<>"")')
    parts += ["+" + _EPOCH] * (dataset.target.kind == "date")
    total = "".join(parts).removeprefix("+")
    return f"=IF({'*'.join(checks)},{total},NA())" if checks else f"={total}"


def _sources(dataset: Dataset) -> list[int]:
    return list(dict.fromkeys(term.source for term in dataset.terms))


def _cell(dataset: Dataset, source: int) -> str:
    place, letters = dataset.table.names.index(dataset.features[source].name) + 1, ""
    while place:
        place, letter = divmod(place - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters + "2"


def _described(column: Column) -> str:
    unit = f" without its unit (12 for 12 {column.unit})" if column.unit else ""
    return f"“{column.name}”, as {_HOLDS[column.kind]}{unit}"


def _factor(dataset: Dataset, term: Term) -> str:
    # A spreadsheet counts days from 1900 or 1904, and this difference is right for either.
    shift = f"-{_EPOCH}" if dataset.features[term.source].kind == "date" else ""
    shift += _signed(-term.origin) if term.origin else ""
    cell = _cell(dataset, term.source)
    base = f"({cell}{shift})" if shift else cell
    return base if term.power == 1 else f"{base}^{term.power}"


def _level_tests(dataset: Dataset, source: int) -> dict[int | None, str]:
    """Whether the cell holds each level. Letter case and spaces count if they tell two apart."""
    cell = _cell(dataset, source)
    levels = {code: level for level, code in dataset.levels_met(source).items()}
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
