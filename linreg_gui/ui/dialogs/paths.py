"""Ask which file to open, or where to save one. Both start in the folder last used."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog, QWidget

from linreg_gui.files.os_text import os_path, os_text
from linreg_gui.ui.dialogs.asking import ask
from linreg_gui.workspace.preferences import Preferences

_STEM_LENGTH = 60


def ask_what_to_open(
    parent: QWidget, title: str, kind: str, suffixes: Iterable[str], use: Callable[[Path], object]
) -> None:
    kinds = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, os_text(Preferences().folder()), kinds)
    if name:
        Preferences().remember_folder(os_path(name))
        use(os_path(name))


def ask_where_to_save(
    parent: QWidget, title: str, kind: str, suggested: Path, use: Callable[[Path], object]
) -> None:
    """The file gets the suggestion's suffix, whatever is typed, so that it is what it says."""
    suffix, start = suggested.suffix, Preferences().folder() / suggested
    name, _ = QFileDialog.getSaveFileName(parent, title, os_text(start), f"{kind} (*{suffix})")
    if not name:
        return
    path = os_path(name if Path(name).suffix.lower() == suffix else name + suffix)
    Preferences().remember_folder(path)
    # The file dialog asked about the name as typed, not about this one.
    if path != os_path(name) and path.exists():
        answers = {"Replace": partial(use, path), "Cancel": None}
        ask(parent, f"Replace “{path.name}”?", "A file of that name is already there.", answers)
    else:
        use(path)


def name_after(title: str, ending: str) -> Path:
    """Make a file name from that of a table or a lesson, which may be any text."""
    without_suffix = re.sub(r"\.[A-Za-z]\w*$", "", title)
    stem = re.sub(r"\W+", "-", without_suffix).strip("-")[:_STEM_LENGTH]
    return Path((stem or "table") + ending)


def file_in(data: QMimeData) -> Path | None:
    """The first file among what was dropped or pasted."""
    return next((os_path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
