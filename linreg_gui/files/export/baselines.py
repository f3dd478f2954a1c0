"""What a reader must know to use the coefficients: where dates start, baselines and units."""

from collections.abc import Callable

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import categories_of, functions_to_invert, inputs_of, parts
from linreg_gui.data.table import Column
from linreg_gui.files.export.derivations import used_features

EPOCH = "1970-01-01"


def dates(dataset: Dataset) -> list[Column]:
    """The columns of the equation that hold dates."""
    columns = inputs_of([*used_features(dataset), dataset.target])
    return [column for column in columns if column.kind == "date"]


def baselines(dataset: Dataset) -> dict[Column, int]:
    """For each category, the level that has no coefficient: the first among the training rows."""
    marked = {(dataset.features[t.source], t.level) for t in dataset.terms if t.level is not None}
    for feature in used_features(dataset):
        made = (part.derivation for part in parts(feature))
        marked |= {
            (each.operands[0], each.level) for each in made if each and each.operation == "="
        }
    categories = [c for c in categories_of(dataset.features) if c in dict(marked)]
    firsts = ((c, int(c.values[dataset.training.indices].min())) for c in categories)
    return dict(first for first in firsts if first not in marked)


def spelling(column: Column, level: int | None = None) -> str:
    """A column's name, or that of one of its levels."""
    return column.name if level is None else column.levels[level]


def baseline_notes(
    dataset: Dataset, spell: Callable[[Column, int | None], str] = spelling
) -> list[str]:
    """A sentence for each date and each category, and one for a derived target."""
    return [
        *(f"“{spell(column, None)}” counts days since {EPOCH}." for column in dates(dataset)),
        *(
            f"The baseline of “{spell(column, None)}” is “{spell(column, level)}”."
            for column, level in baselines(dataset).items()
        ),
        *units_note(dataset.target, spell),
    ]


def units_note(target: Column, spell: Callable[[Column, int | None], str] = spelling) -> list[str]:
    """What a prediction of a derived target is, and the way back to the table's own units."""
    if not target.derivation:
        return []
    back = "prediction"
    for function in functions_to_invert(target):
        back = f"exp({back})" if function == "log" else f"({back})^2"
    way_back = f"; {back} gives “{spell(inputs_of([target])[0], None)}”" * bool(
        functions_to_invert(target)
    )
    return [f"Predictions are in units of “{spell(target, None)}”{way_back}."]
