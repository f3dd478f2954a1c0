"""Recognise stochastic descent, in any order of rows.

A step on one row is a multiple of that row, so the step's direction says which row it was.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask
from linreg_gui.basics.rounding import significant
from linreg_gui.diagnosis.check.account import Account
from linreg_gui.diagnosis.check.faults import FAULTS
from linreg_gui.diagnosis.check.logged_steps import LoggedSteps
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import CostForm, RateFactor, rate_factors
from linreg_gui.diagnosis.check.setups import Setup

_PROBES = 24
"""How many of the log's steps are held against every row, to find the rate and any rival."""
_PROBED_CELLS = 2_000_000
"""On a large table there are fewer probes, so that they read no more values than this."""
_EARLY_STEPS = 200
"""The rate is found from these, and then tried on the rest."""
_SLIGHTLY_WRONG = 1.03
"""If this multiple of the rate fits too, the log is too coarse to prove that a step is right."""
_NO_ACCIDENT = 1e-7
"""A row that no step used was skipped, if random picks would miss it this seldom."""
_FEW_ROWS = 1 / 3
"""A loop keeps to few rows if it uses this share of those that random picks would."""
_PAIRS_AT_ONCE = 50_000


def single_row_account(setup: Setup, record: Record, tick: Callable[[], None]) -> Account | None:
    if not LoggedSteps.possible(setup, record) or len(record) < 4 or setup.size < 2:
        return None
    early = _Steps(setup, record.rows(slice(_EARLY_STEPS)))
    if not (bounds := early.rate_bounds(tick)):
        return None
    steps = _Steps(setup, record) if len(record) > _EARLY_STEPS else early
    rate, factor = _plainest_rate(*bounds, record.alpha, setup.rows)
    leeway = (bounds[1] - bounds[0]) / abs(rate) if factor is None else 0.0
    if (rows := steps.rows_used(rate, leeway, tick)) is None:
        return None
    if len(used := np.unique(rows)) < min(3, setup.rows):
        return None  # That is a fault, and one whose whole path can be predicted.
    settings: dict[str, str | float] = {"method": "gd", "batch_size": 1}
    account = Account("right", record, setup, abs(rate), factor, settings, path=steps.thetas)
    account = replace(account, start=steps.thetas[0])
    if record.steps[0] <= 1 and steps.thetas[0].any():
        # The first row may be one step from zeros.
        x, y = setup.design()
        reached = np.abs(rate * y[:, None] * x - steps.thetas[0])
        if (reached <= steps.slack[0] + leeway * np.abs(steps.thetas[0])).all(axis=1).any():
            account = replace(account, lead=1, start=np.zeros(setup.size))

    if early.rows_used(_SLIGHTLY_WRONG * rate, 0.0, tick) is not None:
        return replace(account, outcome="scant")
    if rate < 0:
        return replace(account, outcome="fault", fault=FAULTS["sign"])
    if early.could_be_sequential(rate, leeway):
        return replace(account, outcome="rivals", rivals=(FAULTS["sequential"],))
    missed_by_chance = (1 - 1 / setup.rows) ** len(rows)
    if missed_by_chance < _NO_ACCIDENT:
        for end, row in (("first", 0), ("last", setup.rows - 1)):
            if not steps.fits(np.arange(len(rows)), np.array([row]), rate, leeway).any():
                whole = len(used) >= steps.distinct_rows() - 1
                account = replace(account, fault=FAULTS["skips-row"], detail=end)
                return replace(account, outcome="fault" if whole else "suspect")
    if len(used) < _FEW_ROWS * steps.distinct_rows() * (1 - missed_by_chance):
        doubt = f"It keeps to {len(used):,} of the rows. If you meant that, your loop is right."
        return replace(account, outcome="intent", doubt=doubt)
    if not record.costs.width:
        return account
    form, shift = steps.cost_form() or steps.row_cost_form(rows) or (None, 0)
    return replace(account, outcome="right" if form else "other-costs", form=form, shift=shift)


class _Steps(LoggedSteps):
    def __init__(self, setup: Setup, record: Record) -> None:
        super().__init__(setup, record)
        self.x, self.y = setup.design()

    @property
    def probes(self) -> Indices:
        return self.clearest[: max(4, min(_PROBES, _PROBED_CELLS // self.x.size))]

    def distinct_rows(self) -> int:
        # Irrational weights give different rows different sums, which are quicker to sort.
        mixed = self.x @ np.sqrt(np.arange(2, self.setup.size + 2)) + np.pi * self.y
        return len(np.unique(mixed))

    def errors(self, steps: Indices | int, rows: Indices | slice) -> tuple[Floats, Floats]:
        """The error of one row at each step's θ, and how far out that may be."""
        x, y, dot = self.x[rows], self.y[rows], partial(np.einsum, "...j,...j->...")
        doubt = 2 * dot(np.abs(x), self.slack[steps]) + 2 * self.error * np.abs(y)
        return dot(x, self.thetas[steps]) - y, doubt

    def slopes(self, steps: Indices, rows: Indices) -> tuple[Floats, Floats]:
        """The same for the row's gradient."""
        x, (errors, doubt) = self.x[rows], self.errors(steps, rows)
        return errors[..., None] * x, doubt[..., None] * np.abs(x)

    def fits(self, steps: Indices, rows: Indices, rate: float, leeway: float) -> Mask:
        """Whether each row gives its step, at a rate that may be out by the share `leeway`."""
        slopes, doubt = self.slopes(steps, rows)
        allowed = self.move_slack[steps] + abs(rate) * (doubt + leeway * np.abs(slopes))
        return np.asarray((np.abs(self.moves[steps] - rate * slopes) <= allowed).all(axis=-1))

    def rate_bounds(self, tick: Callable[[], None]) -> tuple[float, float] | None:
        """The rates at which each of the clearest steps is some row's, if they agree on any."""
        ranges = []
        for step in self.probes:
            tick()
            ranges.append(self._rates_by_row(step))
            if not len(ranges[-1][0]):
                return None
        # A rate that all the steps allow begins where one of their ranges does.
        edges = np.unique(np.concatenate([low for low, _ in ranges]))
        tops = np.full(len(edges), np.inf)
        for low, high in ranges:
            order = np.argsort(low)
            reach = np.append(-np.inf, np.maximum.accumulate(high[order]))
            tops = np.minimum(tops, reach[low[order].searchsorted(edges, "right")])
        shared = np.flatnonzero((tops >= edges) & np.isfinite(edges + tops) & (edges * tops > 0))
        return (float(edges[shared[-1]]), float(tops[shared[-1]])) if len(shared) else None

    def _rates_by_row(self, step: int) -> tuple[Floats, Floats]:
        """For each row that could give this step, the lowest and highest rate at which it would."""
        errors, doubts = self.errors(step, slice(None))
        rows = np.arange(len(errors))
        low, high = np.full(len(rows), -np.inf), np.full(len(rows), np.inf)
        # Two parameters rule out nearly every row, which leaves the rest little to do.
        for x, move, slack in zip(self.x.T, self.moves[step], self.move_slack[step], strict=True):
            slopes, doubt = errors[rows] * x[rows], doubts[rows] * np.abs(x[rows])
            ends = [(move + a) / (slopes + b) for a in (-slack, slack) for b in (-doubt, doubt)]
            vague = np.abs(slopes) <= doubt
            low = np.where(vague, low, np.maximum(low, reduce(np.minimum, ends)))
            high = np.where(vague, high, np.minimum(high, reduce(np.maximum, ends)))
            possible = low <= high
            rows, low, high = rows[possible], low[possible], high[possible]
        return low, high

    def rows_used(self, rate: float, leeway: float, tick: Callable[[], None]) -> Indices | None:
        """A row that gives each step, searched for outwards from the step's direction."""
        keys, wanted, spans = self._directions()
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        first, last = keys.searchsorted(wanted - spans), keys.searchsorted(wanted + spans, "right")
        first[~np.isfinite(spans)], last[~np.isfinite(spans)] = 0, len(keys)
        rows, open_ = np.full(len(wanted), -1), np.arange(len(wanted))
        while len(open_):
            tick()
            if (first[open_] >= last[open_]).any():
                return None
            width = int(min((last - first)[open_].max(), max(1, _PAIRS_AT_ONCE // len(open_))))
            tried = order[(first[open_, None] + np.arange(width)).clip(max=len(keys) - 1)]
            fit = self.fits(open_[:, None], tried, rate, leeway)
            found = fit.any(axis=1)
            rows[open_[found]] = tried[found, fit[found].argmax(axis=1)]
            first[open_] += width
            open_ = open_[~found]
        return rows

    def _directions(self) -> tuple[Floats, Floats, Floats]:
        """The ratio of two elements of each row, and of each step with its possible error."""
        varied = [len(np.unique(column)) for column in self.x[:2000, 1:].T]
        j = 1 + int(np.argmax(varied))
        base, slack = np.abs(self.moves[:, 0]), self.move_slack
        wanted = self.moves[:, j] / self.moves[:, 0]
        spans = (slack[:, j] + np.abs(wanted) * slack[:, 0]) / (base - slack[:, 0])
        spans = np.where(base > slack[:, 0], spans + 8 * self.error * np.abs(wanted), np.inf)
        return self.x[:, j] / self.x[:, 0], wanted, spans

    def could_be_sequential(self, rate: float, leeway: float) -> bool:
        """Whether some row gives each clear step, had the parameters been updated one by one."""
        steps = self.probes[:, None]
        slopes, doubt = self.slopes(steps, np.arange(len(self.y)))
        allowed = self.move_slack[steps] + rate * (doubt + leeway * np.abs(slopes))
        for order in (slice(None), slice(None, None, -1)):
            left = 1 - rate * self.x[:, order] ** 2
            kept = np.hstack([np.ones((len(left), 1)), left[:, :-1]]).cumprod(axis=1)[:, order]
            fits = (np.abs(self.moves[steps] - rate * kept * slopes) <= allowed).all(axis=-1)
            if fits.any(axis=1).all():
                return True
        return False

    def row_cost_form(self, rows: Indices) -> tuple[CostForm, int] | None:
        """The form of a cost that is taken on each step's own row, before the update."""
        x, theta = self.x[rows], self.thetas[:-1]
        errors = np.abs((x * theta).sum(axis=1) - self.y[rows])
        slack = (np.abs(x) * self.slack[:-1]).sum(axis=1)
        for shift in (-1, 0):
            if form := self.form_of(errors**2 / 2, slack * (errors + slack), shift):
                return form._replace(name=f"{form.name} on one row", convention=None), shift
        return None


def _plainest_rate(
    low: float, high: float, alpha: float | None, rows: int
) -> tuple[float, RateFactor | None]:
    """Between these bounds, a multiple of the stated α, or else the roundest number."""
    sign = float(np.sign(low))
    for factor in rate_factors(rows) if alpha else []:
        if low <= (rate := sign * factor.multiple * (alpha or 0)) <= high:
            return rate, factor
    rounded = (significant((low + high) / 2, digits) for digits in range(1, 18))
    return next(rate for rate in rounded if low <= rate <= high), None
