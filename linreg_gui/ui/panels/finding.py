"""What the check of a learner's log found: the fault, the numbers, the cause and the mend."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from linreg_gui.basics.wording import Wording
from linreg_gui.ui.layouts import Part, button, column, row
from linreg_gui.ui.text import plain_label


class FindingCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("finding")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._column = column(margins=(9, 7))
        self.setLayout(self._column)
        self.wording: Wording | None = None
        self._content: QWidget | None = None
        self.hide()

    def show_finding(self, wording: Wording | None) -> None:
        if wording is self.wording:
            return
        self.wording = wording
        if self._content:
            self._content.hide()
            self._content.deleteLater()
        self._content = _content(wording) if wording else None
        if self._content:
            self._column.addWidget(self._content)
        self.setVisible(wording is not None)


def _content(wording: Wording) -> QWidget:
    parts: list[Part] = [_text(wording.headline, "heading")]
    parts += map(_text, wording.paragraphs[:1])
    if wording.table:
        parts += [_text(wording.caption), _numbers(wording)]
    if wording.mend:
        # A box for each line, so that one which wraps is not taken for two.
        lines, code = [_text(line, "code") for line in wording.mend], "\n".join(wording.mend)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        for line in lines:
            line.setStyleSheet(f'font-family: "{family}"')
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(code), flat=True)
        copy.setObjectName("copy_mend")
        parts += [row(plain_label("To mend it:"), None, copy), column(*lines, spacing=3)]
    parts += map(_text, (*wording.paragraphs[1:], *wording.advice))
    content = QWidget()
    content.setLayout(column(*parts, spacing=6))
    return content


def _text(text: str, role: str = "") -> QLabel:
    label = plain_label(text, role, wrap=True)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label


def _numbers(wording: Wording) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(1)
    for line, texts in enumerate([("", "yours", "right"), *wording.table]):
        differs = texts[1] != texts[2]
        roles = ("", "bad" * differs, "") if line else ("muted",) * 3
        for place, (text, role) in enumerate(zip(texts, roles, strict=True)):
            label = _text(text, role)
            if place:
                label.setAlignment(Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label, line, place)
            grid.setColumnStretch(place, 2 if place else 1)
    return grid
