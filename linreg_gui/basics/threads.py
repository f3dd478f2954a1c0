"""Share a pass over many rows between two threads. NumPy lets go of the GIL while it works."""

from collections.abc import Callable, Iterable
from contextvars import copy_context

import numpy as np

from linreg_gui.basics.arrays import Floats

_FEW_BLOCKS = 8


def summed(work: Callable[[slice], Floats | float], parts: Iterable[slice]) -> Floats:
    """Add up the work on each block. Two threads share many, and always add in the same order."""

    def total(some: list[slice]) -> Floats:
        return np.asarray(sum(map(work, some)))

    if len(every := list(parts)) <= _FEW_BLOCKS:
        return total(every)
    from concurrent.futures import ThreadPoolExecutor

    half = len(every) // 2
    with ThreadPoolExecutor(1) as thread:
        # The context carries NumPy's settings for overflow.
        later = thread.submit(copy_context().run, total, every[half:])
        return total(every[:half]) + later.result()
