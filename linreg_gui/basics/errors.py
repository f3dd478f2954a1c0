"""How work ends early: the user's input is refused, or the user cancels."""

from collections.abc import Callable


class InputError(ValueError):
    """Input that cannot be used. The message is one sentence with the cause and the remedy."""


class AmbiguousInputError(InputError):
    """A table that reads in more than one way, until a reading option settles it."""


class CancelledError(Exception):
    """Raised by a `Progress` callback to abandon the work that called it."""


Progress = Callable[[float], None]
"""Long work calls this often with the fraction done, and lets its `CancelledError` through."""


def unwatched(_fraction: float) -> None:
    """The `Progress` of work that nobody watches."""
