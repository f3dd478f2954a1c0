import json
import re
import shlex
from itertools import groupby

import numpy as np
import pytest

from linreg_gui.cli import main
from linreg_gui.cli.arguments import Parser
from linreg_gui.cli.remedy_options import remedy_sentence
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

TABLE = table_from_arrays([1, 2, 3], [1, 3, 4])
PLAIN = Experiment(TABLE)
SAVED = Experiment(TABLE, Model(scale="none"), (Run(0.1, steps=5, branches=((2, 0.2),)),))


@pytest.mark.parametrize(
    ("experiment", "options", "model", "run", "expected"),
    [
        (PLAIN, "", {}, {"alpha": 0.3, "branches": ()}, "add --alpha 0.3"),
        (PLAIN, "--alpha 1 9", {}, {"alpha": 0.3}, "drop --alpha; add --alpha 0.3"),
        (
            PLAIN,
            "--scale none --alpha 1 --l2 1",
            {"scale": "zscore"},
            {"alpha": None},
            "drop --scale --alpha",
        ),
        (
            PLAIN,
            "--branch 5 9 --decay inverse",
            {},
            {"branches": (), "decay": None},
            "drop --decay --branch",
        ),
        (PLAIN, "--no-intercept", {"intercept": True}, {}, "drop --no-intercept"),
        (PLAIN, "--stop steps --steps 5", {}, {"steps": 50}, "drop --steps; add --steps 50"),
        (SAVED, "", {}, {"steps": None, "stop": None}, "add --steps auto"),
        (
            SAVED,
            "",
            {"scale": "zscore"},
            {"alpha": None, "branches": ()},
            "add --alpha auto --scale zscore",
        ),
    ],
)
def test_a_remedy_names_the_options_to_drop_and_to_add(experiment, options, model, run, expected):
    opened, (_, overrides) = Scene(experiment), Parser("", "", "").read(options.split())
    now = overrides.apply(opened).experiment
    sentence = remedy_sentence(
        Remedy("Mend", model, run), now.model, now.runs[-1], opened, overrides
    )
    assert sentence == f"Remedy: Mend ({expected})."


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        "--alpha 9",
        "--steps 2",
        "--scale none --steps 50",
        "--compare methods --steps 2",
        "--branch 2 9",
    ],
)
def test_the_printed_options_make_the_run_that_the_report_describes(
    options, saved, tmp_path, capsys
):
    def fit(*words):
        main(["fit", *map(str, words), "--format", "json"])
        out, err = capsys.readouterr()
        return json.loads(out), err

    x = np.linspace(100, 130, 20)
    np.savetxt(file := tmp_path / "t.csv", np.c_[x, 2 * x + np.sin(x)], delimiter=",")
    words = options.split()
    report, err = fit(file, *words, "--save", tmp_path / "t.linreg")
    if saved:
        file, words = tmp_path / "t.linreg", []
        report, err = fit(file)
    run = [run for run in report["runs"] if run["remedy"]][-1]
    label, dropped, added = re.findall(
        r"Remedy: (.*) \((?:drop ([^;\n]*))?(?:; )?(?:add (.*))?\)", err
    )[-1]
    flags = np.cumsum([word.startswith("--") for word in words])
    given = [
        [word for _, word in g] for _, g in groupby(zip(flags, words, strict=True), lambda p: p[0])
    ]
    kept = [word for option in given if option[0] not in dropped.split() for word in option]
    after, _ = fit(file, *kept, *shlex.split(added))
    (mended,) = after["runs"]
    assert label == run["remedy"]["label"]
    settings = {"method": run["settings"]["method"]} | run["remedy"]["settings"]
    in_effect = after["settings"] | mended["settings"]
    assert all(in_effect[name] == value for name, value in settings.items() if value is not None)
    assert mended["cost"] < (run["cost"] or np.inf)
