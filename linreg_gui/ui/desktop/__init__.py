"""Put linreg-gui among the user's applications, as the one that opens .linreg files."""

import sys

from linreg_gui.basics.errors import InputError
from linreg_gui.ui.desktop.program import launch_command

if sys.platform == "win32":
    from linreg_gui.ui.desktop import windows as system
elif sys.platform == "darwin":
    from linreg_gui.ui.desktop import macos as system
else:
    from linreg_gui.ui.desktop import freedesktop as system


PLACE = system.PLACE


def add() -> str:
    """Register this copy of the program, in place of any other, and say what was done."""
    try:
        system.add(launch_command())
    except OSError as error:
        raise InputError(f"linreg-gui cannot be added to {PLACE} ({error}).") from None
    return f"linreg-gui is now in {PLACE}, and opens .linreg files."


def remove() -> str:
    try:
        system.remove()
    except OSError as error:
        raise InputError(f"linreg-gui cannot be taken from {PLACE} ({error}).") from None
    return f"linreg-gui is no longer in {PLACE}. The program and your files are kept."
