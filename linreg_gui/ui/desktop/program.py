"""What the desktop calls this program, how it starts it, and how this program starts others."""

import os
import sys
from importlib.resources import files
from pathlib import Path

NAME = "linreg-gui"
SUMMARY = "Watch gradient descent fit a linear regression"
DOCUMENT = "linreg-gui experiment"
MEDIA_TYPE = "application/x-linreg"
ICON = files("linreg_gui.resources") / "icon.svg"


def is_bundled() -> bool:
    return hasattr(sys, "frozen")


def launch_command() -> list[str]:
    """The words that open this copy's window with no console. A file's name may follow them."""
    program = Path(sys.executable)
    if sys.platform == "win32":
        program = program.with_name(f"{NAME}.exe" if is_bundled() else "pythonw.exe")
    # Without -P, a random.py in the folder of the file that is opened would be imported.
    return [str(program), *([] if is_bundled() else ["-P", "-m", "linreg_gui.cli.windowed"])]


def system_environment() -> dict[str, str]:
    """The environment for the system's own programs, which must not load a bundle's libraries."""
    environment = dict(os.environ)
    if is_bundled():
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    return environment
