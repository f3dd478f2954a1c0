"""The window fits, answers the keyboard, and shows users' text as it was typed."""

import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from linreg_gui.ui.dialogs.pages import ReadOnlyDialog
from linreg_gui.ui.export.dialog import ExportDialog
from linreg_gui.ui.interpreter import reporting_errors
from linreg_gui.workspace.opening import Opening

Key = Qt.Key
NAMES = ["a<b", "<img src=x>", "R&D", "=1+1 " + "long " * 60]
AWKWARD = ",".join(NAMES) + "\n" + "".join(f"{i},{i * i % 7},{i % 3},{i * 2}\n" for i in range(9))


def test_automation_finds_the_named_parts(app):
    for name in ("play", "step", "step_back", "restart", "sweep", "copy_parameters"):
        assert not app.find(name, QAction).shortcut().isEmpty()
    assert app.find("step_number", QSpinBox).maximum() == app.frame.selected.final.step
    assert len(app.find("lessons", QMenu).actions()) >= 8


@pytest.mark.parametrize("presenting", [False, True])
def test_it_fits_a_small_screen_whatever_the_columns_are_called(open_driver, presenting):
    app = open_driver(opening=Opening(AWKWARD))
    app.click("More")
    app.trigger("sweep")
    if presenting:
        app.press(Key.Key_F5)
    assert app.window.sidebar.isVisible() != presenting
    least = app.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
    sidebar = app.window.findChild(QScrollArea)
    assert presenting or sidebar.widget().width() <= sidebar.viewport().width()


def test_a_spin_box_has_room_for_its_number(app):
    app.trigger("export")
    dialog = app.window.findChild(ExportDialog)
    dialog.subjects.setCurrentRow(list(dialog.pages).index("History"))
    app.settle()
    for box in (app.find("step_number"), dialog.page.every):
        assert box.findChild(QLineEdit).width() >= box.width() - 16


@pytest.mark.parametrize("entered", [False, True])
def test_escape_follows_the_title_bars_own_full_screen_button(app, entered):
    if not entered:
        app.trigger("full_screen")
    state = Qt.WindowState.WindowFullScreen if entered else Qt.WindowState.WindowNoState
    app.window.setWindowState(state)
    assert app.find("full_screen", QAction).isChecked() == entered
    app.press(Key.Key_Escape)
    assert not app.window.isFullScreen()


def test_column_names_stay_text(open_driver):
    app = open_driver(opening=Opening(AWKWARD))
    assert [row[0] for row in app.cells("Parameters")][1:4] == NAMES[:3]
    for widget in app.window.findChildren(QWidget):
        assert "<img src" not in widget.toolTip()
        if isinstance(widget, QLabel) and "<" in widget.text():
            assert widget.textFormat() == Qt.TextFormat.PlainText


def test_every_control_has_a_name_and_is_reached_by_tab(app):
    app.click("More")
    reached = set()
    for _ in range(80):
        app.press(Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    for name in ("alpha", "rate_slider", "features", "method", "timeline", "runs", "play_button"):
        assert app.find(name) in reached
    for widget in reached:
        text = widget.text() if isinstance(widget, QAbstractButton) else ""
        assert widget.accessibleName() or text or isinstance(widget, QHeaderView), widget


def test_a_button_reached_by_tab_takes_space_until_escape(app):
    while QApplication.focusWidget() is not app.find("sweep_button"):
        app.press(Key.Key_Tab)
    app.press(Key.Key_Space)
    assert len(app.frame.runs) > 1 and not app.window.player.playing
    app.press(Key.Key_Escape)
    app.press(Key.Key_Space)
    assert app.window.player.playing


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_a_copyable_report_and_keeps_the_work(app, qtbot, capsys):
    before = app.workspace.experiment
    with reporting_errors(app.window):
        app.workspace.jobs.start("Failing", lambda _: 1 / 0, print)
        qtbot.waitUntil(lambda: app.window.findChild(ReadOnlyDialog, "error") is not None)
    app.click("Copy the report")
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text()
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert app.workspace.experiment is before


def test_about_credits_the_data_and_the_guide_opens(app):
    app.trigger("about")
    app.trigger("guide")
    about, guide = (page.text.toPlainText() for page in app.window.findChildren(ReadOnlyDialog))
    assert "Gorman" in about and "Compare rates" in guide


def test_closing_gives_the_interpreter_its_settings_back(open_driver):
    usual = sys.getswitchinterval()
    app = open_driver()
    assert sys.getswitchinterval() < usual
    app.window.close()
    assert sys.getswitchinterval() == pytest.approx(usual)


def start_typing(app, name, text):
    app.find(name).setFocus()
    QTest.keyClicks(app.find(name), text)


@pytest.mark.parametrize("command", ["step", "export"])
def test_a_value_that_was_only_typed_counts_for_the_next_command(app, command):
    start_typing(app, "alpha", "0.25")
    app.trigger(command)
    assert app.frame.selected.plan.alpha == 0.25


def test_escape_gives_up_what_was_typed(app):
    start_typing(app, "alpha", "0.25")
    app.press(Key.Key_Escape)
    assert app.frame.selected.run.alpha is None and app.find("alpha").text() == ""


def test_undo_works_from_a_field_that_has_nothing_of_its_own_to_undo(app):
    app.type("alpha", "0.25")
    app.find("steps").setFocus()
    app.press(Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert app.frame.selected.run.alpha is None


def test_escape_leaves_presentation_mode_and_then_a_filling_plot(app):
    app.trigger("fill_fit")
    app.press(Key.Key_F5)
    app.press(Key.Key_Escape)
    assert app.window.sidebar.isVisible() and app.workspace.view.filling == "fit"
    app.press(Key.Key_Escape)
    assert app.workspace.view.filling is None


def test_a_plots_header_stays_dark_when_it_gains_a_control(app):
    next(a for a in app.find("examples", QMenu).actions() if "House" in a.text()).trigger()
    app.trigger("appearance_dark")
    app.workspace.look(surface_plot="surface", curve_plot="parameters")
    app.settle()
    header = app.find("curve_place").header
    corner = header.mapTo(app.window, header.rect().topLeft())
    assert app.window.grab().toImage().pixelColor(corner) == app.window.theme.paper
