from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pytest

from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, AxisLayout
from tests.charts.charting import STYLE


def read(label):
    text = label.replace("−", "-").replace(",", "").replace("k", "e3").replace("M", "e6")
    return float(text.removeprefix("add "))


def chosen(scale, low, high, side="bottom", length=400):
    axis = AxisLayout(side, STYLE)
    axis.set_axis(Axis(scale=scale))
    axis.choose_ticks((low, high), length)
    assert len(set(axis.ticks.labels)) == len(axis.ticks.labels) >= 2
    assert all(abs(b - a) > 14 for a, b in pairwise(axis.places(axis.ticks)))
    return axis.ticks


@pytest.mark.parametrize("side", ["bottom", "left"])
def test_labels_say_where_they_stand_at_any_size_and_offset(side):
    random = np.random.default_rng(0)
    for exponent in (-150, -20, -4, -1, 0, 3, 6, 9, 150, 300):
        for narrowness in (0, 1, 3, 7, 11):
            low = random.uniform(-9, 9) * 10.0**exponent
            width = random.uniform(1, 9) * 10.0 ** (exponent - narrowness)
            found = chosen(ticks.linear, low, low + width, side)
            values = [read(label) + read(found.note or "0") for label in found.labels]
            assert values == pytest.approx(found.positions, rel=0, abs=width / 1000)
            assert max(map(len, found.labels)) <= 15


def test_a_million_and_a_tenth_is_written_out():
    assert "1,000,000.1" in chosen(ticks.linear, 999999.98, 1000000.32).labels


@pytest.mark.parametrize("span", [(1.30, 1.31), (0.1, 0.9), (-0.2, 1.1), (-14, 3), (-300, 300)])
def test_a_log_axis_has_true_ticks_however_narrow(span):
    found = chosen(ticks.logarithmic, *span, "left", 180)
    assert np.log10([read(label) for label in found.labels]) == pytest.approx(found.positions)


@pytest.mark.parametrize("last", [1, 3, 50, 1234, 10**7])
@pytest.mark.parametrize("logarithmic", [False, True])
def test_steps_are_whole_and_true(last, logarithmic):
    place = (lambda step: np.log10(1 + np.array(step))) if logarithmic else np.array
    found = chosen(ticks.Steps(logarithmic), -0.02 * place(last), 1.02 * place(last))
    steps = [read(label) for label in found.labels]
    assert steps[0] == 0
    assert all(step.is_integer() for step in steps)
    assert place(steps) == pytest.approx(found.positions)


@pytest.mark.parametrize("days", [3, 40, 400, 16_000, 300_000])
def test_dates_fall_on_days_months_or_years(days):
    found = chosen(ticks.dates, -4300.5, days - 4300.5)
    for position, label in zip(found.positions, found.labels, strict=True):
        assert str(date(1970, 1, 1) + timedelta(position)) == (label + "-01-01")[:10]


def test_an_axis_never_narrows_as_its_labels_change():
    axis = AxisLayout("left", STYLE)
    axis.choose_ticks((0, 500_000), 300)
    wide = axis.thickness
    axis.choose_ticks((0, 5), 300)
    assert axis.thickness == wide
