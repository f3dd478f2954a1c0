"""The part of the exported script that applies the fit to new values."""

import textwrap
from collections.abc import Iterator

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of, parts
from linreg_gui.data.features import Term
from linreg_gui.data.table import Column
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.baselines import EPOCH, baselines, dates, units_note
from linreg_gui.files.export.derivations import Language
from linreg_gui.model.fit import Fit

_READERS = {
    "date": '''def days(date):
    """Days since 1970-01-01, from a date or ISO text; a time with no zone is taken as UTC."""
    moment = datetime.fromisoformat(str(date))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() / 86400''',
    "text": '''def code(category, codes):
    """The number that stands for a category."""
    for name in [str(category), *codes]:
        if name in codes and name.casefold() == str(category).strip().casefold():
            return codes[name]
    raise ValueError(f"No fitted row has {category!r}; choose from {list(codes)}.")''',
    "boolean": '''def truth(value):
    """1 for true and 0 for false."""
    return float({"true": 1, "false": 0}.get(str(value).strip().lower(), value))''',
}
_ONE_OF = '''def one_of(value, levels):
    """A number that stands for a category."""
    if value not in levels:
        raise ValueError(f"No fitted row has {value!r}; choose from {levels}.")
    return value'''
_FUNCTIONS = {"log": "math.log(%s)", "sqrt": "math.sqrt(%s)"}


def baseline_comments(dataset: Dataset) -> Iterator[str]:
    """Comments on what the coefficients are measured from, and on the rows left out."""
    for column in dates(dataset):
        yield f"# {column.name!r} is a date, and counts days since {EPOCH}."
    for column, level in baselines(dataset).items():
        yield f"# The baseline of {column.name!r} is {column.levels[level]!r}."
    notes = units_note(dataset.target) + dataset.leaving_out
    yield from (f"# {printable(note)}" for note in notes)


def needs_math(dataset: Dataset) -> bool:
    made = (part.derivation for feature in dataset.features for part in parts(feature))
    return any(each and each.operation in _FUNCTIONS for each in made)


def predict_source(dataset: Dataset, fit: Fit) -> Iterator[str]:
    """`predict`, and the functions that it needs."""

    def value(column: Column) -> str:
        return f"x[{dataset.inputs.index(inputs_of([column])[0])}]"

    def test(category: Column, level: int) -> str:
        return f"({value(category)} == {category.levels[level] if category.derivation else level})"

    python = Language(value, test, " * ", _FUNCTIONS)
    lines = [
        '"""Predict TARGET for one row, from a value for each of INPUTS in turn."""',
        "if len(row) != len(INPUTS):",
        '    raise TypeError(f"Give one value for each of {INPUTS}.")',
        "x = [",
        *(f"    {_reading(dataset, column)},  # {column.name!r}" for column in dataset.inputs),
        "]",
        "return sum([",
        f"    {fit.intercept!r},",
        *(
            f"    {coefficient!r} * {raised(term, python.base(dataset, term))},  # {term.name!r}"
            for term, coefficient in zip(dataset.terms, fit.coefficients.tolist(), strict=True)
        ),
        "])",
    ]
    yield "def predict(*row):\n" + textwrap.indent("\n".join(lines), "    ")
    kinds = {column.kind for column in dataset.inputs}
    yield from (text for kind, text in _READERS.items() if kind in kinds)
    if any(category.derivation for category in dataset.levels_met):
        yield _ONE_OF


def expression(term: Term, feature: str) -> str:
    """A term in Python, given its feature in Python."""
    return raised(term, feature) if term.level is None else f"({feature} == {term.level})"


def raised(term: Term, feature: str) -> str:
    if term.origin:
        feature = f"({feature} {'-' if term.origin > 0 else '+'} {abs(term.origin)!r})"
    return feature if term.power == 1 else f"{feature} ** {term.power}"


def _reading(dataset: Dataset, column: Column) -> str:
    cell = f"row[{dataset.inputs.index(column)}]"
    if column.kind == "text":
        return f"code({cell}, {dataset.levels_met[column]!r})"
    for category, levels in dataset.levels_met.items():
        if inputs_of([category]) == (column,):
            return f"one_of(float({cell}), [{', '.join(levels)}])"
    reader = {"number": "float", "date": "days", "boolean": "truth"}[column.kind]
    return f"{reader}({cell})"
