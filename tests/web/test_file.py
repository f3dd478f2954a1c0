"""What is in the file, and what is not. No browser is needed."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import CancelledError, unwatched
from linreg_gui.cli import main
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.experiment.view import CURVE_PLOTS, SURFACE_PLOTS
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.lessons import lessons
from linreg_gui.files.read import table_from_arrays
from linreg_gui.files.web.contents import data_in
from linreg_gui.files.web.detail import Detail, held_steps
from linreg_gui.files.web.document import inline_player, save_web_page
from linreg_gui.files.web.questions import goal_try
from linreg_gui.files.web.slider import goal_sliders
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from tests.web.reader import unpacked
from tests.web.scenes import X, Y, scene

LITTLE = Detail(numbers=500, early=2, pictures=4, stops=0)


def test_the_command_needs_no_qt_and_writes_no_other_column_or_path(tmp_path):
    rows = "".join(f"{x},{y},patient{i},{987654 + i}\n" for i, (x, y) in enumerate(np.c_[X, Y]))
    (table := tmp_path / "private-name.csv").write_text(f"x,y,who,salary\n{rows}", "utf-8")
    arguments = ["fit", str(table), "--target", "y", "--features", "x", "--method", "line-search"]
    arguments += ["--figure", str(page := tmp_path / "p.html"), "--figure-title", "Mine"]
    program = f"import sys, linreg_gui.cli as c; c.main({arguments!r}); "
    program += "sys.exit(any(name.startswith(('PySide', 'pyqtgraph')) for name in sys.modules))"
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    html = page.read_text("utf-8")
    assert "<title>Mine</title>" in html and "default-src 'none'" in html
    for secret in ("patient", "salary", "98765", "private-name", tmp_path.name, f"{X[0]:.6f}"):
        assert secret not in unpacked(html) + html.split("data-pages")[0]


@pytest.mark.parametrize("options", [[], ["--steps", "2"]])
def test_a_lesson_goes_whole_unless_options_change_its_scene(tmp_path, options):
    still = scene(Run(method="line-search", steps=1))
    pages = LessonPage(still, "One"), LessonPage(still, "Two", "Later words")
    save_scene(Lesson("Mine", pages).scene(), saved := tmp_path / "mine.linreg")
    assert main(["fit", str(saved), *options, "--figure", str(page := tmp_path / "p.html")]) == 0
    assert ("Later words" in unpacked(page.read_text("utf-8"))) == (not options)


def test_a_picture_s_options_are_refused_for_a_page(tmp_path, capsys):
    np.savetxt(table := tmp_path / "t.csv", np.c_[X, Y], delimiter=",")
    page = str(tmp_path / "p.html")
    assert main(["fit", str(table), "--figure", page, "--figure-size", "square"]) == 2
    assert "not a web page" in capsys.readouterr().err


@pytest.mark.parametrize("last", [0, 99, 100, 12_345, 10_000_000])
@pytest.mark.parametrize("most", [100, 5000, 75_000])
def test_as_many_steps_are_held_as_there_is_room_for(last, most):
    steps = held_steps(last, most)
    assert (steps[0], steps[-1]) == (0, last) and (np.diff(steps) > 0).all()
    assert 0.6 * min(most, last) < len(steps) <= most + 1


def test_detail_is_given_up_to_keep_within_the_limit():
    rng = np.random.default_rng(1)
    table = table_from_arrays(
        {name: rng.normal(size=3000) for name in "abc"}, rng.normal(size=3000)
    )
    crowd = scene(Run(alpha=0.02, steps=100, batch_size=5), table=table)
    assert len(inline_player(crowd, most_bytes=10**7)) > 150_000
    assert len(inline_player(crowd, most_bytes=100_000).encode()) <= 100_000


@pytest.mark.parametrize(
    "view",
    [
        *({"surface_plot": name, "hide_answers": True} for name in SURFACE_PLOTS),
        *({"curve_plot": name, "filling": "curve"} for name in CURVE_PLOTS),
        {"side_by_side": True},
    ],
    ids=str,
)
def test_every_plot_can_be_written(view):
    runs = Run(alpha=0.1, steps=9), Run(alpha=5, steps=9)
    text = unpacked(inline_player(scene(*runs, **view), detail=LITTLE))
    titles = SURFACE_PLOTS | CURVE_PLOTS
    wanted = titles[view.get("surface_plot") or view.get("curve_plot") or "contours"]
    assert json.dumps(wanted) in text and '"diverged"' in text


def test_cancelling_leaves_the_old_file(tmp_path):
    (path := tmp_path / "p.html").write_text("old", "utf-8")

    def progress(fraction):
        if fraction > 0.45:
            raise CancelledError

    with pytest.raises(CancelledError):
        save_web_page(scene(), path, progress=progress)
    assert [(p.name, p.read_text("utf-8")) for p in tmp_path.iterdir()] == [("p.html", "old")]


def test_the_account_of_the_data_follows_the_fit_plot():
    def rows_in(shown):
        frame = Engine().complete(Request(shown.experiment, shown.view))
        return data_in(shown, frame.problem)[0]

    two = scene(table=table_from_arrays({"a": X, "b": X**2}, Y), model=Model())
    assert rows_in(scene()).startswith("For 30 rows: “y” and “x”, as points")
    assert "“y” and its predictions" in rows_in(two)
    assert "“y” and “b”" in rows_in(replace(two, view=replace(two.view, fit_feature="b")))
    assert rows_in(scene(filling="curve")) == "No rows."


@pytest.mark.parametrize(
    "page",
    [page for each in lessons() for page in each.read().pages if isinstance(page.question, Goal)],
    ids=lambda page: page.question.prompt,
)
def test_some_slider_can_meet_each_bundled_goal(page):
    frame = Engine().complete(
        Request(page.scene.experiment, replace(page.scene.view, hide_answers=False, step=MAX_TICK))
    )
    stops = (stop for slider in goal_sliders(frame, page.question, 30) for stop in slider.stops)
    scenes = (replace(page.scene, experiment=stop.experiment) for stop in stops)
    tries = (goal_try(page, each, frame.problem, unwatched) for each in scenes)
    assert any(each and each["right"] for each in tries)
