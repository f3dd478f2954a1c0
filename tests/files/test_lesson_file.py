"""Lessons in `.linreg` files, and a student's answers in the report."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import linreg_gui
from linreg_gui.basics.errors import InputError
from linreg_gui.cli.fitting import fit
from linreg_gui.experiment.lesson.marking import solve
from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.files.experiments.scene_settings import settings_of
from linreg_gui.files.lessons import lessons
from linreg_gui.files.read import limits
from linreg_gui.optimize.automatic import Automatic

BUNDLED = {each.key: each for each in lessons()}
DATA = Path(__file__).parent / "data"


def reopened(scene, path):
    save_scene(scene, path)
    return load_scene(path)


def contents(lesson):
    pages = [(p.title, p.words, p.question, p.answer, settings_of(p.scene)) for p in lesson.pages]
    return lesson.title, lesson.key, lesson.current, pages


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(members["experiment.json"]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"experiment.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


@pytest.fixture
def copy(tmp_path):
    """Page 1 right at once, page 2 at the third try, page 3 given up, and page 4 untouched."""
    lesson = BUNDLED["by-hand"].read().with_try(0, "65", True)
    lesson = lesson.with_try(1, "132", False).with_try(1, "1", False).with_try(1, "66.3", True)
    lesson = lesson.with_try(2, "41.2", False).with_shown(2)
    save_scene(lesson.turned_to(2).scene(), path := tmp_path / "copy.linreg")
    return path


@pytest.mark.parametrize("key", BUNDLED)
def test_a_bundled_lesson_is_saved_whole(tmp_path, key):
    lesson = BUNDLED[key].read().with_try(1, "a<b\n$5", False).turned_to(1)
    again = reopened(lesson.scene(), tmp_path / "a.linreg").experiment.lesson
    assert contents(again) == contents(lesson)
    assert list(map(solve, again.pages)) == list(map(solve, lesson.pages))


def test_equal_tables_are_stored_once_and_the_windows_edits_are_kept(tmp_path):
    keys = "by-hand", "lasso", "three-rates", "find-the-bug"
    lesson = Lesson("Mixed", tuple(BUNDLED[key].read().pages[0] for key in keys))
    window = lesson.scene().experiment
    edited = replace(window, table=replace(window.table, left_out=(3,))).with_run(0, alpha=0.07)
    again = reopened(Scene(edited), path := tmp_path / "a.linreg").experiment
    with zipfile.ZipFile(path) as archive:
        names = ["experiment.json", "table.f64", "table-1.f64", "table-2.f64", "page-4/log-1.f64"]
        assert archive.namelist() == names
    assert (again.table.left_out, again.runs[0].alpha) == ((3,), 0.07)
    first, second, third, _ = (page.scene.experiment.table for page in again.lesson.pages)
    assert first is third and not first.left_out and second.rows == 80
    assert contents(again.lesson) == contents(lesson)


def test_a_pages_automatic_rate_is_kept_when_a_release_would_change_it(tmp_path, monkeypatch):
    save_scene(BUNDLED["by-hand"].scene(), path := tmp_path / "a.linreg")
    monkeypatch.setattr(Automatic, "_rate", lambda *_: 0.0123)
    assert load_scene(path).experiment.lesson.pages[3].scene.experiment.runs[0].alpha == 0.1


def test_a_page_keeps_the_breaks_in_its_words(tmp_path):
    page = LessonPage(BUNDLED["by-hand"].scene(), words="one\ntwo\n\nthree")
    again = reopened(Lesson("", (page,)).scene(), tmp_path / "a.linreg")
    assert again.experiment.lesson.page.words == page.words


def test_the_command_reports_a_students_answers(copy, capsys):
    assert fit([str(copy), "--format", "json"]) == 0
    entry = json.loads(capsys.readouterr().out)["lesson"]
    assert entry == linreg_gui.fit(copy).to_dict()["lesson"]
    assert [entry[key] for key in ("questions", "right", "right_first_time")] == [4, 2, 1]
    keys = "page", "first", "last", "tries", "right", "shown"
    assert [[each[key] for key in keys] for each in entry["answers"]] == [
        [1, "65", "65", 1, True, False],
        [2, "132", "66.3", 3, True, False],
        [3, "41.2", "41.2", 1, False, True],
        [4, None, None, 0, False, False],
    ]
    fit([str(copy), "--compare", "losses"])
    text = capsys.readouterr().out
    assert text.startswith("Lesson: Fitting a line by hand\n2 of 4 questions right, 1 at the first")
    assert "  Right at try 3: 66.3\n  First try: 132\n" in text
    assert "  Wrong at try 1: 41.2\n  Asked to see the answer\n" in text and "Not answered" in text


def page(manifest, index=1):
    return manifest["lesson"]["pages"][index]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: page(m)["question"].update(kind="essay"), "page 2.*choice, number, goal"),
        (
            lambda m: page(m, 2)["question"]["measure"].update(quantity="joy"),
            "page 3.*one of status",
        ),
        (lambda m: page(m).update(words="w" * 10_001), "page 2.*10,000 characters"),
        (lambda m: page(m).update(question=None), "page 2.*cannot have an answer"),
        (lambda m: page(m)["answer"].update(tries=-1), "page 2.*tries"),
        (lambda m: page(m).update(table="../secret"), "page 2.*no example"),
        (lambda m: page(m).update(table=-1), "damaged"),
        (lambda m: page(m).update(table=1), "damaged"),
        (lambda m: m["lesson"].update(pages=[page(m)] * 51), "1 to 50 pages"),
        (lambda m: m["lesson"].update(current=4), "page on show"),
        (lambda m: m.update(other_tables=[m["table"] | {"rows": 10**8}]), "together are over"),
    ],
)
def test_a_bad_lesson_is_refused_with_its_page(copy, change, message):
    rewrite(copy, change)
    with pytest.raises(InputError, match=message):
        load_scene(copy)


def test_tables_that_could_not_be_opened_are_not_saved(tmp_path, monkeypatch):
    lesson = BUNDLED["by-hand"].read().adding(BUNDLED["lasso"].read().page)
    monkeypatch.setattr(limits, "CELLS", 750)
    with pytest.raises(InputError, match="together are over"):
        save_scene(lesson.scene(), tmp_path / "a.linreg")
    assert not [*tmp_path.iterdir()]


def test_any_value_anywhere_in_a_lesson_is_refused_or_can_be_marked_and_saved(copy):
    whole, rng = copy.read_bytes(), np.random.default_rng(0)
    junk = [None, True, -1, 0, 1e308, 10**30, float("nan"), "", "text", [], [[]], [1], {}, {"a": 1}]

    def spoil(node):
        keys = [*node] if isinstance(node, dict) else range(len(node))
        key = "question" if "question" in keys and rng.random() < 0.6 else None
        key = key or ("pages" if "pages" in keys else keys[rng.integers(len(keys))])
        if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.95:
            spoil(node[key])
        else:
            node[key] = junk[rng.integers(len(junk))]

    refused = 0
    for _ in range(200):
        copy.write_bytes(whole)
        rewrite(copy, lambda manifest: spoil(manifest["lesson"]))
        try:
            scene = load_scene(copy)
            assert all(solve(p).text for p in scene.experiment.lesson.pages if p.question)
            save_scene(scene, copy)
        except InputError:
            refused += 1
    assert 100 < refused < 200


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_an_earlier_version_keeps_all_that_it_saved(version):
    with zipfile.ZipFile(path := DATA / f"version-{version}.linreg") as archive:
        saved = json.loads(archive.read("experiment.json"))
    scene = load_scene(path)
    now = json.loads(json.dumps(settings_of(scene)))
    assert saved["version"] == version and now["note"] == saved["note"]
    for part, then in zip(
        [now["view"], now["model"], *now["runs"]],
        [saved["view"], saved["model"], *saved["runs"]],
        strict=True,
    ):
        assert part | then == part
    assert scene.experiment.lesson is None and not scene.view.hide_answers


def test_a_version_2_file_keeps_its_log_and_its_numbers():
    logged, right = linreg_gui.fit(DATA / "version-2.linreg").to_dict()["runs"]
    x, y = np.column_stack([np.ones(6), range(1, 7)]), [2.9, 5.2, 6.8, 9.1, 11.2, 12.7]
    for run, moving in ((logged, [0, 1]), (right, [1, 1])):
        theta = np.zeros(2)
        for _ in range(12):
            theta -= 0.05 * x.T @ (x @ theta - y) / 6 * moving
        assert run["theta"] == pytest.approx(theta)
    assert "never updates a parameter" in logged["verdict"]
