"""The plots as pictures for slides. Qt is loaded on first use, once it is known to work."""

from importlib import import_module
from typing import TYPE_CHECKING

from linreg_gui.charts.figures import FIGURES
from linreg_gui.ui.figures.headless import save_figure_headless

if TYPE_CHECKING:
    from linreg_gui.ui.figures.animation import save_animation
    from linreg_gui.ui.figures.stills import render_image, save_figure
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        module = "animation" if name == "save_animation" else "stills"
        return getattr(import_module(f"{__name__}.{module}"), name)


__all__ = ["FIGURES", "render_image", "save_animation", "save_figure", "save_figure_headless"]
