from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from linreg_gui.charts.colours import Colour, Pen
from linreg_gui.charts.marks import Image, Layer, Lines, Path, PathSoFar, Points, Polygons, Text
from linreg_gui.charts.polyline import segments_of
from linreg_gui.charts.style import Font
from linreg_gui.charts.viewport import Box
from linreg_gui.ui.plots.drawer import Drawer
from linreg_gui.ui.theme import Theme
from tests.ui.plots.driving import channels

pytestmark = pytest.mark.usefixtures("qapp")

BLUE, ROOM, TARGET = Colour(0), Box(0, 0, 100, 100), Box(20, 30, 40, 20)
PEN = Pen(BLUE, 2)
ZIGZAG = segments_of(np.array([(21.0, 31), (30, 49), (45, 31), (59, 49)]))
CROWD = np.array([(x, y) for x in range(23, 58, 2) for y in range(33, 48, 2)], dtype=float)
DOT = Points(np.array([(30.0, 45)]), 3, BLUE)
PATH = Path(Lines(ZIGZAG, PEN, joined=True), np.arange(1, 4), np.zeros(4), DOT, np.arange(1))
FILLING_THE_TARGET = {
    "one line": Lines(np.array([[(21.0, 31), (59, 49)]]), PEN),
    "separate lines": Lines(ZIGZAG, PEN),
    "many separate lines": Lines(np.tile(ZIGZAG, (20, 1, 1)), PEN),
    "joined lines": Lines(ZIGZAG, PEN, joined=True),
    "points": Points(CROWD[[0, -1]], 3, BLUE),
    "a crowd of points": Points(CROWD, 3, BLUE, snapped=True),
    "polygons": Polygons([TARGET.corners[:3], TARGET.corners[[0, 2, 3]]], BLUE),
    "an outline": Polygons([TARGET.corners], None, PEN),
    "an image": Image(np.ones((2, 3)), TARGET, BLUE),
    "a backing": Text("", TARGET, backing=BLUE),
    "a turned backing": Text("", Box.around(40, 40, 20, 40), angle=90, backing=BLUE),
    "a path": PathSoFar(PATH, 3),
    "a moved and clipped layer": Layer(
        "", [Polygons([ROOM.corners], BLUE)], (20, 30), Box(0, 0, 40, 20), static=True
    ),
}


def drawn(mark, drawer=None, ratio=1):
    image = QImage(100 * ratio, 100 * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill("white")
    with QPainter(image) as painter:
        (drawer or Drawer(Theme(), on_screen=True)).draw(painter, [mark], ROOM)
    return channels(image)


def blue(pixels):
    return np.abs(pixels - (0x00, 0x72, 0xB2)).max(axis=-1) < 60


def extent(inked):
    rows, columns = np.nonzero(inked)
    assert len(rows), "nothing was drawn"
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("kind", FILLING_THE_TARGET)
@pytest.mark.parametrize(("on_screen", "ratio"), [(True, 1), (True, 2), (False, 1)])
def test_each_kind_of_mark_puts_its_colour_in_its_place(kind, on_screen, ratio):
    pixels = drawn(FILLING_THE_TARGET[kind], Drawer(Theme(), on_screen), ratio)
    assert extent(blue(pixels)) / ratio == pytest.approx([20, 30, 60, 50], abs=1.5)


@pytest.mark.parametrize(("align", "middle"), [("left", 15), ("centre", 50), ("right", 85)])
def test_text_is_aligned_in_its_box(align, middle):
    text = Text("HH", Box(0, 20, 100, 40), BLUE, Font(20, bold=True), align)
    left, top, right, bottom = extent(blue(drawn(text)))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((middle, 40), abs=4)


def test_a_joined_line_breaks_where_its_segments_do():
    inked = blue(drawn(Lines(ZIGZAG[[0, 2]], PEN, joined=True)))
    assert inked[:, 25].any() and inked[:, 52].any()
    assert not inked[:, 33:42].any()


def test_dashes_carry_on_from_their_offset():
    dashed = Lines(np.array([[(0.0, 50), (100, 50)]]), Pen(BLUE, 2, (5, 5)))
    plain, offset = (blue(drawn(replace(dashed, dash_offset=d)))[50] for d in (0, 10))
    assert (plain[5], plain[15], offset[5], offset[15]) == (True, False, False, True)


def test_an_image_s_first_row_is_its_top():
    inked = blue(drawn(Image(np.array([[1.0, 0], [0, 0]]), ROOM, BLUE)))
    assert (inked[5, 5], inked[5, 95], inked[95, 5]) == (True, False, False)


def test_a_path_grows_and_shrinks_with_the_step():
    drawer = Drawer(Theme(), on_screen=True)
    for step, right in ((1, 33), (3, 60), (3, 60), (2, 46)):
        assert extent(blue(drawn(PathSoFar(PATH, step), drawer)))[2] == pytest.approx(right, abs=1)


def test_a_static_layer_is_drawn_once_for_as_long_as_it_is_shown():
    drawer, marks = Drawer(Theme(), on_screen=True), [DOT]
    layer = Layer("", marks, static=True)
    first = drawn(layer, drawer)
    marks[0] = FILLING_THE_TARGET["polygons"]
    assert (drawn(layer, drawer) == first).all()
    drawn(DOT, drawer)
    assert blue(drawn(layer, drawer)).sum() > 10 * blue(first).sum()


def test_presenting_enlarges_points_and_leaves_them_in_place():
    pixels = drawn(replace(DOT, radius=10), Drawer(Theme(presenting=True), on_screen=True))
    assert extent(blue(pixels)) == pytest.approx([14, 29, 46, 61], abs=1)


@pytest.mark.parametrize("shift", [0, 20], ids=["grown", "moved"])
def test_a_new_path_looks_the_same_whatever_was_drawn_before_it(shift):
    drawer = Drawer(Theme(), on_screen=True)
    stub = np.array([ZIGZAG[0], ZIGZAG[1], [ZIGZAG[2, 0], (90, 5)]])
    drawn(PathSoFar(replace(PATH, lines=replace(PATH.lines, segments=stub)), 3), drawer)
    later = PathSoFar(replace(PATH, lines=replace(PATH.lines, segments=ZIGZAG + shift)), 3)
    assert (drawn(later, drawer) == drawn(later)).all()
