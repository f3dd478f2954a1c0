"""The rows and terms that a model is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask, frozen
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.basis import Basis, choose_basis
from linreg_gui.data.column_facts import Facts, facts
from linreg_gui.data.columns import choose_columns
from linreg_gui.data.derived import categories_of, evaluate, inputs_of
from linreg_gui.data.features import Term, by_level, expand
from linreg_gui.data.holdout import split
from linreg_gui.data.notices import data_notices, leaving_out_notice, why_skipped
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's rows, a column at a time, in the data's units."""

    indices: Indices
    """Where each row stands in the table."""
    features: tuple[Floats, ...]
    """The values of the dataset's features."""
    x: tuple[Floats, ...]
    """The basis's columns, made from them."""
    y: Floats

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    target: Column
    chosen: tuple[Column, ...]
    """The features as the model names them. Any of them, and the target, may be derived."""
    features: tuple[Column, ...]
    """What the terms are made from: those, with bmi*smoker written out as bmi*smoker=yes."""
    basis: Basis
    training: Rows
    holdout: Rows | None
    left_out: Rows | None
    """The rows that could be used, but that the user has left out."""
    skipped: Indices
    """The table's rows that lack a value in a chosen column."""
    low: Floats
    """The least value in training of each of the basis's columns."""
    high: Floats
    notices: tuple[str, ...]

    @property
    def rows_used(self) -> int:
        return len(self.training) + len(self.holdout or ())

    @property
    def rows_left_out(self) -> Indices:
        return self.left_out.indices if self.left_out else self.skipped[:0]

    @property
    def leaving_out(self) -> list[str]:
        """A sentence that names the rows left out, if there are any."""
        return leaving_out_notice(self.table, self.rows_left_out)

    @property
    def row_counts(self) -> str:
        """How many rows went where."""
        others = {"held out": self.holdout, "left out": self.left_out, "skipped": self.skipped}
        first = f"{counted(len(self.training), 'row')} {'trained on' if self.holdout else 'used'}"
        counts = {word: len(rows) for word, rows in others.items() if rows is not None}
        return ", ".join([first, *(f"{count:,} {word}" for word, count in counts.items() if count)])

    @cached_property
    def inputs(self) -> tuple[Column, ...]:
        """The table's own columns that a prediction needs, each once."""
        return inputs_of(self.chosen)

    @property
    def terms(self) -> tuple[Term, ...]:
        """What a fit's coefficients multiply. θ belongs to the basis, which may differ."""
        return self.basis.terms

    @property
    def term_names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    @cached_property
    def levels_met(self) -> dict[Column, dict[str, int]]:
        """For each category, the levels that occur in the rows used, with their codes."""
        met = {}
        for category in categories_of(self.chosen):
            parts = [
                category.values[rows.indices] for rows in (self.training, self.holdout) if rows
            ]
            codes = np.flatnonzero(np.bincount(np.concatenate(parts).astype(np.intp))).tolist()
            met[category] = {category.levels[code]: code for code in codes}
        return met

    def why_skipped(self, row: int) -> str:
        return why_skipped((*self.chosen, self.target), row)

    def features_from(self, inputs: Sequence[Floats]) -> list[Floats]:
        """The features' values from the inputs'; NaN outside a domain and for an unmet level."""
        given = dict(zip(self.inputs, inputs, strict=True))
        features = [evaluate(feature, given) for feature in self.features]
        for category, levels in self.levels_met.items():
            if not (met := np.isin(evaluate(category, given), list(levels.values()))).all():
                features = [
                    np.where(met, values, np.nan) if category in categories_of([c]) else values
                    for c, values in zip(self.features, features, strict=True)
                ]
        return features

    def predict(self, intercept: float, coefficients: Floats, features: Sequence[Floats]) -> Floats:
        """Evaluate a fit on values of the features, coded as this table codes them."""
        predicted = np.full(len(features[0]), intercept, dtype=float)
        with np.errstate(all="ignore"):
            for term, coefficient in zip(self.terms, coefficients, strict=True):
                predicted += coefficient * term.values(features)
        return predicted


def prepare(table: Table, model: DataSettings) -> Dataset:
    target, chosen = choose_columns(table, model)
    missing = _missing((*chosen, target))
    skipped, usable = np.flatnonzero(missing), ~missing
    omitted = np.array(table.left_out, dtype=np.intp)
    omitted = frozen(omitted[usable[omitted]])
    usable[omitted] = False
    if not usable.any():
        raise InputError("Every row that could be fitted is left out; bring some back.")
    used, held = split(table, usable, model)
    features = by_level(chosen, used, model)

    def pick(column: Column, rows: Indices) -> Floats:
        return column.values if len(rows) == table.rows else frozen(column.values[rows])

    raw = tuple(pick(column, used) for column in features)
    basis, omissions = choose_basis(expand(features, raw, model), features, raw, model)
    x = _columns(basis, raw)
    known = {id(column.values): facts(column) for column in chosen}
    low, high = np.array([_ends(column, known.get(id(column))) for column in x]).T
    # Without an intercept a constant column does the intercept's work, unless it is zero.
    redundant = (low == high) & (model.intercept | (low == 0))
    if redundant.all() and not model.intercept:
        raise InputError("Every feature is zero and there is no intercept; choose other columns.")
    kept = np.flatnonzero(~redundant).tolist()
    constant = [f"“{basis.terms[j].name}”" for j in np.flatnonzero(redundant)]
    basis = basis.only(kept)

    def other_rows(rows: Indices) -> Rows | None:
        if not len(rows):
            return None
        values = tuple(pick(column, rows) for column in features)
        return Rows(rows, values, _columns(basis, values), pick(target, rows))

    holdout = other_rows(held)
    notices = data_notices(table, model, target, chosen, skipped)
    notices += leaving_out_notice(table, omitted)
    if model.holdout and not holdout:
        notices.append("Every held-out row is skipped, left out or deleted; raise the hold-out.")
    if constant:
        notices.append(f"Left out because constant: {listed(constant)}.")
    training = Rows(used, raw, tuple(x[j] for j in kept), pick(target, used))
    return Dataset(
        table,
        target,
        chosen,
        features,
        basis,
        training,
        holdout,
        other_rows(omitted),
        skipped,
        low[kept],
        high[kept],
        (*notices, *omissions),
    )


def _ends(values: Floats, known: Facts | None) -> tuple[float, float]:
    """The least and the greatest. A whole column of the table has been gone through already."""
    return (known.least, known.most) if known else (values.min(), values.max())


def _missing(chosen: Sequence[Column]) -> Mask:
    """The rows that lack a value. If every row does, the choice of columns is refused."""
    missing = np.zeros(len(chosen[0].values), dtype=bool)
    for column in chosen:
        if facts(column).filled < len(missing):
            missing |= np.isnan(column.values)
    if missing.all():
        emptiest = max(chosen, key=lambda column: int(np.isnan(column.values).sum()))
        cause = why_skipped([emptiest], int(np.isnan(emptiest.values).argmax()))
        remedy = f" ({cause})" if emptiest.derivation else " or fill it"
        raise InputError(
            f"No row has a value in every chosen column; leave out “{emptiest.name}”{remedy}."
        )
    return missing


def _columns(basis: Basis, features: Sequence[Floats]) -> tuple[Floats, ...]:
    return tuple(map(frozen, basis.values(dict(enumerate(features))).values()))
