"""`linreg-gui check TABLE LOG`: what a learner's own loop did."""

import json
from collections.abc import Sequence
from pathlib import Path

from linreg_gui.basics.errors import InputError
from linreg_gui.cli.arguments import GROUPS, Parser, file_name, number_or_text, source_of
from linreg_gui.cli.terminal import emit, say
from linreg_gui.diagnosis.check.checker import check_log
from linreg_gui.files.escaping import printable
from linreg_gui.files.read_log import looks_like_log, read_log

_STATUSES = {True: 0, False: 1, None: 3}


def check(arguments: Sequence[str]) -> int:
    given, overrides = _parser().read(arguments)
    if given["table"] == given["log"] == "-":
        raise InputError("Only one of TABLE and LOG can be standard input; put one in a file.")
    table, log = source_of(given["table"]), source_of(given["log"])
    files = [each for each in (table, log) if isinstance(each, Path) and each.is_file()]
    if len(files) == 2 and looks_like_log(table) and not looks_like_log(log):
        raise InputError(
            f"“{given['table']}” looks like a log; give the table first, then the log."
        )
    records = read_log(log, given.get("alpha"))
    experiment = overrides.apply(overrides.read(table)).experiment
    finding = check_log(experiment.table, experiment.model, records, given)
    for notice in finding.notices:
        say(notice)
    if given.get("format") == "json":
        emit([json.dumps(finding.to_dict(), indent=2), "\n"])
    else:
        emit(f"{printable(line)}\n" for line in finding.message.split("\n"))
    return _STATUSES[finding.correct]


def _parser() -> Parser:
    parser = Parser(
        "linreg-gui check",
        "%(prog)s TABLE LOG [options]",
        "Find the bug in your own gradient descent, from the parameters or costs that it logged. "
        "What is not given is worked out. The exit status is 0 if the loop is correct, 1 for a "
        "fault, 2 for bad input, and 3 if it cannot be told.",
        {title: GROUPS[title] for title in ("the model", "reading the table")},
    )
    add = parser.add_argument
    add("table", metavar="TABLE", type=file_name, help="the data that the loop was run on")
    add("log", metavar="LOG", type=file_name, help="a table or printed lines; - for standard input")
    add("--alpha", metavar="V", type=number_or_text, help="the learning rate that you used")
    add("--format", metavar="NAME", choices=("text", "json"), help="text (the default) or json")
    return parser
