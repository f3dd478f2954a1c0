"""Long work in short turns on the GUI thread, which alone may lay out and paint."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from linreg_gui.basics.errors import CancelledError, Progress

Result = TypeVar("Result")
Turns = Generator[float, None, Result]
"""Yields the fraction done, often.

Closing it abandons the work. So does throwing `CancelledError` in until that comes out again, which
never waits for a thread.
"""

_TURN_SECONDS = 0.005


def on_thread(work: Callable[[Progress], Result], first: float, last: float) -> Turns[Result]:
    """Wait for work on another thread, while the fraction done goes from `first` to `last`."""
    fraction, abandoned = 0.0, False

    def progress(reached: float) -> None:
        nonlocal fraction
        fraction = max(fraction, reached)
        if abandoned:
            raise CancelledError

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work, progress)
        try:
            while not wait([future], _TURN_SECONDS).done:
                try:
                    yield first + (last - first) * fraction
                except CancelledError:
                    abandoned = True
            progress(fraction)
        finally:
            abandoned = True
    return future.result()


def finish(turns: Turns[Result]) -> Result:
    """Take every turn now."""
    while True:
        try:
            next(turns)
        except StopIteration as end:
            result: Result = end.value
            return result
