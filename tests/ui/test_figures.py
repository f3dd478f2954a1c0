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
from PySide6.QtGui import QFont

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.catalogue import PLOTS
from linreg_gui.charts.figure_settings import FIGURES, Figure
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import MAX_STEPS, Run
from linreg_gui.ui.figures.animation import animation_turns, paced_steps
from linreg_gui.ui.figures.headless import save_figure_headless
from linreg_gui.ui.figures.stills import image_turns, still_turns
from linreg_gui.ui.figures.turns import finish
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.document import Origin

pytestmark = pytest.mark.usefixtures("qapp")

SVG = "{http://www.w3.org/2000/svg}"
RENDERERS = {
    ".svg": "rsvg-convert -b white --dpi-x={0} --dpi-y={0}",
    ".pdf": "pdftoppm -png -r {}",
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


def saved(frame, key, path, protect=(), **options):
    finish(still_turns(frame, frame.view, Figure(key, **options), path, protect))
    return path


def rendered(frame, view, key, dark=False):
    return finish(image_turns(frame, view, Figure(key), dark=dark))


def animate(workspace, key, path, protect=()):
    turns = animation_turns(workspace.scene, Figure(key), path, protect)
    return workspace.jobs.start_in_turns(
        "Saving", turns, lambda _: workspace.announced.emit("Done")
    )


def test_every_plot_is_offered_after_all_of_them():
    assert list(FIGURES) == ["all", *(name for name in PLOTS if name != "hidden")]


@pytest.mark.parametrize("key", FIGURES)
def test_every_figure_is_a_slide_with_something_drawn_in_its_middle(key):
    frame = framed(experiment(), step=10)
    picture = pixels(rendered(frame, frame.view, key))
    assert picture.shape == (1080, 1920, 3)
    assert (picture[0, 0] == 255).all()
    assert (np.ptp(picture[300:900, 200:1800], axis=-1) > 40).sum() > 500


def test_a_figure_can_be_dark():
    frame, dark = framed(experiment()), Theme(dark=True)
    picture = pixels(rendered(frame, frame.view, "fit", dark=True))
    assert share_of(dark.paper, picture) > 0.8


def test_a_slide_names_the_plots_the_runs_and_the_step(tmp_path):
    frame = framed(experiment().with_hidden(0, True), step=12, curve_plot="parameters")
    words = words_in(saved(frame, "all", tmp_path / "a.svg"))
    for wanted in ("Cost contours", "Parameters by step", "α 0.1", "α 1, diverged", "Step 12 of"):
        assert wanted in words
    assert "α 0.03" not in words


def test_side_by_side_gives_the_small_plots(tmp_path):
    frame = framed(experiment(), side_by_side=True, run_table=False, repeated="cost")
    words = words_in(saved(frame, "all", tmp_path / "a.svg"))
    assert words.startswith("Step 0 of 40Cost curve")
    assert all(words.count(run.label) == 1 for run in frame.runs)


def test_the_title_is_the_users_own_text_or_none(tmp_path):
    frame, title = framed(experiment()), "R&D <b>a<b</b> $5 and $6"
    assert title in words_in(saved(frame, "fit", tmp_path / "a.svg", title=title))
    assert "score on hours" not in words_in(saved(frame, "fit", tmp_path / "a.svg", title=""))


def test_hidden_answers_stay_out_of_the_slides_words(tmp_path):
    frame = framed(experiment(), hide_answers=True)
    words = words_in(saved(frame, "all", tmp_path / "a.svg", equation=True))
    assert "Step 0" in words and "score = 0 + 0 · hours" in words
    assert not any(answer in words for answer in ("of 40", "diverged", "minimum", "exact"))


def test_an_animation_with_hidden_answers_starts_alike_however_it_ends(tmp_path):
    def first_picture(rates):
        scene = Scene(experiment(rates=rates, steps=6), View(hide_answers=True))
        save_figure_headless(scene, tmp_path / "a.gif", figure=Figure("fit", equation=True))
        with Image.open(tmp_path / "a.gif") as film:
            return np.array(film.convert("L"), dtype=int)

    # The first converges and the second diverges, and their names differ in one digit.
    _, columns = np.nonzero(np.abs(first_picture((0.1, 0.2)) - first_picture((0.9, 0.2))) > 60)
    assert 0 < len(columns) < 600 and columns.max() < 200


def test_an_animation_plays_at_the_speed_and_size_asked_for(tmp_path):
    def times(speed):
        figure = Figure("cost", size="custom", width=401, height=333, speed=speed)
        save_figure_headless(Scene(experiment(steps=3)), tmp_path / "a.gif", figure=figure)
        with Image.open(tmp_path / "a.gif") as film:
            assert film.size == (401, 333)
            return np.array([each.info["duration"] for each in ImageSequence.Iterator(film)])

    assert times(2)[:-1] == pytest.approx(times(0.5)[:-1] / 4, abs=10)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_still_that_is_abandoned_at_any_turn_leaves_a_whole_file(tmp_path, suffix):
    frame, path = framed(experiment(2000), step=5), tmp_path / f"a{suffix}"
    path.write_text("earlier")
    for reached in (0, 0.3, 0.31):
        turns = still_turns(frame, frame.view, Figure(), path)
        next(done for done in turns if done >= reached)
        turns.close()
        assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_frame_that_serves_is_not_computed_again(monkeypatch):
    frame = framed(experiment(), step=5)
    monkeypatch.setattr(Engine, "frame", lambda *_: pytest.fail("computed again"))
    assert not rendered(frame, frame.view, "all").isNull()


def test_the_view_decides_the_step():
    early, late = framed(experiment(), step=1), framed(experiment(), step=20)
    wanted = rendered(late, late.view, "fit")
    assert rendered(early, late.view, "fit") == wanted
    assert rendered(early, early.view, "fit") != wanted


@pytest.mark.parametrize("suffix", RENDERERS)
@pytest.mark.parametrize(
    ("key", "rows", "size"),
    [("all", 30, "slide"), ("surface", 30, "4:3"), ("fit", 50_000, "slide"), ("all", 30, "column")],
)
def test_an_independent_renderer_draws_the_same_picture(tmp_path, suffix, key, rows, size):
    """It is asked for so many dots an inch, so the page's size in inches is checked too."""
    dots = 300 if size == "column" else 144
    command = RENDERERS[suffix].format(dots).split()
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    frame = framed(experiment(rows), step=10)
    path = saved(frame, key, tmp_path / f"a{suffix}", size=size, equation=True)
    theirs = io.BytesIO(subprocess.run([*command, path], capture_output=True, check=True).stdout)
    # Renderers differ at edges; a blur forgives that, but not a missing or misplaced mark.
    one, other = (
        np.array(Image.open(png).convert("RGB").filter(ImageFilter.BoxBlur(8)), dtype=int)
        for png in (theirs, saved(frame, key, tmp_path / "a.png", size=size, equation=True))
    )
    height, width, _ = other.shape
    assert one.shape[:2] == pytest.approx((height, width), abs=1)
    assert np.abs(one[:height, :width] - other).max() < 40


def test_a_fonts_name_is_quoted_in_svg(tmp_path, qapp):
    usual = qapp.font()
    qapp.setFont(QFont(".AppleSystemUIFont"))
    try:
        svg = saved(framed(experiment()), "fit", tmp_path / "a.svg")
    finally:
        qapp.setFont(usual)
    families = {text.get("font-family") for text in ElementTree.parse(svg).iter(f"{SVG}text")}
    assert families == {"'.AppleSystemUIFont', sans-serif"}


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
        saved(frame, "fit", path, [path])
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
        animate(workspace, "fit", tmp_path / "a.gif")
    assert announced.args == ["Done"]
    with Image.open(tmp_path / "a.gif") as film:
        frames = [(f.info["duration"], f.convert("RGB")) for f in ImageSequence.Iterator(film)]
    assert len(frames) == 6
    assert frames[-1][0] > 2 * frames[0][0]
    stills = []
    for step in range(6):
        frame = framed(workspace.experiment, step=step)
        still = Image.fromqimage(rendered(frame, frame.view, "fit"))
        stills.append(np.array(still.convert("RGB").reduce(12), dtype=int))
    for step, (_, picture) in enumerate(frames):
        errors = [np.abs(np.array(picture.reduce(8)) - still).mean() for still in stills]
        assert np.argmin(errors) == step
        assert share_of(Theme().paper, np.array(picture)) > 0.8
        assert share_of(Theme().run_pen(0).color(), np.array(picture)) > 0


def test_a_cancelled_animation_leaves_the_earlier_file(qtbot, open_workspace, tmp_path):
    workspace, path = open_workspace(Scene(experiment())), tmp_path / "a.gif"
    path.write_text("earlier")
    job = animate(workspace, "cost", path)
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
            animate(workspace, "fit", path, [path] * (cause == "input itself"))
        assert cause in str(refusal.args[0])
        workspace.load(scene, Origin(scene.experiment))
    assert path.read_text() == "x,y"


def test_a_headless_figure_reuses_the_application(tmp_path):
    save_figure_headless(Scene(experiment(steps=0)), tmp_path / "a.gif")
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
