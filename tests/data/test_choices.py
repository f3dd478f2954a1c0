"""The default columns, and what is said about them."""

import json
import zipfile

import numpy as np
import pytest

import linreg_gui
from linreg_gui.data.dataset import prepare
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.model.settings import Model

ROWS = 40
COUNT = np.arange(1.0, ROWS + 1)
A, B, C, Y = np.random.default_rng(0).normal(size=(4, ROWS))
SERIALS = np.random.default_rng(1).integers(10**6, 10**7, ROWS).astype(float)
ONES = np.ones(ROWS)
SMOKER = ["yes", "no"] * (ROWS // 2)
NAMES = [f"person {chr(65 + i % 26)}{chr(97 + i // 26)}" for i in range(ROWS)]


def lacking(values, rows):
    return np.where(np.isin(np.arange(ROWS), rows), np.nan, values)


def table(**columns):
    def column(name, cells):
        if not isinstance(cells[0], str):
            return Column(name, cells)
        levels, codes = np.unique(cells, return_inverse=True)
        return Column(name, codes.astype(float), "text", tuple(levels.tolist()))

    return Table("test", tuple(column(name, cells) for name, cells in columns.items()))


def chosen(**columns):
    dataset = prepare(table(**columns), Model())
    return dataset.target.name, [feature.name for feature in dataset.features]


def said(source, **model):
    return " ".join(prepare(source, Model(**model)).notices)


@pytest.mark.parametrize(
    "name", ["id", "customer_id", "CustomerID", "PassengerId", "Store ID", "id_client", "IDNumber"]
)
def test_an_identifier_is_neither_feature_nor_target_where_there_is_another(name):
    assert chosen(**{name: SERIALS}, a=A, y=Y) == ("y", ["a"])
    assert chosen(a=A, y=Y, **{name: SERIALS}) == ("y", ["a"])
    assert chosen(**{name: SERIALS}, y=Y) == ("y", [name])
    assert f"“{name}” (identifier)" in said(table(**{name: SERIALS}, a=A, y=Y))


@pytest.mark.parametrize("name", ["#", "No.", "Serial No.", "RowNumber", "S.No", "userid"])
def test_a_count_of_the_rows_is_no_feature(name):
    assert chosen(**{name: COUNT}, a=A, y=Y) == ("y", ["a"])


@pytest.mark.parametrize(
    ("name", "values"),
    [("paid", SERIALS), ("ID", B), ("width", COUNT), ("s", COUNT), ("index", SERIALS)],
)
def test_a_measurement_is_not_taken_for_an_identifier(name, values):
    assert chosen(**{name: values}, a=A, y=Y) == ("y", [name, "a"])


def test_a_constant_is_the_target_only_if_nothing_else_could_be():
    assert chosen(a=A, y=Y, flag=ONES)[0] == "y"
    assert chosen(a=A, y=Y, flag=lacking(ONES, [0, 5]))[0] == "y"
    assert chosen(a=A, y=ONES) == ("y", ["a"])
    assert chosen(a=A, b=B, late=np.append(ONES[1:], 2))[0] == "late"


def test_the_target_is_called_a_guess_among_many_columns_until_it_is_named():
    many = table(a=A, b=B, c=C, y=Y)
    assert "“y” is a guess" in said(many) and "--target" in said(many)
    assert said(many, target="y") == said(many, features=("a", "b", "c")) == ""
    assert said(table(a=A, b=B, y=Y)) == ""


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        (ONES, "constant"),
        (lacking(B, range(30)), "mostly empty"),
        (SMOKER, "category"),
        (NAMES, "text"),
    ],
)
def test_a_last_column_that_is_passed_over_is_named(last, reason):
    assert f"passing over “last” ({reason})" in said(table(a=A, y=Y, last=last))


def test_columns_left_out_by_default_are_named_in_the_library():
    columns = {"smoker": SMOKER, "a": A, "y": Y}
    (notice,) = linreg_gui.fit(columns).notices
    assert notice.startswith("Left out: “smoker” (category)")
    assert not linreg_gui.fit(columns, features=["a"]).notices


def test_features_that_cost_many_rows_are_named_with_what_they_cost():
    b, c = lacking(B, range(10)), lacking(C, range(12))
    assert "Gaps in “b” cost 10 of 40 rows" in said(table(a=A, b=b, y=Y))
    assert "Gaps in “c” and “b” cost 12 of 40 rows" in said(table(a=A, b=b, c=c, y=Y))
    assert "Gaps in “b” cost 6 of 36 rows" in said(table(a=A, b=b, y=lacking(Y, range(4))))


def test_no_cost_is_named_where_dropping_a_feature_would_gain_little():
    b = lacking(B, range(10))
    assert "Gaps" not in said(table(a=A, b=lacking(B, [3, 4]), y=Y))
    assert "Gaps" not in said(table(b=b, y=Y))
    assert "Gaps" not in said(table(a=lacking(A, range(10)), b=b, y=Y))


def test_an_experiment_saved_under_other_defaults_keeps_its_columns(tmp_path):
    path = tmp_path / "old.linreg"
    save_scene(Scene(Experiment(table(customer_id=SERIALS, a=A, y=Y, flag=ONES))), path)
    assert load_scene(path).experiment.model == Model()
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["experiment.json"])
    manifest["automatic"]["model"] = {"target": "flag", "features": ["customer_id", "a", "y"]}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"experiment.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    model = load_scene(path).experiment.model
    assert (model.target, model.features) == ("flag", ("customer_id", "a", "y"))
