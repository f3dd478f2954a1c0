"""Which columns to fit: the user's choice, or the one that they would expect."""

from collections.abc import Sequence

from linreg_gui.basics.errors import AmbiguousInputError, InputError
from linreg_gui.data.column_facts import facts, is_category, is_identifier, is_numeric
from linreg_gui.data.derived import categories_of, gives_away, inputs_of
from linreg_gui.data.parsing import column_for
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column, Table


def choose_columns(table: Table, model: DataSettings) -> tuple[Column, tuple[Column, ...]]:
    """Return the target and the features."""
    if len(table.columns) < 2:
        raise InputError(
            "The table has only one column, and a fit needs a feature and a target; "
            "add a column, or check the separator."
        )
    if not table.rows:
        raise InputError("The table is empty below its header; add rows of numbers.")
    names = model.features
    chosen = None if names is None else tuple(column_for(table, name) for name in names)
    if model.target is None:
        target = default_target(table, chosen or ())
    else:
        target = column_for(table, model.target)
    if chosen is None:
        chosen = default_features(table, target)
    features = tuple(dict.fromkeys(chosen))
    for column in inputs_of((target, *features)):
        if column.doubt:
            raise AmbiguousInputError(column.doubt)
    if target.kind in ("text", "date"):
        raise InputError(
            f"The target “{target.name}” holds {'text' if target.kind == 'text' else 'dates'}; "
            "choose a column of numbers."
        )
    if categories_of([target]):
        raise InputError(f"The target “{target.name}” holds a category; multiply numbers only.")
    if target in features:
        raise InputError(f"“{target.name}” is both the target and a feature; choose it once.")
    if leak := next((c for c in features if gives_away(c, target)), None):
        raise InputError(
            f"“{leak.name}” gives away the target “{target.name}”; choose another feature."
        )
    if not features:
        remedy = _how_to_get_a_feature(table, target)
        raise InputError(f"No column is left to predict “{target.name}” from; {remedy}.")
    return target, features


def _how_to_get_a_feature(table: Table, target: Column) -> str:
    if category := next(filter(is_category, table.columns), None):
        return f"choose a feature, such as “{category.name}”"
    texts = [column for column in table.columns if column.levels]
    if default_features(table, target) or not texts:
        return "choose a feature"
    # Cells that start like numbers were probably meant as numbers.
    column = max(texts, key=lambda c: c.levels[0][:1].isdigit())
    cell = next((level for level in column.levels if not level.isdigit()), column.levels[0])
    return f"“{column.name}” holds text, such as “{cell[:40]}”, so write it as plain numbers"


def default_target(table: Table, features: Sequence[Column] = ()) -> Column:
    if not (targets := likely_targets(table, features)):
        raise InputError(
            "No column of numbers is left to be the target; "
            "check the chosen columns, the separator and the decimal mark."
        )
    return targets[0]


def likely_targets(table: Table, features: Sequence[Column] = ()) -> list[Column]:
    """The columns that could be the target, likeliest first. Among equals the last one leads."""
    taken = set(inputs_of(features))
    free = [c for c in reversed(table.columns) if c not in taken]
    candidates = [c for c in free if is_numeric(c) and facts(c).filled]
    # The only column that varies is needed as the feature, so it is no better a target.
    spare = sum(c.kind != "text" and facts(c).varies for c in table.columns) > 1

    def drawbacks(column: Column) -> tuple[bool, ...]:
        return (
            is_identifier(table, column),
            spare and not facts(column).varies,
            2 * facts(column).filled < table.rows,
            column.kind != "number",
        )

    return sorted(candidates, key=drawbacks)


def default_features(table: Table, target: Column) -> tuple[Column, ...]:
    taken = inputs_of([target])
    others = [c for c in table.columns if c not in taken and facts(c).filled]
    numeric = [c for c in others if is_numeric(c)]
    measured = [c for c in numeric if not is_identifier(table, c)]
    full = [c for c in measured if not is_mostly_empty(c, target)]
    dates = [c for c in others if c.kind == "date"]
    # A column that would be the only feature is one, however like an identifier it looks.
    choices = (full, dates[:1], measured, numeric)
    varying = (columns for columns in choices if any(facts(c).varies for c in columns))
    return tuple(next(varying, full or dates[:1] or numeric))


def is_mostly_empty(feature: Column, target: Column) -> bool:
    # A feature is not mostly empty just because the target stops early too.
    return 2 * facts(feature).filled < facts(target).filled
