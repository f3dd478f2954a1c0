"""Windows: a shortcut in the Start menu, and a file type in the user's part of the registry."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.ui.desktop.icon_files import save_icon
from linreg_gui.ui.desktop.program import DOCUMENT, NAME

# mypy reads on only for Windows.
assert sys.platform == "win32" or not TYPE_CHECKING
if sys.platform == "win32":
    import winreg

    from linreg_gui.ui.desktop.shell_link import save_shortcut

PLACE = "your Start menu"

_CLASS = "LinregGui.Experiment"
_CLASS_KEY = rf"Software\Classes\{_CLASS}"
_SUFFIX_KEY = rf"Software\Classes\{SUFFIX}"
_CSIDL_PROGRAMS, _SHCNE_ASSOCCHANGED = 0x02, 0x08000000


def add(command: Sequence[str]) -> None:
    save_icon(_icon())
    arguments = subprocess.list2cmdline(command[1:])
    _shortcut().parent.mkdir(parents=True, exist_ok=True)
    save_shortcut(_shortcut(), command[0], arguments, _icon())
    for key, name, value in (
        (_CLASS_KEY, "", DOCUMENT),
        (_CLASS_KEY, "AppUserModelID", NAME),
        (rf"{_CLASS_KEY}\DefaultIcon", "", f'"{_icon()}",0'),
        (rf"{_CLASS_KEY}\shell\open", "FriendlyAppName", NAME),
        (rf"{_CLASS_KEY}\shell\open\command", "", f'"{command[0]}" {arguments} "%1"'),
        (_SUFFIX_KEY, "", _CLASS),
    ):
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as opened:
            winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, value)
    _tell_explorer()


def remove() -> None:
    _shortcut().unlink(missing_ok=True)
    _icon().unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        _delete_key(_CLASS_KEY)
    with suppress(FileNotFoundError):
        # Another program may have taken the suffix since.
        if winreg.QueryValue(winreg.HKEY_CURRENT_USER, _SUFFIX_KEY) == _CLASS:
            _delete_key(_SUFFIX_KEY)
    _tell_explorer()


def _icon() -> Path:
    return Path(os.environ["LOCALAPPDATA"], NAME, f"{NAME}.ico")


def _shortcut() -> Path:
    programs = ctypes.create_unicode_buffer(260)
    ctypes.OleDLL("shell32").SHGetFolderPathW(None, _CSIDL_PROGRAMS, None, 0, programs)
    return Path(programs.value, f"{NAME}.lnk")


def _delete_key(key: str) -> None:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        children = [winreg.EnumKey(opened, i) for i in range(winreg.QueryInfoKey(opened)[0])]
    for child in children:
        _delete_key(rf"{key}\{child}")
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def _tell_explorer() -> None:
    ctypes.WinDLL("shell32").SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
