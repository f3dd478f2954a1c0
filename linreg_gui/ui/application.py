"""The `QApplication` of a process that has none of its own."""

import sys

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from linreg_gui.files.os_text import os_path


class Application(QApplication):
    file_opened = Signal(object)
    """The `Path` of a file that macOS hands over, from the Finder or the Dock."""

    def __init__(self) -> None:
        # macOS hands over the process's arguments as files too, unless Qt knows them.
        # Options are left out, since Qt would act on those that it has itself.
        words = (word for word in sys.orig_argv[1:] if not word.startswith("-"))
        super().__init__(
            ["linreg-gui", *(word.encode(errors="replace").decode() for word in words)]
        )
        self.setStyle("Fusion")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(os_path(event.file()))
            return True
        return super().event(event)
