"""No edit moves another row into or out of the hold-out."""

import numpy as np

from linreg_gui.data.dataset import prepare
from linreg_gui.data.editing import with_cells, with_row, without_rows
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.model.settings import Model
from tests.problems import ordinary, table_of

TABLE = table_of(ordinary(50)[0], np.arange(50.0))


def held(table, **model):
    """The held-out rows, each known by its target."""
    return set(prepare(table, Model(holdout=0.3, **model)).holdout.y)


def test_deleting_adding_or_moving_a_row_leaves_the_others_on_their_sides():
    before = held(TABLE)
    for row in range(50):
        assert held(without_rows(TABLE, [row])) == before - {row}
    assert held(with_row(TABLE, {"x1": 0, "x2": 0, "y": 99})) == before
    assert held(with_cells(TABLE, 3, {"x1": 7})) == before


def test_a_feature_with_gaps_only_takes_its_own_rows_away():
    gappy = TABLE
    for row in range(0, 50, 7):
        gappy = with_cells(gappy, row, {"x2": np.nan})
    assert held(gappy) == held(gappy, features=["x1"]) - set(range(0, 50, 7))


def test_an_edited_table_keeps_its_split_when_saved(tmp_path):
    edited = with_row(without_rows(TABLE, [0, 1, 2]), {"x1": 0, "x2": 0, "y": 99})
    save_scene(Scene(Experiment(edited)), tmp_path / "a.linreg")
    assert held(load_scene(tmp_path / "a.linreg").experiment.table) == held(TABLE) - {0, 1, 2}
