"""Whether one row decides the fit: it stands far from the rest, and refitting shows it matters."""

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import number, signed
from linreg_gui.data.derived import categories_of
from linreg_gui.diagnosis.refitting import features_at, without_rows
from linreg_gui.diagnosis.residuals import SAMPLE_ROWS, Residuals
from linreg_gui.model.distributions import t_tails
from linreg_gui.model.problem import Problem

_CHANCE = 0.001
"""How seldom normal data may hold a row so far out."""
_FAR = 15
"""In the other rows' standard deviations. Real features have longer tails than normal ones."""
_DFFITS = 3
_CHANGE = 0.25
"""The share of a coefficient that must hang on the row."""
_VISIBLE = 0.05
"""In the target's standard deviations, the least change in a term that counts."""


def far_feature(residuals: Residuals) -> tuple[int, str] | None:
    """Try the row that holds most of a numeric feature's variance. Return it, and the sentence."""
    problem, rows = residuals.problem, residuals.rows
    dataset, count, means = problem.dataset, len(rows), problem.means[:-1]
    reaches = np.maximum(dataset.high - means, means - dataset.low) / problem.spreads[:-1]
    # A rare category is no slip, and nor is a rare 1 among 0s.
    numeric = [
        t.power == 1 and not categories_of([dataset.features[t.source]]) for t in dataset.terms
    ]
    flags = (dataset.low == 0) & (dataset.high == 1) & np.isclose(means * count, 1)
    shares = np.where(numeric & ~flags, np.nan_to_num(reaches**2 / (count - 1), posinf=0), 0)
    term = int(shares.argmax())
    distance = np.sqrt((count - 2) * shares[term] / np.maximum(1 - shares[term], 0))
    if not (shares[term] > _CHANGE and distance > _FAR and _rare(distance, count - 2, count)):
        return None
    place = int(np.abs(rows.x[term] - means[term]).argmax())
    name = dataset.features[dataset.terms[term].source].name
    return _tried(residuals, place, f"“{name}” is far from all the others")


def far_target(residuals: Residuals) -> tuple[int, str] | None:
    """Likewise the outlier that pulls hardest, by its studentized residual and DFFITS."""
    if not residuals.squared:
        return None
    squares = residuals.training**2
    count, freedom = len(squares), len(squares) - residuals.parameters - 1
    places = np.argpartition(squares, max(0, count - SAMPLE_ROWS))[-SAMPLE_ROWS:]
    leverages = residuals.leverages(places)
    own = np.where(leverages < 1 - 1e-9, squares[places] / (1 - leverages), 0)
    t = np.sqrt(own * freedom / np.maximum(squares.sum() - own, 1e-20))
    pulls = np.nan_to_num(t * np.sqrt(leverages / (1 - leverages)))
    worst = pulls.argmax()
    if not (pulls[worst] > _DFFITS and _rare(t[worst], freedom, count)):
        return None
    name = residuals.problem.dataset.target.name
    return _tried(residuals, int(places[worst]), f"“{name}” is far from what the others predict")


def _rare(t: float, freedom: int, rows: int) -> bool:
    """Bonferroni's test, for the most extreme of so many rows. A very few can agree by luck."""
    return freedom > 2 and rows * t_tails(float(t), freedom) < _CHANCE


def _tried(residuals: Residuals, place: int, oddity: str) -> tuple[int, str] | None:
    if not (change := _change_without(residuals, place)):
        return None
    row = int(residuals.rows.indices[place])
    where = residuals.problem.dataset.table.place(row)
    return row, f"One row decides this fit: check {where}, whose {oddity}. Without it {change}."


def _change_without(residuals: Residuals, place: int) -> str | None:
    problem = residuals.problem
    try:
        other = without_rows(problem, np.array([place]), residuals.progress)
    except InputError:
        return "nothing can be fitted"
    if not other.dataset.terms:
        return "no feature varies"
    sample = residuals.rows.indices[residuals.sample[residuals.sample != place]]
    unit = other.training.spread or residuals.unit
    features = features_at(other, sample)
    before = dict(zip(problem.dataset.term_names, problem.exact.coefficients.tolist(), strict=True))
    largest, change = _VISIBLE, None
    for term, new in zip(other.dataset.terms, other.exact.coefficients.tolist(), strict=True):
        old = before.get(term.name, new)
        move = ((new - old) / unit * term.values(features)).std()
        if abs(new - old) > _CHANGE * max(abs(old), abs(new)) and move > largest:
            largest = move
            change = f"the coefficient of “{term.name}” is {signed(new, 4)}, not {signed(old, 4)}"
    shift = np.sqrt(np.mean(((_fitted(other, sample) - _fitted(problem, sample)) / unit) ** 2))
    if not change and shift > _CHANGE:
        return f"the other rows’ predictions move by about {number(shift * unit, 2)}"
    return change


def _fitted(problem: Problem, rows: Indices) -> Floats:
    fit = problem.exact
    return problem.dataset.predict(fit.intercept, fit.coefficients, features_at(problem, rows))
