"""The command's options, generated from the settings' declarations."""

import argparse
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from linreg_gui.basics.declaration import Setting
from linreg_gui.basics.errors import InputError
from linreg_gui.cli.terminal import standard_input
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.os_text import os_text
from linreg_gui.files.overrides import COMPARE, HIDE_ANSWERS, LEAVE_OUT, NAMES, Overrides
from linreg_gui.files.read import ReadOptions, limits
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

AUTOMATIC = "auto"
"""As a run option's value, it undoes what a saved experiment has set."""

GROUPS = {
    "the model": {**Model.declared(), "leave_out": LEAVE_OUT},
    "the runs": {**Run.declared(), "compare": COMPARE},
    "reading the table": ReadOptions.declared(),
    "the experiment": {**Experiment.declared(), "hide_answers": HIDE_ANSWERS},
}
_PLACEHOLDERS = {int: "N", float: "V", str: "TEXT"}
# argparse takes -1e-3 for an option, so such values pass through it behind a character that no
# argument can hold. Every option's `type` is one of the functions below that take it off again.
_NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf$|nan$)", re.IGNORECASE)
_VALUE_MARK = "\0"


class Parser(argparse.ArgumentParser):
    """Knows every declared setting. An option that is not given is absent from the result."""

    def __init__(
        self,
        prog: str,
        usage: str,
        description: str,
        groups: Mapping[str, Mapping[str, Setting]] = GROUPS,
    ) -> None:
        super().__init__(
            prog, usage, description, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        self.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
        for title, declared in groups.items():
            group = self.add_argument_group(title)
            for name, declaration in declared.items():
                flag, details = _option(name, declaration)
                group.add_argument(flag, dest=name, **details)
            if "alpha" in declared:
                group.add_argument(
                    flag_of("branches"),
                    dest="branches",
                    action="append",
                    nargs=2,
                    type=number_or_text,
                    metavar=("STEP", "ALPHA"),
                    help="change the rate from this step onwards; may be repeated",
                )

    def error(self, message: str) -> NoReturn:
        message = message.replace(_VALUE_MARK, "")
        raise InputError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")

    def read(self, arguments: Sequence[str]) -> tuple[dict[str, Any], Overrides]:
        """Return every argument that was given, and the settings among them."""
        rest, branches = _gather_branches(arguments)
        marked = [_VALUE_MARK + each if _NEGATIVE_NUMBER.match(each) else each for each in rest]
        given = vars(self.parse_args(marked))
        if branches:
            given["branches"] = given.get("branches", []) + branches
        for name, declaration in Run.declared().items():
            if declaration.default is None and given.get(name) in (AUTOMATIC, [AUTOMATIC]):
                given[name] = None
        return given, Overrides({name: value for name, value in given.items() if name in NAMES})


def source_of(file: str) -> Path | bytes:
    return standard_input(limits.FILE_BYTES) if file == "-" else Path(file)


def flag_of(name: str) -> str:
    return "--branch" if name == "branches" else "--" + name.replace("_", "-")


def _gather_branches(arguments: Sequence[str]) -> tuple[list[str], list[list[Any]]]:
    """argparse takes quadratic time over options, so show it only the first of a row of --branch.

    Return what is left for it, and every branch in order.
    """
    rest: list[str] = []
    branches, index, previous_end = [], 0, None
    while index < len(arguments):
        flag, *values = arguments[index : index + 3]
        pair = [number_or_text(value) for value in values] if flag == flag_of("branches") else []
        if len(pair) == 2 and not any(isinstance(value, str) for value in pair):
            branches.append(pair)
            rest += [] if index == previous_end else [flag, *values]
            index = previous_end = index + 3
        else:
            rest.append(flag)
            index += 1
    return rest, branches


def _option(name: str, declaration: Setting) -> tuple[str, dict[str, Any]]:
    help = declaration.help.replace("%", "%%")
    if help.endswith("."):
        help = help[0].lower() + help[1:-1]
    if declaration.kind is bool:
        return flag_of(name), {"action": argparse.BooleanOptionalAction, "help": help}
    details: dict[str, Any] = {"metavar": _PLACEHOLDERS[declaration.kind]}
    details["type"] = text_value if declaration.kind is str else number_or_text
    if declaration.many or name == "alpha":
        details |= {"nargs": "+", "action": "extend"}
    if name == "alpha":
        help += "; one run for each"
    if name in ("target", "features"):
        details["metavar"] = "COL"
    if declaration.choices:
        details["metavar"] = "NAME"
        help += ": " + ", ".join(declaration.choices)
    if declaration.default not in (None, ""):
        help += f" (default: {declaration.default})"
    return flag_of(name), details | {"help": help}


def text_value(argument: str) -> str:
    return os_text(file_name(argument))


def file_name(argument: str) -> str:
    return argument.removeprefix(_VALUE_MARK)


def path_value(argument: str) -> Path:
    return Path(file_name(argument))


def number_or_text(argument: str) -> int | float | str:
    """What is no number stays text, for the setting to refuse in its own words."""
    text = text_value(argument)
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_arguments: Any, **_named: Any) -> None:
        # Finding the version takes longer than a small fit does.
        from importlib.metadata import version

        print("linreg-gui", version("linreg-gui"))
        parser.exit()
