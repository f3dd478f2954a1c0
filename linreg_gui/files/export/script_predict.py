"""The part of the exported script that applies the fit to new values."""

import textwrap
from collections.abc import Iterator

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.features import Term
from linreg_gui.files.export.baselines import EPOCH, baselines, dates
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


def baseline_comments(dataset: Dataset) -> Iterator[str]:
    """Comments on what the coefficients are measured from."""
    for column in dates(dataset):
        yield f"# {column.name!r} is a date, and counts days since {EPOCH}."
    for column, level in baselines(dataset).items():
        yield f"# The baseline of {column.name!r} is {column.levels[level]!r}."


def predict_source(dataset: Dataset, fit: Fit) -> Iterator[str]:
    """`predict`, and the functions that it needs."""
    names = [column.name for column in dataset.features]
    lines = [
        '"""The fit\'s prediction for one row, from a value for each of INPUTS in turn."""',
        "if len(row) != len(INPUTS):",
        '    raise TypeError(f"Give one value for each of {INPUTS}.")',
        "x = [",
        *(f"    {_reading(dataset, source)},  # {name!r}" for source, name in enumerate(names)),
        "]",
        "return sum([",
        f"    {fit.intercept!r},",
        *(
            f"    {coefficient!r} * {expression(term, f'x[{term.source}]')},  # {term.name!r}"
            for term, coefficient in zip(dataset.terms, fit.coefficients.tolist(), strict=True)
        ),
        "])",
    ]
    yield "def predict(*row):\n" + textwrap.indent("\n".join(lines), "    ")
    kinds = {column.kind for column in dataset.features}
    yield from (text for kind, text in _READERS.items() if kind in kinds)


def expression(term: Term, feature: str) -> str:
    """A term in Python, given its feature in Python."""
    if term.level is not None:
        return f"({feature} == {term.level})"
    if term.origin:
        feature = f"({feature} {'-' if term.origin > 0 else '+'} {abs(term.origin)!r})"
    return feature if term.power == 1 else f"{feature} ** {term.power}"


def _reading(dataset: Dataset, source: int) -> str:
    column = dataset.features[source]
    if column.kind == "text":
        return f"code(row[{source}], {dataset.levels_met(source)!r})"
    reader = {"number": "float", "date": "days", "boolean": "truth"}[column.kind]
    return f"{reader}(row[{source}])"
