"""A lecture keeps the words, α, the caution and a run table that can be read."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontInfo

from linreg_gui.optimize.settings import Run
from linreg_gui.workspace.opening import Opening
from tests.small_lesson import GOAL, small_lesson

Key = Qt.Key
OUTLIER = "x,y\n" + "".join(f"{x},{2 * x + (-1) ** x + 900 * (x == 19)}\n" for x in range(20))


def is_whole(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def lecture(app, size=(1280, 720)):
    app.window.showNormal()
    app.window.resize(*size)
    app.press(Key.Key_F5)
    return app


def cut_short(table):
    width = table.fontMetrics().horizontalAdvance
    shown = [index for index in range(1, table.columnCount()) if not table.isColumnHidden(index)]
    return [
        row[i] for row in table.texts for i in shown if width(row[i]) + 8 > table.columnWidth(i)
    ]


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
@pytest.mark.parametrize("with_words", [False, True])
def test_twelve_runs_are_read_whole(open_driver, qtbot, size, with_words):
    app = open_driver(small_lesson().scene() if with_words else None)
    rates = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.25, 0.5]
    app.workspace.edit(lambda e: e.with_runs(Run(alpha=rate, steps=200) for rate in rates))
    app.workspace.look(step=200, hide_answers=False)
    table = lecture(app, size).find("runs")
    qtbot.waitUntil(
        lambda: (
            is_whole(table)
            and len(table.texts) == 12
            and not (table.verticalScrollBar().maximum() or table.horizontalScrollBar().maximum())
            and not cut_short(table)
        )
    )
    assert QFontInfo(table.font()).pixelSize() >= 13 * size[1] // 720
    assert app.window.size().toTuple() == size


def test_a_rate_of_one_digit_brings_no_scroll_bar(app, qtbot):
    app.type("alpha", "1")
    table = app.find("runs")
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_long_words_shrink_to_fit_beside_the_goals_own_control(open_driver, qtbot):
    lesson = small_lesson("Some words to read. " * 30, free=("scaling",)).turned_to(GOAL)
    app = lecture(open_driver(lesson.scene()))
    rate = app.find("lecture_rate")
    parts = [app.find("page_words"), app.find("result"), rate.findChild(object, "scale")]
    qtbot.waitUntil(lambda: all(map(is_whole, parts)))
    assert QFontInfo(parts[0].font()).pixelSize() > 13
    app.choose("scale", "Z-score", within=rate)
    assert app.frame.problem.model.scale == "zscore"


@pytest.mark.parametrize("note", ["", "Mind the last point."])
def test_the_slider_the_note_and_the_caution_stay(open_driver, qtbot, note):
    app = open_driver(opening=Opening(OUTLIER))
    app.workspace.edit(lambda experiment: experiment.with_note(note))
    slider = lecture(app).find("lecture_rate").findChild(object, "rate_slider")
    qtbot.waitUntil(lambda: is_whole(slider) and is_whole(app.find("caution")))
    assert is_whole(app.find("note")) == bool(note)
    limit = slider.limits.zones[-1].low
    for factor, status in ((0.5, "converged"), (2, "diverged")):
        x = slider.x_at(slider.fraction_of(factor * limit)) * app.window.theme.zoom
        app.drag(slider, QPoint(round(x), 20))
        assert app.frame.selected.final.status == status
    app.press(Key.Key_Escape)
    qtbot.waitUntil(lambda: is_whole(app.find("caution")) and app.window.sidebar.width() == 280)
