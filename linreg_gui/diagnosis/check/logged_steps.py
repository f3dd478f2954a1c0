"""A log's own steps, taken one at a time, for loops whose whole path cannot be predicted."""

from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.diagnosis.check.comparison import DOUBLE, SINGLE
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import COST_SHIFTS, CostForm, cost_forms
from linreg_gui.diagnosis.check.setups import Setup


class LoggedSteps:
    """For a log that holds the whole of θ."""

    def __init__(self, setup: Setup, record: Record) -> None:
        self.setup, self.record = setup, record
        self.error = SINGLE if record.may_be_single else DOUBLE
        logged = setup.arranged(record.thetas)
        self.thetas = logged.values
        self.slack = logged.rounding + self.error * np.abs(logged.values)
        """How far each logged number may be from the loop's own."""
        self.moves = self.thetas[:-1] - self.thetas[1:]
        """What each update subtracted."""
        self.move_slack = self.slack[:-1] + self.slack[1:]

    @staticmethod
    def possible(setup: Setup, record: Record) -> bool:
        """Whether the log has every step, and every element of θ as the loop had it."""
        whole = setup.is_whole_in(record) and not setup.in_data_units
        return whole and record.steps[-1] - record.steps[0] == len(record) - 1 > 0

    @cached_property
    def clearest(self) -> Indices:
        """The updates, from the one that was logged to the most digits."""
        return np.argsort(-(np.abs(self.moves) / (self.move_slack + 1e-300)).min(axis=1))

    def cost_form(self) -> tuple[CostForm, int] | None:
        """The right formula that gives the logged costs from the logged θ, and their shift."""
        setup = self.setup
        costs, slopes = setup.cost(self.thetas), np.abs(setup.gradient(self.thetas))
        doubt = (slopes * self.slack).sum(axis=1)
        doubt += setup.problem.curvature.steepest * (self.slack**2).sum(axis=1)
        for shift in COST_SHIFTS:
            if form := self.form_of(costs, doubt, shift):
                return form, shift
        return None

    def form_of(self, costs: Floats, doubt: Floats, shift: int) -> CostForm | None:
        """The form in which the log holds these costs, each `shift` rows early."""
        rows = np.flatnonzero(self.record.costs.seen[:, 0])
        rows = rows[(rows + shift >= 0) & (rows + shift < len(costs))]
        logged, costs = self.record.costs[rows], costs[rows + shift]
        usual = self.setup.cost_at_zero
        doubt = doubt[rows + shift] + 10 * self.error * (costs + np.sqrt(costs * usual))
        for form in cost_forms(self.setup.rows) if len(rows) else []:
            low, high = ((form.factor * (costs + d).clip(0)) ** form.power for d in (-doubt, doubt))
            values, rounding = logged.values[:, 0], 1.01 * logged.rounding[:, 0]
            if ((values + rounding >= low) & (values - rounding <= high)).all():
                return form
        return None
