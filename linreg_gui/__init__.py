"""Watch gradient descent fit a linear regression: `fit` computes, and `show` opens the window."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linreg_gui.library import InputError, Result, fit, show

__all__ = ["InputError", "Result", "fit", "show"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command can guard against Ctrl-C before NumPy loads.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from linreg_gui import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
