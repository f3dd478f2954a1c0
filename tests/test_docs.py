"""Run the manual's examples, and hold its tables to the product."""

import re
import shlex
from pathlib import Path

import numpy as np
from PySide6.QtGui import QAction

import linreg_gui
from linreg_gui.cli import main
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.overrides import NAMES

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL))


def test_every_example_of_the_command_succeeds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    areas = np.random.default_rng(0).integers(40, 200, 24)
    rows = (f"{a},{['north', 'south'][i % 2]},{3 * a + i % 7}\n" for i, a in enumerate(areas))
    Path("houses.csv").write_text("area,region,price\n" + "".join(rows), encoding="utf-8")
    lines = examples("command", "sh").splitlines()
    assert {main(shlex.split(line, comments=True)[1:]) for line in lines} == {0}


def test_the_examples_of_the_library_run():
    exec(examples("library", "python"), names := {})
    assert names["result"].status == "converged"


def test_the_example_of_cross_validation_runs():
    exec(examples("models", "python"), names := {})
    assert names["line"].cross_validation.folds == 5


def test_every_option_and_key_is_documented():
    flags = [f"`--{name.replace('_', '-')}" for name in set(NAMES) - {"branches", "intercept"}]
    assert [w for w in [*flags, *map("`{}`".format, FORMATS)] if w not in page("command")] == []
    report = linreg_gui.fit([1, 2, 3], [2, 4, 7]).to_dict()
    keys = [*report, *report["data"], *report["runs"][0], *report["exact"]]
    assert [key for key in keys if f"`{key}`" not in page("formats")] == []


def test_the_examples_of_the_readme_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    (line,) = (s for s in examples("../README", "sh").splitlines() if s.startswith("linreg-gui"))
    assert main(shlex.split(line)[1:]) == 0
    exec(examples("../README", "python"), names := {})
    assert round(names["result"].coefficients["x1"], 6) == 2


def test_the_course_recipes_run_on_tables_of_their_shape(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, width in {"ex1data1.txt": 2, "ex1data2.txt": 3, "data.csv": 2}.items():
        np.savetxt(name, np.random.default_rng(0).uniform(1, 9, (20, width)), delimiter=",")
    lines = examples("mathematics", "sh").splitlines()
    assert {main(shlex.split(line, comments=True)[1:]) for line in lines} == {0}


def test_every_key_in_the_guide_is_a_shortcut(app):
    shortcuts = {k.toString() for a in app.window.findChildren(QAction) for k in a.shortcuts()}
    keys = re.findall("`(.+?)`", page("guide").partition("## Keys")[2])
    # Escape goes to whatever has the focus, so no action owns it.
    assert len(keys) > 10 and set(keys) - shortcuts == {"Esc"}


def anchors(file):
    headings = re.findall(r"^#+ (.+)", file.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_picture_is_used():
    linked = set()
    for file in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)", file.read_text(encoding="utf-8")):
            target = (file.parent / name if name else file).resolve()
            assert target.exists(), (file.name, name)
            assert not anchor or anchor in anchors(target), (file.name, name, anchor)
            linked.add(target)
    assert set((ROOT / "docs" / "pictures").resolve().iterdir()) <= linked
