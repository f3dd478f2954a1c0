"""`linreg-gui desktop add` and `remove`: the applications menu, and opening .linreg files."""

import argparse
from collections.abc import Sequence

from linreg_gui.cli.terminal import say
from linreg_gui.ui.desktop import PLACE, add, remove


def desktop(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "linreg-gui desktop",
        description=f"Add linreg-gui to {PLACE} and let it open .linreg files, or undo "
        "that. Only your own account is changed.",
    )
    changes = {"add": add, "remove": remove}
    parser.add_argument("change", choices=changes)
    say(changes[parser.parse_args(arguments).change]())
    return 0
