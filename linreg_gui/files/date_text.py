"""Write a column's dates, which are held as days since 1970-01-01, as ISO 8601 text."""

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats

_SECONDS_A_DAY = 86_400


def iso_dates(days: Floats) -> NDArray[np.str_]:
    """Every date has its time of day if any is not at midnight. NaN gives a blank."""
    seconds = np.rint(np.nan_to_num(days) * _SECONDS_A_DAY).astype(np.int64)
    timed = (seconds % _SECONDS_A_DAY).any()
    texts = np.datetime_as_string(seconds.view("datetime64[s]"), "s" if timed else "D")
    return np.where(np.isnan(days), "", texts)
