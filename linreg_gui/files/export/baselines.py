"""What a reader must know to use the coefficients: where dates start, and each baseline."""

from collections.abc import Callable

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.table import Column

EPOCH = "1970-01-01"


def dates(dataset: Dataset) -> list[Column]:
    """The columns of the equation that hold dates."""
    sources = dict.fromkeys(term.source for term in dataset.terms)
    columns = [*(dataset.features[source] for source in sources), dataset.target]
    return [column for column in columns if column.kind == "date"]


def baselines(dataset: Dataset) -> dict[Column, int]:
    """For each category, the level that has no coefficient: the first among the training rows."""
    marked = {(term.source, term.level) for term in dataset.terms if term.level is not None}
    sources = sorted({source for source, _ in marked})
    firsts = ((source, int(dataset.training.features[source].min())) for source in sources)
    return {dataset.features[s]: level for s, level in firsts if (s, level) not in marked}


def spelling(column: Column, level: int | None = None) -> str:
    """A column's name, or that of one of its levels."""
    return column.name if level is None else column.levels[level]


def baseline_notes(
    dataset: Dataset, spell: Callable[[Column, int | None], str] = spelling
) -> list[str]:
    """A sentence for each date and each category."""
    return [
        *(f"“{spell(column, None)}” counts days since {EPOCH}." for column in dates(dataset)),
        *(
            f"The baseline of “{spell(column, None)}” is “{spell(column, level)}”."
            for column, level in baselines(dataset).items()
        ),
    ]
