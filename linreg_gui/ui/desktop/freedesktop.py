"""Linux: a desktop entry, an icon and a media type, by freedesktop.org's specifications."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from linreg_gui.basics.errors import InputError
from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.ui.desktop.program import (
    DOCUMENT,
    ICON,
    MEDIA_TYPE,
    NAME,
    SUMMARY,
    system_environment,
)

PLACE = "your applications menu"

_ENTRY = f"applications/{NAME}.desktop"
_ICON = f"icons/hicolor/scalable/apps/{NAME}.svg"
_TYPE = f"mime/packages/{NAME}.xml"
_TYPE_TEXT = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>{DOCUMENT}</comment>
    <icon name="{NAME}"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""
# KDE has no use for the second, and may lack it.
_INDEXERS = {"update-mime-database": "mime", "update-desktop-database": "applications"}


def add(command: Sequence[str]) -> None:
    if not shutil.which("update-mime-database"):
        raise InputError("A file type needs the system's package shared-mime-info; install it.")
    contents = {
        _ENTRY: _entry(command).encode(errors="surrogateescape"),
        _ICON: ICON.read_bytes(),
        _TYPE: _TYPE_TEXT.encode(),
    }
    for name, content in contents.items():
        path = _data_home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    # An icon cache older than its theme's folder is passed over.
    os.utime(_data_home() / "icons/hicolor")
    _index()


def remove() -> None:
    for name in (_ENTRY, _ICON, _TYPE):
        (_data_home() / name).unlink(missing_ok=True)
    _index()


def _data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def _entry(command: Sequence[str]) -> str:
    # GLib looks for the program before it turns %% back into %, so there env has to find it.
    words = ["env", *command] if "%" in command[0] else command
    fields = {
        "Type": "Application",
        "Name": NAME,
        "Comment": SUMMARY,
        "Icon": NAME,
        "TryExec": command[0],
        "Exec": " ".join([*map(_quoted, words), "%f"]),
        "Terminal": "false",
        "MimeType": f"{MEDIA_TYPE};",
        "Categories": "Education;Math;",
        "StartupWMClass": NAME,
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n"})
    lines = (f"{key}={value.translate(escapes)}\n" for key, value in fields.items())
    return "[Desktop Entry]\n" + "".join(lines)


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w/.-]+", word):
        return word
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _index() -> None:
    for indexer, name in _INDEXERS.items():
        folder = _data_home() / name
        if folder.is_dir() and shutil.which(indexer):
            done = subprocess.run([indexer, folder], env=system_environment(), capture_output=True)
            if done.returncode:
                raise OSError(f"{indexer}: {done.stderr.decode(errors='replace').strip()}")
