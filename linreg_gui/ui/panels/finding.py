"""What the check of a learner's log found: the fault, the numbers, the cause and the mend."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from linreg_gui.basics.wording import Wording
from linreg_gui.ui.layouts import Part, button, column, row
from linreg_gui.ui.panels.words import WordsArea
from linreg_gui.ui.text import paragraph, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_NAME_LETTERS = 9


class FindingCard(QWidget):
    changed = Signal()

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
        self.changed.emit()


class SelectedFinding(FindingCard):
    """The selected log's finding. It is hidden without a log, and with the answers."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        workspace.edited.connect(self.follow)
        workspace.looked.connect(self.follow)

    def follow(self) -> None:
        log = None if self._workspace.view.hide_answers else self._workspace.selected_log
        self.show_finding(log.wording if log else None)


class LectureFinding(WordsArea):
    """The card in large type, for as long as a lecture lasts."""

    def __init__(self, workspace: Workspace) -> None:
        card, content = SelectedFinding(workspace), QWidget()
        content.setLayout(column(card, None, margins=(6, 6)))
        super().__init__(content)
        self.setObjectName("lecture_finding")
        self._card, self._workspace = card, workspace
        self._theme: Theme | None = None
        card.follow()
        card.changed.connect(self._show_or_hide)

    def set_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme = theme
            super().set_theme(theme)
        self._show_or_hide()

    def _show_or_hide(self) -> None:
        # With no words above it, it holds its place, so that α does not jump when it is revealed.
        experiment = self._workspace.experiment
        alone = experiment.has_log and not (experiment.lesson or experiment.note.strip())
        lecturing = self._theme is not None and self._theme.presenting
        self.setVisible(lecturing and (alone or self._card.wording is not None))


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
    label = paragraph(role=role, selectable=True)
    label.setText(text)
    return label


def _numbers(wording: Wording) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(1)
    for line, texts in enumerate([("", "yours", "right"), *wording.table]):
        differs = texts[1] != texts[2]
        roles = ("bad" * differs, "") if line else ("muted", "muted")
        name = texts[0] if len(texts[0]) <= _NAME_LETTERS else f"{texts[0][: _NAME_LETTERS - 1]}…"
        grid.addWidget(plain_label(name), line, 0)
        for place, (text, role) in enumerate(zip(texts[1:], roles, strict=True), 1):
            label = _text(text, role)
            label.setAlignment(Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label, line, place)
            grid.setColumnStretch(place, 1)
    return grid
