"""`linreg-gui fit FILE`: the report on standard output, and notices on standard error."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import listed
from linreg_gui.cli.arguments import (
    GROUPS,
    Parser,
    file_name,
    flag_of,
    number_or_text,
    path_value,
    source_of,
    text_value,
)
from linreg_gui.cli.figure_options import FIGURE_OPTIONS, draw_figure, figure_of
from linreg_gui.cli.remedy_options import remedy_sentence
from linreg_gui.cli.terminal import NO_FIT, emit, say
from linreg_gui.experiment.comparisons import labels
from linreg_gui.experiment.history import EVERY, check_history_size
from linreg_gui.experiment.outcome import Outcome, carry_out
from linreg_gui.experiment.view import Scene
from linreg_gui.files.atomic import check_unprotected, write_text
from linreg_gui.files.experiments.suffix import SUFFIX, is_experiment
from linreg_gui.files.export.baselines import EPOCH, dates
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.export.report import Export
from linreg_gui.files.overrides import Overrides
from linreg_gui.files.read import read_table

FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
_FORMAT_OF_SUFFIX = {".json": "json", ".csv": "csv", ".tex": "latex", ".py": "python"}
_OTHER_SUFFIXES = """
    .xlsx .xlsm .xlsb .xls .ods .numbers .tsv .tab .parquet .feather .arrow .npy .npz .mat .dta .sav
    .rds .arff .h5 .pkl .db .sqlite .jsonl .xml .yaml .yml .toml .ipynb .htm .docx .doc .odt
    .rtf .pptx .jpg .jpeg .zip .gz .bz2 .xz .zst .7z .tar
"""
_FORMAT_SUFFIXES = {*_FORMAT_OF_SUFFIX, *FIGURE_SUFFIXES, SUFFIX, *_OTHER_SUFFIXES.split()}
"""Each names one format. Any other, such as .txt or .log, may hold any text."""
_OUTPUTS = {
    "output": "write the report here instead",
    "history": "write every step of every run, as CSV",
    "save": "save the experiment, as a .linreg file",
    "figure": f"draw the plots: {', '.join(FIGURE_SUFFIXES)}",
}


def fit(arguments: Sequence[str]) -> int:
    given, overrides = _parser().read(arguments)
    inputs = _inputs(given)
    _check_outputs(given, inputs)
    figure = figure_of(given)
    every = EVERY.accept("--history-every", given.get("history_every", 1))
    opened = overrides.read(source_of(given["file"]))
    scene = overrides.apply(opened)
    other = given.get("predict_table")
    other = other and read_table(other, overrides.reading, like=scene.experiment.table).table
    ignored = overrides.ignored(scene.experiment)
    if "history" in given or _format(given) == "history":
        check = partial(check_history_size, every=every, remedy="give --history-every {}")
        outcome = carry_out(scene.experiment, overrides.check_predict, check)
    else:
        ignored += ["history_every"] * ("history_every" in given)
        outcome = carry_out(scene.experiment, overrides.check_predict)
    notation, lesson = scene.experiment.notation, scene.experiment.lesson
    export = Export(outcome, notation, overrides.predict, other, every, lesson=lesson)

    _say_of_each_model(export, _notices)
    if other:
        for notice in other.notices:
            say(f"In “{other.name}”: {notice}")
    if ignored:
        say(f"Ignored, having no effect with these settings: {listed([*map(flag_of, ignored)])}.")
    _say_verdicts(outcome, scene, opened, overrides)
    _say_of_each_model(export, _cautions)

    _write_report(given, export, inputs)
    _write_files(given, scene, export, inputs)
    if "figure" in given:
        draw_figure(scene, opened, figure, given["figure"], outcome.problem)
    verdicts = outcome.verdicts
    return 0 if not verdicts or any(verdict.succeeded for verdict in verdicts) else NO_FIT


def _notices(export: Export) -> list[str]:
    dated = dates(export.outcome.problem.dataset)
    days = (f"“{c.name}” holds dates, and is fitted as days since {EPOCH}." for c in dated)
    return [*export.report["notices"], *days]


def _cautions(export: Export) -> list[str]:
    caution = export.outcome.caution()
    return [caution.sentence] if caution else []


def _say_of_each_model(export: Export, sentences_of: Callable[[Export], list[str]]) -> None:
    """What holds for them all is said once."""
    found = list(map(sentences_of, export.by_model))
    common = [sentence for sentence in found[0] if all(sentence in each for each in found)]
    for sentence in common:
        say(sentence)
    for label, sentences in zip(export.model_labels, found, strict=True):
        for sentence in sentences:
            if sentence not in common:
                say(f"For {label}: {sentence}")


def _say_verdicts(outcome: Outcome, scene: Scene, opened: Scene, overrides: Overrides) -> None:
    models, runs = scene.experiment.models, scene.experiment.runs
    for index, label in enumerate(labels([plan for plan, _ in outcome.runs])):
        verdict = outcome.verdicts[index]
        say((f"Run {index + 1} ({label}): " if len(runs) > 1 else "") + verdict.sentence)
        if remedy := outcome.remedy(index):
            say(remedy_sentence(remedy, models[index], runs[index], opened, overrides))


def _parser() -> Parser:
    parser = Parser(
        "linreg-gui fit",
        "%(prog)s FILE [options]",
        "Fit by gradient descent, and print the result beside the exact solution. The exit status "
        "is 2 for bad input, and 3 when every run diverged or fell short of its stopping rule.",
        GROUPS | {"the figure": FIGURE_OPTIONS},
    )
    parser.add_argument(
        "file",
        type=file_name,
        metavar="FILE",
        help="a table, a .linreg experiment, or - for standard input",
    )
    add = parser.add_argument_group("results").add_argument
    add(
        "--predict",
        nargs="+",
        type=text_value,
        metavar="V",
        help="a value for each column that the features use, in the data's units",
    )
    add("--predict-table", type=path_value, metavar="FILE", help="write predictions for this table")
    formats = f"{', '.join(FORMATS)} (default: as the name of --output says, or text)"
    add("--format", type=text_value, choices=FORMATS, metavar="NAME", help=formats)
    for name, help in _OUTPUTS.items():
        add(flag_of(name), type=path_value, metavar="FILE", help=help)
    add("--history-every", type=number_or_text, metavar="N", help=EVERY.help)
    return parser


def _inputs(given: Mapping[str, Any]) -> list[Path]:
    # The shell may have attached a file to standard input.
    table = Path("/dev/stdin" if given["file"] == "-" else given["file"])
    return [table, *([given["predict_table"]] if "predict_table" in given else [])]


def _check_outputs(given: Mapping[str, Any], inputs: Sequence[Path]) -> None:
    """Refuse before the work, rather than after it."""
    paths = {name: given[name] for name in _OUTPUTS if name in given}
    for name, suffixes in (("save", (SUFFIX,)), ("figure", FIGURE_SUFFIXES)):
        if name in paths and paths[name].suffix.lower() not in suffixes:
            raise InputError(f"--{name} needs a name that ends in {' or '.join(suffixes)}.")
    for name, path in paths.items():
        check_unprotected(path, _protected(name, inputs))
    for name, format in (("output", FORMATS[_format(given)]), ("history", FORMATS["history"])):
        suffix = paths[name].suffix.lower() if name in paths else ""
        if suffix in _FORMAT_SUFFIXES and suffix != format.suffix:
            raise InputError(
                f"“{paths[name]}” would not be a {suffix} file; "
                f"give --{name} a name that ends in {format.suffix}."
            )
    if len({os.path.normcase(os.path.realpath(path)) for path in paths.values()}) < len(paths):
        raise InputError("Two results would go to the same file; give each its own name.")
    if "predict_table" in given and not FORMATS[_format(given)].takes_table:
        raise InputError("--predict-table writes predictions; leave --format out.")


def _protected(output: str, inputs: Sequence[Path]) -> list[Path]:
    """An experiment may be saved over itself; nothing else may replace an input."""
    return [path for path in inputs if not (output == "save" and is_experiment(path))]


def _format(given: Mapping[str, Any]) -> str:
    named = _FORMAT_OF_SUFFIX.get(given.get("output", Path()).suffix.lower(), "text")
    return str(given.get("format", "predictions" if "predict_table" in given else named))


def _write_report(given: Mapping[str, Any], export: Export, inputs: Sequence[Path]) -> None:
    format = FORMATS[_format(given)]
    if format.needs_fit and export.outcome.diverged and format.subject != "Parameters":
        say("No run gave a fit, so there is none to write.")
        return
    if format.holds_one_model and export.models_differ:
        say(_which_model(export))
    if "output" in given and given["output"] != Path("-"):
        write_text(given["output"], format.render(export), inputs)
    else:
        emit(format.render(export))


def _which_model(export: Export) -> str:
    outcome = export.outcome
    model = outcome.place_of(outcome.best)[0]
    tested = outcome.by_model[model].unseen_error is not None
    why = "that with the lowest RMSE on unseen rows" if tested else "the first that gave a fit"
    label = export.model_labels[model]
    return f"This format holds one model, so it has {why}: {label}."


def _write_files(
    given: Mapping[str, Any], scene: Scene, export: Export, inputs: Sequence[Path]
) -> None:
    outcome = export.outcome
    if "history" in given:
        write_text(given["history"], FORMATS["history"].render(export), inputs)
    if "save" in given:
        from linreg_gui.files.experiments.archive import save_scene

        save_scene(scene, given["save"], problem=outcome.problem)
