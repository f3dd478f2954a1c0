"""The `QApplication` of a process that has none of its own."""

import ctypes
import sys

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from linreg_gui.files.os_text import os_path
from linreg_gui.ui.style import RESOURCES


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
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        # By these names Wayland and the taskbar of Windows tell our windows from Python's.
        self.setDesktopFileName("linreg-gui")
        if sys.platform == "win32":
            ctypes.WinDLL("shell32").SetCurrentProcessExplicitAppUserModelID("linreg-gui")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(os_path(event.file()))
            return True
        return super().event(event)
