"""A loop, and the unknowns with which it reproduces a log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.rounding import significant
from linreg_gui.diagnosis.check.comparison import (
    DOUBLE,
    EXTRA,
    FORM,
    LOG_RATE,
    START,
    Comparison,
    Hypothesis,
)
from linreg_gui.diagnosis.check.faults import Fault
from linreg_gui.diagnosis.check.loops import Loop
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import CostForm, RateFactor, cost_forms
from linreg_gui.diagnosis.check.setups import Setup

_STEPPED_FIT = 400
"""A loop that cannot skip steps is fitted to no more than these."""


@dataclass(frozen=True, eq=False)
class Match:
    """A loop that reproduces a log, or at least its θ."""

    hypothesis: Hypothesis
    guess: Floats
    record: Record
    fault: Fault | None = None
    factor: RateFactor | None = None
    """How the stated α accounts for the rate, if it does."""

    @property
    def setup(self) -> Setup:
        return self.hypothesis.setup

    @property
    def loop(self) -> Loop:
        return self.hypothesis.loop

    @property
    def rate(self) -> float:
        return significant(np.exp(self.guess[LOG_RATE]), 12)

    @property
    def extra(self) -> float:
        return significant(self.guess[EXTRA], 12)

    @property
    def beta(self) -> float:
        """Its momentum, or 0."""
        return self.extra if self.loop.extra and self.loop.extra.setting == "momentum" else 0.0

    @property
    def start(self) -> Floats:
        return self.guess[START]

    @property
    def form(self) -> CostForm | None:
        forms = cost_forms(self.setup.rows)
        return forms[int(self.guess[FORM])] if self.hypothesis.measure else None

    @property
    def complete(self) -> bool:
        """Whether it reproduces the costs too, if the log has any."""
        return bool(self.hypothesis.measure) or not self.record.costs.width

    @property
    def tight(self) -> bool:
        """Whether it needs no allowance for single precision."""
        return self.hypothesis.error == DOUBLE

    @cached_property
    def sampled(self) -> Comparison:
        return Comparison(self.hypothesis, sample_for(self.record, self.loop))

    def path(self, steps: Indices) -> Floats:
        return np.asarray(self.hypothesis.path(self.guess[None], steps)[0])


def sample_for(record: Record, loop: Loop) -> Record:
    sample = record.sampled
    early = np.count_nonzero(sample.steps - sample.steps[0] <= _STEPPED_FIT)
    return sample if loop.affine else sample.first(max(int(early), 4))
