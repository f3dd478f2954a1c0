"""The Qt style sheet for a theme."""

from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtWidgets import QWidget

from linreg_gui.charts.colours import ROLES
from linreg_gui.ui.theme import Theme

RESOURCES = Path(str(files("linreg_gui.resources") / "icon.svg")).parent


def style_sheet(theme: Theme) -> str:
    return Template((RESOURCES / "window.qss").read_text(encoding="utf-8")).safe_substitute(
        {name: getattr(theme, name).name() for name in ROLES},
        text=round(13 * theme.zoom),
        small=round(11.5 * theme.zoom),
        controls=round(13 * max(1, theme.zoom / 1.3)),
        resources=RESOURCES.as_posix(),
    )


def set_state(widget: QWidget, state: str) -> None:
    """Pick a look from the style sheet."""
    if widget.property("state") != state:
        widget.setProperty("state", state)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()
