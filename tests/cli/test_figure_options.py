from dataclasses import replace
from pathlib import Path

import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.cli.fitting import fit
from linreg_gui.experiment.zoom import Zoom
from linreg_gui.files.experiments.archive import save_scene
from tests.charts.charting import scene

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(tmp_path, saved, *options):
    save_scene(saved, file := tmp_path / "a.linreg")
    fit([str(file), "--figure", str(tmp_path / "a.svg"), *options])
    return (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_the_options_reach_the_figure(tmp_path):
    options = "--figure-width", "900", "--figure-height", "700", "--figure-equation"
    svg = drawn(tmp_path, scene(), "--figure-title", "Week 3", *options)
    assert 'viewBox="0 0 900 700"' in svg and ">Week 3<" in svg and ">y = " in svg


def test_a_saved_file_is_drawn_with_its_plot_and_zoom_until_the_model_changes(tmp_path):
    saved = scene(filling="fit", zooms=[Zoom("fit", across=(700, 800), up=(0, 1))])
    svg = drawn(tmp_path, saved)
    assert ">760<" in svg and "Cost curve" not in svg
    assert ">760<" not in drawn(tmp_path, saved, "--degree", "2")


def test_an_option_hides_the_answers_or_reveals_saved_ones(tmp_path):
    for saved, option, shown in (
        (False, "--hide-answers", False),
        (True, "--no-hide-answers", True),
    ):
        svg = drawn(tmp_path, scene(hide_answers=saved), option)
        assert [word in svg for word in ("minimum", "exact fit", "Step 0<")] == [
            shown,
            shown,
            not shown,
        ]


def test_hidden_answers_keep_a_still_at_its_own_step(tmp_path):
    saved = scene(runs=[{"alpha": 0.01, "steps": 30}], step=2)
    assert ">Step 30 of 30<" in drawn(tmp_path, saved)
    assert ">Step 2<" in drawn(
        tmp_path, replace(saved, view=replace(saved.view, hide_answers=True))
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--figure-equation", "needs --figure"),
        ("--figure a.png --figure-width 9000", "--figure-width must be .* at most 4,096"),
        ("--figure a.gif --figure-width 2000", "at most 1,920"),
        ("--figure a.png --figure-size square --figure-width 900", "not both"),
        ("--figure a.png --figure-speed 2", "ends in .gif"),
    ],
)
def test_bad_options_are_refused_before_the_table_is_read(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        fit(["missing.csv", *options.split()])
    assert not list(Path().iterdir())
