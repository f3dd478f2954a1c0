"""What is remembered between launches, and where."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from linreg_gui.files.os_text import os_path, os_text

_MAX_RECENT = 8


def home_folder() -> Path:
    if chosen := os.environ.get("LINREG_GUI_HOME"):
        return Path(chosen)
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return os_path(data) / "linreg-gui"


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(
            os_text(home_folder() / "preferences.ini"), QSettings.Format.IniFormat
        )

    def recent_files(self) -> list[Path]:
        stored = self._store.value("recent", [], list)
        return [os_path(str(path)) for path in stored] if isinstance(stored, list) else []

    def add_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent_files()]))[:_MAX_RECENT]
        self.remember("recent", [os_text(each) for each in paths])
        self.remember_folder(path)

    def folder(self) -> Path:
        """Where a file was last opened or saved."""
        folder = os_path(self.text("folder", ""))
        return folder if folder.is_dir() else Path()

    def remember_folder(self, file: Path) -> None:
        self.remember("folder", os_text(file.parent))

    def text(self, key: str, default: str) -> str:
        return str(self._store.value(key, default))

    def state(self, key: str) -> bytes:
        stored = self._store.value(key)
        return bytes(stored.data()) if isinstance(stored, QByteArray) else b""

    def remember(self, key: str, value: str | bytes | QByteArray | list[str]) -> None:
        self._store.setValue(key, QByteArray(value) if isinstance(value, bytes) else value)
        self._store.sync()
