"""The plots as pictures. Importing this package does not load Qt, which may not work."""

from linreg_gui.ui.figures.headless import save_figure_headless

__all__ = ["save_figure_headless"]
