"""Rows and columns of widgets, in a line each."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QLayout, QPushButton, QWidget

Part = QWidget | QLayout | None
"""None is a stretch."""


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int]
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 5, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def button(text: str, does: QAction | Callable[[], object], flat: bool = False) -> QPushButton:
    """A click leaves the focus alone, so that Space still plays."""
    made = QPushButton(text, flat=flat, autoDefault=False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if isinstance(does, QAction):
        made.setToolTip(does.toolTip())
        made.setEnabled(does.isEnabled())
        made.clicked.connect(does.trigger)
        does.enabledChanged.connect(made.setEnabled)
    else:
        made.clicked.connect(lambda: does())
    return made
