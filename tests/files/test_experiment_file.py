import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.settings import SCALES
from linreg_gui.data.synthetic import Recipe, generate
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.outcome import carry_out
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.experiments import archive as experiment_file
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.files.experiments.scene_settings import scene_from_settings
from linreg_gui.files.export.report import Export
from linreg_gui.model.settings import Model
from linreg_gui.optimize.automatic import Automatic
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.optimize.settings import Run
from tests.problems import FIRST_ORDER

VERSION_1 = Path(__file__).with_name("data") / "version-1.linreg"


def test_generated_data_keep_their_recipe(tmp_path):
    recipe, path = Recipe(features=2, curvature=1.5, seed=7), tmp_path / "generated.linreg"
    save_scene(Scene(Experiment(generate(recipe))), path)
    assert load_scene(path).experiment.table.recipe == recipe


def random_scene(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(8, 30))
    gappy = np.append(np.nan, rng.normal(size=rows - 1) * 10.0 ** rng.integers(-9, 9))
    columns = (
        Column("größe", gappy, strays={0: "n/a?"}, unit="m²"),
        Column("kind", np.arange(rows) % 2.0, "text", ("=a", "b\udc80")),
        Column("x3", rng.integers(0, 2, rows).astype(float), "boolean", named=False),
        Column("day", np.arange(rows) + 18000.5, "date", doubt="Day or month first?"),
        Column("y", rng.normal(size=rows)),
    )
    lines = [None, range(3, rows + 3), np.arange(rows) * 2 + 1][seed % 3]
    table = Table("a table", columns, lines, ("A notice.",), "A credit.")
    features = [None, ["größe", "kind"]][seed % 2]
    model = Model(features=features, scale=rng.choice(list(SCALES)), holdout=rng.choice([0, 0.2]))
    runs = tuple(
        Run(
            alpha=rng.choice([None, rng.random()]),
            method=rng.choice(FIRST_ORDER),
            batch_size=rng.choice([None, 3]),
            seed=rng.integers(99),
            decay=rng.choice(list(DECAYS)),
            steps=20,
            branches=((5, rng.random()),)[: rng.integers(2)],
        )
        for _ in range(seed % 4)
    )
    view = View(step=seed, cost_scale="log", azimuth=rng.normal(), selected=max(0, len(runs) - 1))
    styles = tuple(RunStyle(int(rng.integers(12)), bool(rng.integers(2))) for _ in runs)
    return Scene(Experiment(table, model, runs, styles, "bw", "<b>Look</b>\nhere"), view)


@pytest.fixture
def saved(tmp_path):
    save_scene(random_scene(5), path := tmp_path / "saved.linreg")
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        manifest, numbers = json.loads(archive.read("experiment.json")), archive.read("table.f64")
    change(manifest)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("experiment.json", json.dumps(manifest))
        archive.writestr("table.f64", numbers)


@pytest.mark.parametrize("seed", range(24))
def test_a_random_experiment_reopens_the_same(tmp_path, seed):
    scene = random_scene(seed)
    save_scene(scene, tmp_path / "a.linreg")
    again = load_scene(tmp_path / "a.linreg")
    table = scene.experiment.table
    np.testing.assert_equal(asdict(again.experiment.table), asdict(table))
    assert Scene(replace(again.experiment, table=table), again.view) == scene
    assert Export(carry_out(again.experiment)).report == Export(carry_out(scene.experiment)).report


def test_a_version_1_file_opens_with_the_numbers_of_a_textbook_loop():
    scene = load_scene(VERSION_1)
    assert (scene.view.step, scene.experiment.note) == (4, "Which run is nearer?")
    x, y = np.arange(1.0, 7), np.array([2.9, 5.2, 6.8, 9.1, 11.2, 12.7])
    design = np.column_stack([np.ones(6), (x - x.mean()) / x.std(ddof=1)])
    first, second = Export(carry_out(scene.experiment)).report["runs"]
    for run, rates in [(first, [0.3] * 10), (second, [0.1] * 5 + [0.5] * 5)]:
        theta = np.zeros(2)
        for rate in rates:
            theta -= rate * design.T @ (design @ theta - y) / 6
        assert run["theta"] == pytest.approx(theta)


def test_automatic_values_are_pinned_only_when_a_release_would_change_them(tmp_path, monkeypatch):
    experiment = Experiment(random_scene(0).experiment.table, runs=(Run(decay="inverse"),))
    save_scene(Scene(experiment), path := tmp_path / "a.linreg")
    before = Export(carry_out(experiment)).report["runs"][0]
    assert load_scene(path).experiment.runs[0].alpha is None

    monkeypatch.setattr(Automatic, "_rate", lambda *_: 0.0123)
    monkeypatch.setattr(Automatic, "_budget", lambda *_: 3)
    reopened = load_scene(path).experiment
    after = Export(carry_out(reopened)).report["runs"][0]
    assert reopened.runs[0].alpha == before["alpha"]
    assert (after["steps"], after["theta"]) == (before["steps"], before["theta"])


def test_columns_are_pinned_when_a_release_would_choose_others(tmp_path):
    save_scene(random_scene(0), path := tmp_path / "a.linreg")
    rewrite(path, lambda manifest: manifest["automatic"]["model"].update(features=["x3"]))
    assert load_scene(path).experiment.model.features == ("x3",)


def test_missing_settings_take_their_defaults():
    table = random_scene(0).experiment.table
    assert scene_from_settings(table, {}) == Scene(Experiment(table))
    scene = scene_from_settings(table, {"runs": [{}, {"alpha": 1}], "view": {"retired": 1}})
    assert scene == Scene(Experiment(table, runs=(Run(), Run(alpha=1))))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(version=4), "newer"),
        (lambda m: m.update(format="other"), "not an experiment"),
        (lambda m: m["table"].update(rows=10**9), "over the limit"),
        (lambda m: m["table"].update(rows=3), "damaged"),
        (lambda m: m["table"]["columns"][1].update(levels=[]), "damaged"),
        (lambda m: m["table"]["columns"][0].update(missing=[float("nan")]), "damaged"),
        (lambda m: m.update(runs=[{}] * 200_000), "At most 12 runs"),
        (lambda m: m.update(runs=[{"branches": [[1, 0.1]] * 10_001}]), "branches may list 10,000"),
        (lambda m: m.update(runs=[{"start": [0] * 10_001}]), "start may list 10,000"),
        (lambda m: m["view"].update(zooms=[{}] * 10_001), "zooms may list 10,000"),
        (lambda m: m["view"].update(zooms=[{"axes": [""] * 10_001}]), "axes may list 10,000"),
        (lambda m: m.update(note=["x" * 10_000]), r"must be text, not \['x{78}\.$"),
    ],
)
def test_an_unusable_file_is_refused_and_left_untouched(saved, change, message):
    rewrite(saved, change)
    before = saved.read_bytes()
    with pytest.raises(InputError, match=message):
        load_scene(saved)
    assert saved.read_bytes() == before


def test_what_could_not_be_opened_is_not_saved(saved, monkeypatch):
    monkeypatch.setattr(experiment_file, "MANIFEST_BYTES", 100)
    for attempt in (lambda: load_scene(saved), lambda: save_scene(random_scene(1), saved)):
        with pytest.raises(InputError, match="over the limit"):
            attempt()


def test_damaged_bytes_are_refused_or_harmless(saved):
    whole, rng = saved.read_bytes(), np.random.default_rng(0)
    expected, refused = asdict(load_scene(saved)), 0
    for trial in range(400):
        damaged = bytearray(whole)
        damaged[rng.integers(-150, 60) if trial % 2 else rng.integers(len(whole))] ^= 1 << trial % 7
        saved.write_bytes(damaged[: rng.integers(len(whole))] if trial % 10 == 0 else damaged)
        try:
            np.testing.assert_equal(asdict(load_scene(saved)), expected)
        except InputError:
            refused += 1
    assert refused > 200


def test_any_value_anywhere_in_the_settings_is_refused_or_fits(saved):
    whole, rng = saved.read_bytes(), np.random.default_rng(0)
    junk = [None, True, -1, 0, 1e308, 10**30, float("nan"), "", "text", [], [[]], [1], {}, {"a": 1}]

    def spoil(node):
        key = list(node if isinstance(node, dict) else range(len(node)))[rng.integers(len(node))]
        if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9:
            spoil(node[key])
        else:
            node[key] = junk[rng.integers(len(junk))]

    refused = 0
    for _ in range(400):
        saved.write_bytes(whole)
        rewrite(saved, spoil)
        try:
            experiment = load_scene(saved).experiment.with_run(None, steps=2)
            json.dumps(Export(carry_out(experiment)).report, allow_nan=False)
        except InputError:
            refused += 1
    assert 200 < refused < 400
