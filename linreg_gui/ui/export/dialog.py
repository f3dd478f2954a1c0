"""The one Export dialog. It is never modal, and follows the window as runs play and change."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QListWidget, QStackedWidget, QWidget

from linreg_gui.files.export.formats import FORMATS
from linreg_gui.ui.export.figure_page import FigurePage
from linreg_gui.ui.export.page import Page
from linreg_gui.ui.export.text_page import TextPage
from linreg_gui.ui.export.web_page import WebPage
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.workspace import Workspace

_REFRESH_MILLISECONDS = 200


class ExportDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._workspace = workspace
        self.pages: dict[str, Page] = {
            subject: TextPage(workspace, subject)
            for subject in dict.fromkeys(format.subject for format in FORMATS.values())
        }
        self.pages["Figure"] = FigurePage(workspace)
        self.pages["Web page"] = WebPage(workspace)
        self.subjects = QListWidget()
        self.subjects.setAccessibleName("What to export")
        self.subjects.setSpacing(3)
        self.subjects.addItems(list(self.pages))
        self.subjects.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.subjects.setCurrentRow(0)
        self.subjects.currentRowChanged.connect(self._refresh)
        self.news = plain_label(role="muted", wrap=True)
        self.subjects.currentRowChanged.connect(self.news.clear)
        self._stack = QStackedWidget()
        for page in self.pages.values():
            self._stack.addWidget(page)
            page.changed.connect(self._refresh)
            page.changed.connect(self.news.clear)
            page.allowed.connect(self._enable_buttons)
            page.told.connect(self.news.setText)

        self.copy_button = button("&Copy", self._copy)
        self.save_button = button("&Save…", self._save)
        self.save_button.setDefault(True)
        self.save_button.setProperty("role", "primary")
        body = row(self.subjects, spacing=14)
        body.addWidget(self._stack, 1)
        buttons = row(button("Close", self.close), self.copy_button, self.save_button)
        buttons.insertWidget(0, self.news, 1)
        self.setLayout(column(body, buttons, spacing=12, margins=(14, 14)))
        self.setMinimumSize(600, 440)
        self.resize(840, 620)

        # Frames come many times a second during play, and a preview need not keep up.
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        workspace.framed.connect(self._refresh_soon)
        workspace.zoomed.connect(self._refresh_soon)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.subjects.currentRow()]

    def choose(self, subject: str) -> None:
        self.subjects.setCurrentRow(list(self.pages).index(subject))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.subjects.setFixedWidth(self.subjects.sizeHintForColumn(0) + 44)
        # The other pages' previews would tell a watching class how the run ends.
        if self._workspace.frame.hides and not event.spontaneous():
            self.choose("Figure")
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._timer.stop()

    def _refresh_soon(self) -> None:
        # Restarting the timer puts a costly preview off until the frames pause.
        if self.isVisible() and (self.page.costly or not self._timer.isActive()):
            self._timer.start()

    def _refresh(self) -> None:
        page = self.page
        self._stack.setCurrentWidget(page)
        page.present(self._workspace.frame)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        self.copy_button.setEnabled(self.page.can_copy)
        self.save_button.setEnabled(self.page.can_save)

    def _copy(self) -> None:
        if self.page.finish_typing():
            self._workspace.when_current(self.page.copy)

    def _save(self) -> None:
        if self.page.finish_typing():
            self._workspace.when_current(self.page.save)
