"""The command as a desktop starts it. Nobody reads its errors there, so they get a message box."""

import ctypes
import io
import os
import shutil
import stat
import subprocess
import sys
import traceback
from contextlib import redirect_stderr

from linreg_gui import cli

# None of these needs Qt, which may be the very thing that failed. The message comes last.
_MESSAGE_BOXES = (
    ("osascript", "-e", "on run m", "-e", "display alert (item 1 of m)", "-e", "end run"),
    ("zenity", "--error", "--no-markup", "--title", "linreg-gui", "--text"),
    ("kdialog", "--title", "linreg-gui", "--error"),
    ("notify-send", "linreg-gui"),
    ("xmessage", "-center"),
)
_MESSAGE_LENGTH = 1500
_MB_ICONERROR = 0x10


def main() -> int:
    if _errors_are_read():
        return cli.main()
    with redirect_stderr(io.StringIO()) as errors:
        try:
            status = cli.main()
        except Exception:
            print("linreg-gui has had to stop.", traceback.format_exc(-4), file=errors, sep="\n\n")
            status = 1
    if sys.stderr:
        sys.stderr.write(errors.getvalue())
    if status and errors.getvalue():
        _show(errors.getvalue().strip()[:_MESSAGE_LENGTH])
    return status


def _errors_are_read() -> bool:
    """By a person or a program. A desktop sends them to a log, or nowhere."""
    if sys.stderr is None:
        return False
    if sys.stderr.isatty() or any(word in cli.COMMANDS for word in sys.argv[1:2]):
        return True
    return stat.S_ISFIFO(os.fstat(sys.stderr.fileno()).st_mode)


def _show(message: str) -> None:
    if sys.platform == "win32":
        ctypes.WinDLL("user32").MessageBoxW(None, message, "linreg-gui", _MB_ICONERROR)
    elif box := next((each for each in _MESSAGE_BOXES if shutil.which(each[0])), None):
        from linreg_gui.ui.desktop.program import system_environment

        # Not waited for: a script that sends its errors to a file must not hang on a box.
        subprocess.Popen([*box, message], env=system_environment(), stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    raise SystemExit(main())
