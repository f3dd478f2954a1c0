"""Watch gradient descent fit a linear regression.

`fit` computes, `show` opens the window, and `check` finds the bug in a loop of your own.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linreg_gui.checking import Finding, check
    from linreg_gui.library import InputError, Result, fit, show

__all__ = ["Finding", "InputError", "Result", "check", "fit", "show"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command can guard against Ctrl-C before NumPy loads.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("Finding", "check"):
        from linreg_gui import checking

        return getattr(checking, name)
    from linreg_gui import library

    return getattr(library, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
