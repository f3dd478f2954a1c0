"""The ways in which a learner may have prepared the data and ordered θ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Column, Table
from linreg_gui.diagnosis.check.record import Numbers, Record
from linreg_gui.model.predictions import design_matrix
from linreg_gui.model.problem import Problem
from linreg_gui.solving import build_problem

UNLOGGED = -1

_Rescale = Callable[[Floats], Floats]
_SCALES = ("none", "zscore-pop", "zscore", "minmax")
_OTHER_SCALINGS: dict[str, tuple[_Rescale, bool]] = {
    "z-scored features and target": (lambda v: (v - v.mean()) / v.std(), True),
    "z-scored features and target (sample deviation)": (
        lambda v: (v - v.mean()) / v.std(ddof=1),
        True,
    ),
    "min–max scaled features and target": (lambda v: (v - v.min()) / np.ptp(v), True),
    "features centred and divided by their range": (lambda v: (v - v.mean()) / np.ptp(v), False),
    "features divided by their largest value": (lambda v: v / np.abs(v).max(), False),
    "centred features": (lambda v: v - v.mean(), False),
}
"""Those that a model has no setting for, and whether each applies to the target too."""


@dataclass(frozen=True, eq=False)
class Setup:
    """A problem under half MSE, and where each element of its θ stands in the log."""

    problem: Problem
    columns: tuple[int, ...]
    rescaled: str = ""
    """If the problem's table is a rescaled copy, what it holds."""
    in_data_units: bool = False
    """Whether θ was converted back to the data's units before it was logged."""

    @property
    def size(self) -> int:
        return self.problem.size

    @property
    def rows(self) -> int:
        return self.problem.training.rows

    @property
    def intercept(self) -> bool:
        return self.problem.model.intercept

    @cached_property
    def weights(self) -> Floats:
        """1 for each weight, and 0 for the intercept."""
        return (np.arange(self.size) >= self.intercept).astype(float)

    def gradient(self, theta: Floats) -> Floats:
        return self.problem.objective.gradient(theta)

    def cost(self, theta: Floats) -> Floats:
        return self.problem.objective.cost(theta)

    @cached_property
    def cost_at_zero(self) -> float:
        return float(self.cost(np.zeros(self.size)))

    @cached_property
    def spreads(self) -> Floats:
        """The root mean square of each column of the design."""
        return np.sqrt(self.problem.curvature.hessian.diagonal())

    def design(self, rows: slice | Indices = slice(None)) -> tuple[Floats, Floats]:
        """These rows as the loop sees them, (rows, n), and their targets."""
        training = self.problem.dataset.training
        y = training.y[rows]
        x = np.reshape([column[rows] for column in training.x], (len(training.x), len(y))).T
        return design_matrix(self.problem.scaling, x), y

    @cached_property
    def mean_row(self) -> tuple[Floats, float]:
        """The mean of the design's rows, and that of the targets."""
        means = self.problem.means
        return design_matrix(self.problem.scaling, means[None, :-1])[0], float(means[-1])

    def mean_error(self, theta: Floats) -> Floats:
        row, target = self.mean_row
        return np.asarray(theta @ row - target)

    def is_whole_in(self, record: Record) -> bool:
        """Whether the log has a column for every element of θ."""
        return record.thetas.width == self.size

    def arranged(self, logged: Numbers) -> Numbers:
        """The logged θ in the problem's order."""
        return logged.in_order(self.columns)

    @property
    def _unscaling(self) -> Floats:
        """From θ to the line's own parameters, which may lack an intercept."""
        return self.problem.scaling.unscaling[-self.problem.size :]

    def as_logged(self, theta: Floats) -> Floats:
        return theta @ self._unscaling.T if self.in_data_units else theta

    def from_logged(self, logged: Floats) -> Floats:
        if not self.in_data_units:
            return logged
        return np.asarray(logged @ np.linalg.inv(self._unscaling).T)

    def names(self, record: Record) -> list[str]:
        """The learner's own name for each element of θ, or else its symbol."""
        return [
            record.names[column] if record.names and column != UNLOGGED else symbol
            for column, symbol in zip(self.columns, self._symbols, strict=True)
        ]

    @cached_property
    def _symbols(self) -> tuple[str, ...]:
        return self.problem.symbols("theta")


def usual_setups(problem: Problem, record: Record, given: frozenset[str]) -> list[Setup]:
    """Every scaling that a model has, unless `given` names that setting, in every order."""
    scales = [problem.model.scale] if "scale" in given else _SCALES
    problems = [problem.varied(scale=scale) for scale in scales]
    if problem.model.intercept and "intercept" not in given and record.thetas.width < problem.size:
        # Through the origin, only raw features are at all common.
        through_origin = replace(problems[0].model, intercept=False)
        if problem.size > 1:
            problems.append(build_problem(problem.dataset.table, through_origin))
    return [Setup(each, order) for each in _distinct(problems) for order in _orders(each, record)]


def rare_setups(
    usual: list[Setup], record: Record, given: frozenset[str], tick: Callable[[], None]
) -> Iterator[Setup]:
    """θ logged in the data's units, and scalings that need a table of their own."""
    for setup in usual:
        if setup.problem.model.scale != "none" and setup.is_whole_in(record):
            yield replace(setup, in_data_units=True)
    if "scale" in given or not usual:
        return
    raw = usual[0].problem
    if raw.size == raw.model.intercept or not raw.training.spread:
        return
    training, model = raw.dataset.training, raw.model
    for holds, (rescale, target_too) in _OTHER_SCALINGS.items():
        with np.errstate(all="ignore"):
            values = [*map(rescale, training.x), rescale(training.y) if target_too else training.y]
        if not all(np.isfinite(column).all() for column in values):
            continue
        names = (*raw.dataset.basis.names, raw.dataset.target.name)
        table = Table(f"{raw.dataset.table.name}, {holds}", tuple(map(Column, names, values)))
        as_it_is = replace(model, target=names[-1], features=names[:-1], degree=1, holdout=0.0)
        try:
            problem = build_problem(table, as_it_is, progress=lambda _: tick())
        except InputError:
            continue
        yield from (Setup(problem, order, holds) for order in _orders(problem, record))


def _distinct(problems: list[Problem]) -> Iterator[Problem]:
    """Scaling changes nothing in data that is already scaled that way."""
    for index, problem in enumerate(problems):
        scaling = problem.scaling
        idle = np.abs(np.append(scaling.centres, scaling.units - 1)).max(initial=0) < 1e-12
        if not (index and idle and problem.size == problems[0].size):
            yield problem


def _orders(problem: Problem, record: Record) -> list[tuple[int, ...]]:
    """Each `Setup.columns` that the log may have, the likeliest first."""
    size, width = problem.size, record.thetas.width
    straight = tuple(range(width))
    if not width:
        return [(UNLOGGED,) * size]
    if width == size - 1 and problem.model.intercept:
        return [(UNLOGGED, *straight)]
    if width != size:
        return []
    if not problem.model.intercept:
        return [straight]
    orders = list(dict.fromkeys([straight, (size - 1, *straight[:-1]), straight[::-1]]))
    ends_with_intercept = record.names and record.names[-1].lower() in ("b", "bias", "intercept")
    return [*orders[1:], straight] if ends_with_intercept else orders
