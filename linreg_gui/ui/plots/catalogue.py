"""Every plot, by its key in `View`. A plot's code is imported when it is first shown."""

from importlib import import_module

from linreg_gui.ui.plots.pane import Pane

# The module, then its panes from left to right.
PLOTS: dict[str, tuple[str, ...]] = {}


def pane_types(key: str) -> list[type[Pane]]:
    module, *names = PLOTS[key]
    return [getattr(import_module(f"linreg_gui.ui.plots.{module}"), name) for name in names]
