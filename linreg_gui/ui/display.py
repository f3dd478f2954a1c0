"""Find out whether Qt can start, because when it cannot it aborts and blames the wrong thing.

This module imports no Qt: a missing library makes that import fail too.
"""

import ctypes
import os
import sys
from contextlib import suppress
from importlib.resources import files

from linreg_gui.basics.errors import InputError

_ONLY_IN_SYSTEM32 = 0x800
_WITHOUT_DISPLAY = (
    "start linreg-gui from a desktop or over “ssh -X”, "
    "or use “linreg-gui fit FILE”, which needs no display"
)


def check_display() -> None:
    """Call before importing Qt. Raise `InputError` with the remedy if Qt could not start."""
    if sys.platform == "win32":
        # Qt is built for Windows' own ICU, and would find conda's first. One that is loaded wins.
        with suppress(OSError):
            ctypes.CDLL("icuuc.dll", winmode=_ONLY_IN_SYSTEM32)
    if sys.platform != "linux":
        return
    faults = []
    for platform in _platforms():
        if not (fault := _library_fault(platform) or _connection_fault(platform)):
            return
        faults.append(fault)
    if not faults:
        raise InputError(f"There is no display for the window; {_WITHOUT_DISPLAY}.")
    # A package to install is a surer remedy than a display to look for.
    raise InputError(next((f for f in faults if _WITHOUT_DISPLAY not in f), faults[0]))


def _platforms() -> list[str]:
    """The platforms that could show the window, in the order that Qt tries them."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        # Such as "wayland-egl;xcb" or "offscreen:configfile=screens.json".
        entries = filter(None, chosen.lower().split(";"))
        return [entry.partition(":")[0].partition("-")[0] for entry in entries]
    announced = {
        "wayland": os.environ.get("WAYLAND_DISPLAY")
        or os.environ.get("XDG_SESSION_TYPE") == "wayland",
        "xcb": os.environ.get("DISPLAY"),
    }
    return [platform for platform, present in announced.items() if present]


def _library_fault(platform: str) -> str | None:
    listing = (files("linreg_gui.resources") / "qt-libraries.txt").read_text(encoding="utf-8")
    rows = (line.split() for line in listing.splitlines() if line.startswith(("all", platform)))
    missing = {library: package for _, library, package in rows if not _loads(library)}
    if not missing:
        return None
    return (
        f"Qt needs system libraries that are missing ({', '.join(missing)}); install them, "
        f"on Debian or Ubuntu with: sudo apt-get install {' '.join(missing.values())}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _connection_fault(platform: str) -> str | None:
    if platform == "xcb" and not _x_answers():
        variable = "DISPLAY"
    elif platform == "wayland" and not _wayland_answers():
        variable = "WAYLAND_DISPLAY"
    else:
        return None
    name = os.environ.get(variable, "")
    return f"The display cannot be reached ({variable} is “{name}”); {_WITHOUT_DISPLAY}."


def _x_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _wayland_answers() -> bool:
    if "WAYLAND_SOCKET" in os.environ:
        return True  # an inherited connection, which can be used only once
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    if connection := wayland.wl_display_connect(None):
        wayland.wl_display_disconnect(ctypes.c_void_p(connection))
    return bool(connection)
