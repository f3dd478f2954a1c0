"""Run the examples in the pages on the command, the library and the formats."""

import re
import shlex
from pathlib import Path

import numpy as np

import linreg_gui
from linreg_gui.cli import main
from linreg_gui.files.formats import FORMATS
from linreg_gui.files.overrides import NAMES


def page(name):
    return (Path(__file__).parents[1] / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL))


def test_every_example_of_the_command_succeeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    areas = np.random.default_rng(0).integers(40, 200, 24)
    rows = (f"{a},{['north', 'south'][i % 2]},{3 * a + i % 7}\n" for i, a in enumerate(areas))
    Path("houses.csv").write_text("area,region,price\n" + "".join(rows), encoding="utf-8")
    lines = examples("command", "sh").splitlines()
    assert {main(shlex.split(line)[1:]) for line in lines} == {0}


def test_the_examples_of_the_library_run():
    exec(examples("library", "python"), names := {})
    assert names["result"].status == "converged"


def test_every_option_and_key_is_documented():
    flags = [f"`--{name.replace('_', '-')}" for name in set(NAMES) - {"branches", "intercept"}]
    assert [w for w in [*flags, *map("`{}`".format, FORMATS)] if w not in page("command")] == []
    report = linreg_gui.fit([1, 2, 3], [2, 4, 7]).to_dict()
    keys = [*report, *report["data"], *report["runs"][0]]
    assert [key for key in keys if f"`{key}`" not in page("formats")] == []
