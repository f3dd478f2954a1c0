"""What to say when the system will not read or write a file."""

import os
import sys
from pathlib import Path

from linreg_gui.basics.errors import InputError


def cannot_read(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file “{path}”; check its name and folder.")
    remedy = "check the file and its permissions"
    return _refusal(path, "read", error, _if_held(path, error, os.R_OK) + remedy)


def cannot_write(path: Path, error: OSError) -> InputError:
    held = _if_held(path, error, os.W_OK)
    remedy = "choose another name or folder" + ("" if held else ", or free some space")
    return _refusal(path, "written", error, held + remedy)


def _refusal(path: Path, done: str, error: OSError, remedy: str) -> InputError:
    return InputError(f"“{path}” cannot be {done} ({error.strerror or error}); {remedy}.")


def _if_held(path: Path, error: OSError, access: int) -> str:
    """Windows denies permission to a file that another program holds, without saying why."""
    denied = sys.platform == "win32" and isinstance(error, PermissionError)
    # Path.is_file would raise on a file that cannot even be looked at.
    if denied and os.path.isfile(path) and os.access(path, access):  # noqa: PTH113
        return "if it is open in Excel or another program, close it there, or else "
    return ""
