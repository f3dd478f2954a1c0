"""Write a Windows shortcut through COM. Qt's `QFile.link` can set neither arguments nor an icon."""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_void_p
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from linreg_gui.ui.desktop.program import NAME, SUMMARY

# mypy reads on only for Windows.
assert sys.platform == "win32" or not TYPE_CHECKING

_SHELL_LINK = UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_I_PROPERTY_STORE = UUID("886d8eeb-8cf2-4446-8d02-cdba1dbdcf99").bytes_le
_APP_ID_KEY = UUID("9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3").bytes_le + (5).to_bytes(4, "little")
_IN_PROCESS, _VT_LPWSTR = 1, 31
# Each method's place in the table of its interface.
_METHODS = {
    "QueryInterface": 0,
    "Release": 2,
    "IShellLink.SetDescription": 7,
    "IShellLink.SetWorkingDirectory": 9,
    "IShellLink.SetArguments": 11,
    "IShellLink.SetIconLocation": 17,
    "IShellLink.SetPath": 20,
    "IPropertyStore.SetValue": 6,
    "IPropertyStore.Commit": 7,
    "IPersistFile.Save": 6,
}


class _PropVariant(ctypes.Structure):
    _fields_ = (
        ("kind", ctypes.c_ushort),
        ("reserved", ctypes.c_ushort * 3),
        ("text", ctypes.c_wchar_p),
        ("unused", c_void_p),
    )


def save_shortcut(path: Path, program: str, arguments: str, icon: Path) -> None:
    com = ctypes.OleDLL("ole32")
    link, properties, file = c_void_p(), c_void_p(), c_void_p()
    with ExitStack() as stack:
        com.CoInitialize(None)
        stack.callback(ctypes.WinDLL("ole32").CoUninitialize)
        com.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, byref(link))
        stack.callback(_call, link, "Release")
        for interface, pointer in ((_I_PROPERTY_STORE, properties), (_I_PERSIST_FILE, file)):
            _call(link, "QueryInterface", interface, byref(pointer))
            stack.callback(_call, pointer, "Release")
        _call(link, "IShellLink.SetPath", program)
        _call(link, "IShellLink.SetArguments", arguments)
        _call(link, "IShellLink.SetDescription", SUMMARY)
        _call(link, "IShellLink.SetWorkingDirectory", str(Path.home()))
        _call(link, "IShellLink.SetIconLocation", str(icon), 0)
        # The taskbar pins a window as the shortcut that has the same identity.
        identity = _PropVariant(kind=_VT_LPWSTR, text=NAME)
        _call(properties, "IPropertyStore.SetValue", _APP_ID_KEY, byref(identity))
        _call(properties, "IPropertyStore.Commit")
        _call(file, "IPersistFile.Save", str(path), 1)


def _call(interface: c_void_p, method: str, *arguments: object) -> None:
    """Raise `OSError` if it fails."""
    table = ctypes.cast(interface, POINTER(POINTER(c_void_p))).contents
    prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * (1 + len(arguments)))
    prototype(table[_METHODS[method]])(interface, *arguments)
