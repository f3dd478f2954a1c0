"""Qt reads markup in many places. These keep a user's text as it was typed."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

HIDDEN = "?"
"""Stands for a number while the answers are hidden."""


def as_markup(text: str) -> str:
    """For tooltips and pyqtgraph's labels, which are always or sometimes HTML."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def as_caption(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks a look from the style sheet, such as heading, muted or bad."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def paragraph(name: str = "", role: str = "", selectable: bool = False) -> QLabel:
    """A plain label that wraps, and that no long word can widen. `name` is its `objectName`."""
    label = plain_label(role=role, wrap=True)
    label.setObjectName(name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    if selectable:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label
