import io
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.catalogue import PLOTS
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import MAX_STEPS, Run
from linreg_gui.ui import figures
from linreg_gui.ui.figures.animation import paced_steps
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.document import Origin

pytestmark = pytest.mark.usefixtures("qapp")

SVG = "{http://www.w3.org/2000/svg}"
RENDERERS = {
    ".svg": ["rsvg-convert", "--width=1920"],
    ".pdf": ["pdftoppm", "-png", "-r", "144"],
}


def experiment(rows=30, names=("hours", "score"), rates=(0.03, 0.1, 1), steps=40):
    random = np.random.default_rng(1)
    x = random.uniform(0, 4, rows)
    columns = dict(zip(names, (x, 45 + 9 * x + random.normal(0, 5, rows)), strict=True))
    plain = Experiment(table_from_arrays(columns), Model(scale="none"))
    return plain.with_runs(Run(alpha=rate, steps=steps) for rate in rates)


def framed(experiment, **view):
    return Engine().complete(Request(experiment, View(**view)))


def pixels(image):
    return np.array(Image.fromqimage(image).convert("RGB"), dtype=int)


def share_of(colour, picture):
    return (picture == colour.getRgb()[:3]).all(axis=-1).mean()


def words_in(path):
    return "".join(text.text or "" for text in ElementTree.parse(path).iter(f"{SVG}text"))


def saved(frame, key, path):
    figures.save_figure(frame, frame.view, key, path)
    return path


def test_every_plot_is_offered_after_all_of_them():
    assert list(figures.FIGURES) == ["all", *PLOTS]


@pytest.mark.parametrize("key", figures.FIGURES)
def test_every_figure_is_a_slide_with_something_drawn_in_its_middle(key):
    frame = framed(experiment(), step=10)
    picture = pixels(figures.render_image(frame, frame.view, key))
    assert picture.shape == (1080, 1920, 3)
    assert (picture[0, 0] == 255).all()
    assert (np.ptp(picture[300:900, 200:1800], axis=-1) > 40).sum() > 500


def test_a_figure_can_be_dark():
    frame, dark = framed(experiment()), Theme(dark=True)
    picture = pixels(figures.render_image(frame, frame.view, "fit", dark))
    assert share_of(dark.paper, picture) > 0.8


def test_a_slide_names_the_plots_the_runs_and_the_step(tmp_path):
    frame = framed(experiment().with_hidden(0, True), step=12, curve_plot="parameters")
    words = words_in(saved(frame, "all", tmp_path / "a.svg"))
    for wanted in ("Cost contours", "Parameters by step", "α 0.1", "α 1, diverged", "Step 12 of"):
        assert wanted in words
    assert "α 0.03" not in words


def test_side_by_side_gives_the_small_plots(tmp_path):
    frame = framed(experiment(), side_by_side=True, repeated="cost")
    words = words_in(saved(frame, "all", tmp_path / "a.svg"))
    assert words.startswith("Step 0 of 40Cost curve")
    assert all(words.count(run.label) == 1 for run in frame.runs)


def test_a_frame_that_serves_is_not_computed_again(monkeypatch):
    frame = framed(experiment(), step=5)
    monkeypatch.setattr(Engine, "frame", lambda *_: pytest.fail("computed again"))
    assert not figures.render_image(frame, frame.view, "all").isNull()


def test_the_view_decides_the_step():
    early, late = framed(experiment(), step=1), framed(experiment(), step=20)
    wanted = figures.render_image(late, late.view, "fit")
    assert figures.render_image(early, late.view, "fit") == wanted
    assert figures.render_image(early, early.view, "fit") != wanted


@pytest.mark.parametrize("suffix", RENDERERS)
@pytest.mark.parametrize(("key", "rows"), [("all", 30), ("surface", 30), ("fit", 50_000)])
def test_an_independent_renderer_draws_the_same_picture(tmp_path, suffix, key, rows):
    command = RENDERERS[suffix]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    frame = framed(experiment(rows), step=10)
    path = saved(frame, key, tmp_path / f"a{suffix}")
    theirs = io.BytesIO(subprocess.run([*command, path], capture_output=True, check=True).stdout)
    # Renderers differ at edges; a blur forgives that, but not a missing or misplaced mark.
    one, other = (
        np.array(Image.open(png).convert("RGB").filter(ImageFilter.BoxBlur(8)), dtype=int)
        for png in (theirs, saved(frame, key, tmp_path / "a.png"))
    )
    assert np.abs(one - other).max() < 40


def test_vector_files_hold_no_bitmap_and_keep_their_text(tmp_path):
    frame = framed(experiment(), step=10)
    svg, pdf = (saved(frame, "all", tmp_path / f"a.{kind}") for kind in ("svg", "PDF"))
    assert not list(ElementTree.parse(svg).iter(f"{SVG}image"))
    assert "score on hours" in words_in(svg)
    assert b"/Subtype /Image" not in pdf.read_bytes()
    assert b"/FontFile" in pdf.read_bytes()


@pytest.mark.parametrize(
    "name", ["R&D a<b", "</title><script>x</script>", 'font-family="x" ]]>', "bell\a"]
)
def test_column_names_stay_text(tmp_path, name):
    path = saved(framed(experiment(names=("x", name))), "fit", tmp_path / "a.svg")
    assert name.strip("\a") in words_in(path)
    assert not list(ElementTree.parse(path).iter(f"{SVG}script"))


def test_a_figure_never_replaces_its_input_and_needs_a_known_suffix(tmp_path):
    frame, path = framed(experiment()), tmp_path / "table.svg"
    path.write_text("x,y")
    with pytest.raises(InputError, match="input itself"):
        figures.save_figure(frame, frame.view, "fit", path, [path])
    with pytest.raises(InputError, match="ends in"):
        saved(frame, "fit", tmp_path / "a.bmp")
    with pytest.raises(InputError, match="cannot be written"):
        saved(frame, "fit", tmp_path / "missing" / "a.png")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["x,y"]


@pytest.mark.parametrize("last", [0, 1, 7, 59, 60, 61, 9082, MAX_STEPS])
def test_an_animation_shows_early_steps_singly_and_ends_on_the_last(last):
    steps = paced_steps(last)
    assert steps[:5] == list(range(min(5, last + 1)))
    assert steps[-1] == last
    assert len(steps) == min(last + 1, 60)
    assert all(one < other for one, other in pairwise(steps))


def test_an_animation_plays_each_step_in_true_colours(qtbot, open_workspace, tmp_path):
    workspace = open_workspace(Scene(experiment(steps=5)))
    with qtbot.waitSignal(workspace.announced, timeout=30_000) as announced:
        figures.save_animation(workspace, "fit", tmp_path / "a.gif")
    assert announced.args == ["Saved a.gif."]
    with Image.open(tmp_path / "a.gif") as film:
        frames = [(f.info["duration"], f.convert("RGB")) for f in ImageSequence.Iterator(film)]
    assert len(frames) == 6
    assert frames[-1][0] > 2 * frames[0][0]
    stills = []
    for step in range(6):
        frame = framed(workspace.experiment, step=step)
        still = Image.fromqimage(figures.render_image(frame, frame.view, "fit"))
        stills.append(np.array(still.convert("RGB").reduce(12), dtype=int))
    for step, (_, picture) in enumerate(frames):
        errors = [np.abs(np.array(picture.reduce(8)) - still).mean() for still in stills]
        assert np.argmin(errors) == step
        assert share_of(Theme().paper, np.array(picture)) > 0.8
        assert share_of(Theme().run_colour(0), np.array(picture)) > 0


def test_a_cancelled_animation_leaves_the_earlier_file(qtbot, open_workspace, tmp_path):
    workspace, path = open_workspace(Scene(experiment())), tmp_path / "a.gif"
    path.write_text("earlier")
    job = figures.save_animation(workspace, "cost", path)
    qtbot.waitUntil(lambda: job.fraction > 0.15, timeout=30_000)
    with qtbot.assertNotEmitted(workspace.announced):
        job.cancel()
        qtbot.waitUntil(lambda: workspace.idle)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_an_animation_needs_a_run_and_spares_its_table(qtbot, open_workspace, tmp_path):
    scene, path = Scene(experiment()), tmp_path / "table.gif"
    workspace = open_workspace(replace(scene, experiment=experiment(rates=())))
    path.write_text("x,y")
    for cause in ("no descent", "input itself"):
        with qtbot.waitSignal(workspace.refused) as refusal:
            figures.save_animation(workspace, "fit", path)
        assert cause in str(refusal.args[0])
        workspace.load(scene, Origin(scene.experiment, source=path))
    assert path.read_text() == "x,y"


def test_a_headless_figure_reuses_the_application(tmp_path):
    figures.save_figure_headless(Scene(experiment(steps=0)), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as film:
        assert (film.size, film.n_frames) == ((1280, 720), 1)


def test_the_command_draws_without_a_display_and_qt_says_nothing(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,4.5\n3,5\n4,9\n")
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "DISPLAY": "", "LC_ALL": "C"}
    command = [sys.executable, "-m", "linreg_gui", "fit", "t.csv"]
    plain, drawing = (
        subprocess.run(command + more, cwd=tmp_path, env=environment, capture_output=True)
        for more in ([], ["--figure", "a.png"])
    )
    assert (drawing.returncode, drawing.stderr) == (0, plain.stderr)
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (1920, 1080)
