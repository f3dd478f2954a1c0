"""Turn whatever a parser raises on a broken file into one plain refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from linreg_gui.basics.errors import CancelledError, InputError


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    try:
        yield
    except (InputError, CancelledError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in a parser written in Rust is not an Exception.
        raise InputError(message) from error
