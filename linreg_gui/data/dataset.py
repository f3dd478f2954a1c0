"""The rows and terms that a model is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import listed
from linreg_gui.data.basis import Basis, choose_basis
from linreg_gui.data.columns import choose_columns
from linreg_gui.data.features import Term, expand
from linreg_gui.data.holdout import split
from linreg_gui.data.notices import data_notices, why_skipped
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Rows:
    """Some of a table's rows, a column at a time, in the data's units."""

    indices: Indices
    """Where each row stands in the table."""
    features: tuple[Floats, ...]
    """The chosen columns."""
    x: tuple[Floats, ...]
    """The basis's columns, made from them."""
    y: Floats

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    target: Column
    features: tuple[Column, ...]
    basis: Basis
    training: Rows
    holdout: Rows | None
    skipped: Indices
    """The table's rows that lack a value in a chosen column."""
    low: Floats
    """The least value in training of each of the basis's columns."""
    high: Floats
    notices: tuple[str, ...]

    @property
    def rows_used(self) -> int:
        return self.table.rows - len(self.skipped)

    @property
    def terms(self) -> tuple[Term, ...]:
        """What a fit's coefficients multiply. θ belongs to the basis, which may differ."""
        return self.basis.terms

    @property
    def term_names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    def levels_met(self, source: int) -> dict[str, int]:
        """The categories of a chosen column that occur in the rows used, with their codes."""
        rows = [self.training, *([self.holdout] if self.holdout else [])]
        codes = np.concatenate([part.features[source] for part in rows]).astype(np.intp)
        levels = self.features[source].levels
        return {levels[code]: code for code in np.flatnonzero(np.bincount(codes)).tolist()}

    def why_skipped(self, row: int) -> str:
        return why_skipped((*self.features, self.target), row)

    def predict(self, intercept: float, coefficients: Floats, features: Sequence[Floats]) -> Floats:
        """Evaluate a fit on values of the chosen columns, coded as this table codes them."""
        predicted = np.full(len(features[0]), intercept, dtype=float)
        with np.errstate(all="ignore"):
            for term, coefficient in zip(self.terms, coefficients, strict=True):
                predicted += coefficient * term.values(features)
        return predicted


def prepare(table: Table, model: DataSettings) -> Dataset:
    target, features = choose_columns(table, model)
    chosen = (*features, target)
    missing = np.zeros(table.rows, dtype=bool)
    for column in chosen:
        missing |= np.isnan(column.values)
    if missing.all():
        emptiest = max(chosen, key=lambda column: int(np.isnan(column.values).sum()))
        raise InputError(
            f"No row has a value in every chosen column; leave out “{emptiest.name}” or fill it."
        )
    skipped = np.flatnonzero(missing)
    used, held = split(table, ~missing, model)

    def pick(column: Column, rows: Indices) -> Floats:
        return column.values if len(rows) == table.rows else frozen(column.values[rows])

    raw = tuple(pick(column, used) for column in features)
    basis, omissions = choose_basis(expand(features, raw, model), features, raw, model)
    x = _columns(basis, raw)
    low, high = np.array([(column.min(), column.max()) for column in x]).T
    # Without an intercept a constant column does the intercept's work, unless it is zero.
    idle = (low == high) & (model.intercept | (low == 0))
    if idle.all() and not model.intercept:
        raise InputError("Every feature is zero and there is no intercept; choose other columns.")
    kept = np.flatnonzero(~idle).tolist()
    constant = [f"“{basis.terms[j].name}”" for j in np.flatnonzero(idle)]
    basis = basis.only(kept)

    holdout = None
    if len(held):
        held_raw = tuple(pick(column, held) for column in features)
        holdout = Rows(held, held_raw, _columns(basis, held_raw), pick(target, held))
    notices = data_notices(table, model, target, features, skipped)
    if model.holdout and not holdout:
        notices.append("Every held-out row is skipped or deleted; raise the hold-out.")
    if constant:
        notices.append(f"Left out because constant: {listed(constant)}.")
    training = Rows(used, raw, tuple(x[j] for j in kept), pick(target, used))
    return Dataset(
        table,
        target,
        features,
        basis,
        training,
        holdout,
        skipped,
        low[kept],
        high[kept],
        (*notices, *omissions),
    )


def _columns(basis: Basis, features: Sequence[Floats]) -> tuple[Floats, ...]:
    return tuple(map(frozen, basis.values(dict(enumerate(features))).values()))
