"""Share a pass over many rows between two threads.

NumPy lets go of the GIL while it works, with one exception that matters here: `a @ b` keeps it when
the result is small, however long the sum. `np.dot` does not.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from typing import TypeVar

import numpy as np

from linreg_gui.basics.arrays import Floats

Part = TypeVar("Part")
Result = TypeVar("Result")
Other = TypeVar("Other")

_FEW_PARTS = 8
_PARTS_AT_ONCE = 128
"""Bounds the results that are held, and the wait of a caller who stops early."""


def shared(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """Like `map`, with the results in order."""
    if len(every := list(parts)) <= _FEW_PARTS:
        yield from map(work, every)
        return
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()  # It carries NumPy's settings for overflow.

    def in_context(some: list[Part]) -> list[Result]:
        return [context.run(work, part) for part in some]

    with ThreadPoolExecutor(1) as thread:
        for first in range(0, len(every), _PARTS_AT_ONCE):
            some = every[first : first + _PARTS_AT_ONCE]
            half = (len(some) + 1) // 2
            later = thread.submit(in_context, some[half:])
            yield from map(work, some[:half])
            yield from later.result()


def summed(work: Callable[[slice], Floats | float], parts: Iterable[slice]) -> Floats:
    """Add up the work on each block of rows, always in the same order."""
    return np.asarray(sum(shared(work, parts)))


def for_each(work: Callable[[slice], None], parts: Iterable[slice]) -> None:
    list(shared(work, parts))


def both_at_once(here: Callable[[], Result], there: Callable[[], Other]) -> tuple[Result, Other]:
    """Do one thing on this thread and the other on a second."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        later = thread.submit(copy_context().run, there)
        return here(), later.result()
