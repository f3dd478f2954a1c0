"""What the window chose for the user is said, and changed in one click."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from linreg_gui.basics.errors import AmbiguousInputError, InputError
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.overrides import Overrides
from linreg_gui.ui.panels.offers import Offer
from linreg_gui.ui.panels.sidebar import Sidebar
from linreg_gui.workspace.opening import Opening
from tests.driver import LEFT

ROWS = 40
A, B, C, NOISE = np.random.default_rng(0).normal(size=(4, ROWS)).round(2)
Y = (2 * A - B + NOISE).round(2)
REGION = ["east", "north", "south", "west"] * 10
NAMES = [f"person {chr(65 + i % 26)}{chr(97 + i // 26)}" for i in range(ROWS)]
FIRST_HALF, SECOND_HALF = [*A[:20], *[""] * 20], [*[""] * 20, *B[20:]]


def cells(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)


MESSY = cells(
    customer_id=range(900, 1180, 7), a=A, b=[*[""] * 10, *B[10:]], region=REGION, y=Y, name=NAMES
)


def accept(app, name):
    button = app.find(name).parent().findChild(QPushButton)
    assert button.isVisible()
    QTest.mouseClick(button, LEFT, pos=QPoint(5, 5))
    app.settle()
    assert not app.find(name).isVisible()


def columns_of(app):
    data = app.frame.problem.dataset
    return data.target.name, [feature.name for feature in data.features]


def test_the_first_screen_has_no_offer(app):
    assert not any(offer.isVisible() for offer in app.window.findChildren(Offer))


def test_each_offer_takes_one_click_and_leaves_the_others(open_driver):
    app = open_driver(opening=Opening(MESSY))
    assert app.text("guess") == "The target “y” is a guess, passing over “name” (text)."
    assert app.text("left_out") == "Left out: “region”."
    assert app.text("unsuitable") == "Also left out: “customer_id” (identifier), “name” (text)."
    assert app.text("costly") == "Gaps in “b” cost 10 of 40 rows."
    assert "--" not in app.text("notices")
    accept(app, "costly")
    assert app.text("rows") == "40 rows used"
    accept(app, "left_out")
    accept(app, "guess")
    assert columns_of(app) == ("y", ["a", "region"])
    indicators = np.array(REGION)[:, None] == ["north", "south", "west"]
    best = np.linalg.lstsq(np.column_stack([np.ones(ROWS), A, indicators]), Y)[0]
    assert app.frame.problem.exact.coefficients == pytest.approx(best[1:])


def test_every_offer_at_once_fits_a_small_screen(open_driver, qtbot):
    app = open_driver(opening=Opening(MESSY))
    app.window.showNormal()
    app.window.resize(1280, 720)
    qtbot.waitUntil(lambda: app.window.findChild(Sidebar).verticalScrollBar().maximum() == 0)


def test_choosing_a_target_ends_the_guess_and_makes_the_old_one_a_feature(open_driver):
    app = open_driver(opening=Opening(cells(a=A, b=B, c=C, y=Y)))
    app.choose("target", "a")
    assert columns_of(app) == ("a", ["b", "c", "y"])
    assert not app.find("guess").isVisible()


WIDE = {f"c{j}": v for j, v in enumerate(np.random.default_rng(1).normal(size=(600, ROWS)))}


@pytest.mark.parametrize(
    ("columns", "target", "features", "cause"),
    [
        ({"region": REGION, "y": Y}, "y", ["region"], "no column is left"),
        ({"y": Y, "name": NAMES, "region": REGION}, "y", ["region"], "no column is left"),
        ({"name": NAMES, "y": Y}, "y", ["Row number"], "no column is left"),
        (WIDE, "c599", list(WIDE)[:10], "599 features"),
        ({"a": FIRST_HALF, "b": SECOND_HALF, "y": Y}, "y", ["a"], "no row"),
        ({"a": FIRST_HALF, "b": SECOND_HALF, "c": C, "y": Y}, "y", ["a", "c"], "no row"),
        ({"a": FIRST_HALF, "b": SECOND_HALF}, "b", ["Row number"], "no row"),
        ({"a": A * 1e-306, "b": B, "y": Y}, "y", ["b"], "too large"),
        ({"a": A, "b": B, "y": Y * 1e200}, "b", ["a", "y"], "too large"),
    ],
)
def test_a_table_opens_where_its_default_model_fails(
    open_driver, tmp_path, columns, target, features, cause
):
    path = tmp_path / "table.csv"
    path.write_text(cells(**columns), encoding="utf-8")
    app = open_driver(opening=Opening(path))
    assert columns_of(app) == (target, features)
    assert f"“{features[0]}”" in app.text("fallback") and cause in app.text("fallback")
    assert app.find("fallback").isVisible() and not app.workspace.document.at_risk
    save_scene(app.workspace.scene, tmp_path / "saved.linreg")
    again = Opening(tmp_path / "saved.linreg").open().problem
    assert again.exact.coefficients == pytest.approx(app.frame.problem.exact.coefficients)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"features": ["a", "b"]}, "No row has"), ({"target": "z"}, "no column “z”")],
)
def test_columns_that_the_user_named_are_never_replaced(options, message):
    with pytest.raises(InputError, match=message):
        Opening(cells(a=FIRST_HALF, b=SECOND_HALF, y=Y), adjust=Overrides(options).apply).open()


def test_a_doubtful_column_is_still_asked_about():
    with pytest.raises(AmbiguousInputError):
        Opening("a\tb\ty\n1,234\t1\t2\n2,345\t4\t3\n3,456\t2\t7\n").open()
