import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from linreg_gui.ui.math_label import MathLabel


@pytest.fixture
def inked(qtbot):
    """Where a label of red text puts ink, as rows of booleans."""

    def draw(text, width=300, pixels=20):
        qtbot.addWidget(label := MathLabel(text))
        label.setStyleSheet(f"color: red; background: white; font-size: {pixels}px")
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
        label.resize(width, label.heightForWidth(width))
        image = label.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        colours = np.array(image.constBits()).reshape(image.height(), -1, 4)
        return (colours[..., 0] > 200) & (colours[..., 1] < 128)

    return draw


def extent(ink, axis):
    return np.flatnonzero(ink.any(axis=1 - axis))[[0, -1]]


@pytest.mark.parametrize("rest", ["", r" $\frac{a}{\frac{b}{c}}$"])
def test_a_formula_sits_on_the_baseline_in_the_colour_of_the_text(inked, rest):
    ink = inked("H  $H$      " + rest)
    assert extent(ink[:, :18], 0)[1] == extent(ink[:, 22:55], 0)[1]


def test_a_formula_grows_with_the_font(inked):
    small, large = (np.ptp(extent(inked("$x+y+z$", pixels=size), 1)) for size in (13, 26))
    assert large == pytest.approx(2 * small, abs=3)


@pytest.mark.parametrize("formula", ["$x$", "$$y$$", "$x^2$", "$g_j$"])
def test_a_formula_with_no_text_beside_it_is_not_cut(inked, formula):
    assert inked(formula).sum() == pytest.approx(inked(f"\xa0\n{formula}\n\xa0").sum(), rel=0.05)


def test_formulas_wrap_and_one_too_wide_is_made_to_fit(inked):
    least_line = len(inked("$x+y$")) - 1  # A label's height is rounded up.
    assert len(inked("$x+y$ " * 6, width=150)) > 3 * least_line
    left, right = extent(inked("$$" + "H+" * 9 + "H$$", width=200), 1)
    assert left < 5 and 190 < right < 200


def test_a_note_is_typeset_and_keeps_what_was_typed(app):
    note = r"Cost $J(\theta)$ is <b>$5 and $6"
    app.workspace.edit(lambda experiment: experiment.with_note(note))
    app.settle()
    (label,) = (each for each in app.window.findChildren(MathLabel) if each.text() == note)
    assert label.isVisible() and label.accessibleName() == "Cost J(θ) is <b>$5 and $6"
