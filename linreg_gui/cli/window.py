"""`linreg-gui [FILE]`: open the window."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from linreg_gui.cli.arguments import Parser, file_name, source_of
from linreg_gui.cli.loading import load
from linreg_gui.cli.terminal import INTERRUPTED
from linreg_gui.files.overrides import Overrides

# Left to itself, Windows would end the program with a status that means something else.
_END_AT_ONCE = (lambda *_: os._exit(INTERRUPTED)) if sys.platform == "win32" else signal.SIG_DFL


def open_window(arguments: Sequence[str]) -> int:
    parser = Parser(
        "linreg-gui",
        "%(prog)s [FILE] [options]\n       %(prog)s fit FILE [options]\n"
        "       %(prog)s check TABLE LOG [options]\n       %(prog)s desktop add|remove",
        "Watch gradient descent fit a linear regression. With fit, print a report and open no "
        "window. With check, find the bug in a loop of your own. With desktop, let a "
        "double-click open .linreg files. Each has its own --help.",
    )
    parser.add_argument(
        "file",
        type=file_name,
        metavar="FILE",
        nargs="?",
        help="a table, a .linreg experiment, or - for standard input (default: an example)",
    )
    given, overrides = parser.read(arguments)
    # Qt can crash on a KeyboardInterrupt, and until the window opens there is nothing to keep.
    usual = signal.signal(signal.SIGINT, _END_AT_ONCE)
    try:
        _launch(given, overrides)
    finally:
        signal.signal(signal.SIGINT, usual)
    return 0


def _launch(given: Mapping[str, Any], overrides: Overrides) -> None:
    from linreg_gui.ui.display import check_display

    # A missing system library would otherwise end the next import in a traceback.
    check_display()
    # Once PySide is loaded it reads the source of every later module, so ours go first.
    for name in ("experiment.engine", "charts.layout", "files.experiments.archive", "ui.app"):
        load(f"linreg_gui.{name}")

    from linreg_gui.files.examples import examples
    from linreg_gui.ui.app import launch
    from linreg_gui.workspace.opening import Opening, open_example

    if "file" in given:
        launch(opening=Opening(source_of(given["file"]), overrides.reading, overrides.apply))
    else:
        launch(overrides.apply(open_example(examples()[0]).scene) if given else None)
