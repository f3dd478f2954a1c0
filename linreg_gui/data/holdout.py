"""Which rows are kept out of training."""

import numpy as np

from linreg_gui.basics.arrays import Indices, Mask, frozen
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import ADDED, Table


def split(table: Table, usable: Mask, model: DataSettings) -> tuple[Indices, Indices]:
    """Return the training rows and the held-out rows, each in the table's order.

    The draw is among all of the table's rows as it was read, so a row stays on its side whichever
    others are skipped, deleted or added. An added row is trained on.
    """
    rows = np.arange(table.rows) if usable.all() else np.flatnonzero(usable)
    if not model.holdout:
        return frozen(rows), rows[:0]
    positions, total = table.as_read
    drawn = np.random.default_rng(model.holdout_seed).permutation(total)
    held = (drawn < max(1, round(model.holdout * total)))[positions[rows]]
    held &= positions[rows] != ADDED
    if held.all():
        raise InputError(
            f"A holdout of {model.holdout:g} leaves none of {counted(len(rows), 'row')} "
            "to train on; lower it."
        )
    return frozen(rows[~held]), frozen(rows[held])
