from itertools import combinations

import numpy as np
import pytest

from linreg_gui.charts.colours import INK, Colour, run_pen
from linreg_gui.charts.key import KeyEntry, lay_out_key
from linreg_gui.charts.labels import LabelPlacer
from linreg_gui.charts.marks import Text
from linreg_gui.charts.viewport import Box, Viewport
from tests.charts.charting import STYLE, Charted, flattened, scene


def texts(marks):
    return [mark for mark in flattened(marks) if isinstance(mark, Text)]


def test_each_number_on_an_axis_stands_at_its_value_outside_the_area():
    plot = Charted("contours", scene())
    area, labels = plot.chart.area, [t for t in texts(plot.chart.surround) if t.align == "left"]
    assert len(labels) > 8
    for label in labels:
        assert not label.box.overlaps(area)
        axis = int(label.box.right < area.left)
        point = plot.viewport.points(np.subtract(label.box.centre, area[:2]))
        assert point[axis] == pytest.approx(float(label.text.replace("−", "-")))


def test_small_plots_have_one_run_each_and_name_their_axes_once():
    runs = [{"alpha": 0.001 * count, "steps": 20} for count in (1, 2, 3, 4)]
    plot = Charted("cost", scene(runs=runs, side_by_side=True, step=5), size=(800, 600))
    for index, chart in enumerate(plot.drawing.charts):
        (paths,) = (layer for layer in chart.layers if layer.name == "paths")
        assert paths.marks[-1].fill == Colour(index)
        assert chart.viewport == plot.viewport
    words = [text.text for text in texts(plot.drawing.marks)]
    assert all(words.count(once) == 1 for once in ("step", "cost J (half MSE)", "α 0.003"))


def test_a_key_flows_into_rows_and_a_heading_keeps_to_one():
    entries, room = [KeyEntry(f"run {k}", run_pen(k)) for k in range(7)], Box(10, 20, 230, 500)
    key, height = lay_out_key(STYLE, entries, room)
    boxes = [text.box for text in texts(key.marks)]
    assert (len(boxes), len({box.top for box in boxes})) == (7, 3)
    assert all(map(room._replace(height=height).contains, boxes))
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    heading, _ = lay_out_key(STYLE, entries, room, heading=True)
    assert [text.text for text in texts(heading.marks)] == ["run 0", "run 1", "run 2"]


@pytest.mark.parametrize(
    ("letters", "end", "middle"),
    [(8, "abcdefgh", "abcdefgh"), (5, "abcd…", "ab…gh"), (1, "…", "…"), (0, "", "")],
)
def test_text_is_cut_to_as_much_as_fits(letters, end, middle):
    width = STYLE.width("x" * letters) + 1
    assert STYLE.elided("abcdefgh", width) == end
    assert STYLE.elided("abcdefgh", width, middle=True) == middle


def test_a_label_takes_the_empty_side_or_is_left_out():
    above = np.array([(x, y) for x in range(0, 200, 4) for y in range(0, 56, 4)], dtype=float)
    placer = LabelPlacer(STYLE, Viewport((0, 1), (0, 1), 200, 100), above)
    placer.add_beside("here", np.array([100.0, 50]), 10, INK)
    placer.add_beside("far too long for the room that there is", np.array([100.0, 50]), 10, INK)
    (label,) = placer.labels
    assert (label.text, label.box.top) == ("here", pytest.approx(60))
