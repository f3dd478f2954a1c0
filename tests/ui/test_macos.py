"""The window as it is built on macOS, under a stand-in for Cocoa's menu bar."""

import re
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTableView

from linreg_gui.ui import main_window

CELLS = "a\tb\n1\t2\n2\t5\n3\t5\n"
ARROWS = ("Left", "Right")


@pytest.fixture
def mac(open_driver, monkeypatch):
    monkeypatch.setattr(main_window, "sys", SimpleNamespace(**vars(sys) | {"platform": "darwin"}))
    QGuiApplication.clipboard().setText(CELLS)
    return open_driver()


def items(app):
    return [item for top in app.window.menuBar().actions() for item in top.menu().actions()]


def press(app, text):
    """An item with these keys fires, whatever is in front, unless the focus claims them."""
    keys = QKeySequence(text)
    key, modifiers = keys[0].key(), keys[0].keyboardModifiers()
    if text in ARROWS:
        modifiers |= Qt.KeyboardModifier.KeypadModifier
    item = next((i for i in items(app) if i.isEnabled() and i.shortcut() == keys), None)
    offer = QKeyEvent(QEvent.Type.ShortcutOverride, key, modifiers)
    offer.ignore()
    QApplication.sendEvent(QGuiApplication.focusObject(), offer)
    if item and not offer.isAccepted():
        item.trigger()
    else:
        QTest.keyClick(QGuiApplication.focusWindow(), key, modifiers)
    app.settle()


def in_front(app, command):
    app.trigger(command)
    app.qtbot.waitUntil(lambda: QApplication.activeWindow() not in (None, app.window))
    return QApplication.activeWindow()


@pytest.fixture
def table(mac):
    view = in_front(mac, "table").findChild(QTableView)
    view.setFocus()
    view.setCurrentIndex(view.model().index(0, 1))
    return view


def test_the_arrows_step_the_run_in_the_window(mac):
    for key in ("Right", "Right", "Left"):
        press(mac, key)
    assert mac.frame.step == 1


def test_the_arrows_move_about_the_table_and_leave_the_run_alone(mac, table):
    press(mac, "Right")
    assert table.currentIndex().column() == 2
    press(mac, "Home")
    assert table.currentIndex().column() == 0
    press(mac, "End")
    assert mac.frame.step == 0


def test_a_dialog_that_shares_the_playback_keys_still_steps(mac):
    in_front(mac, "mathematics")
    press(mac, "Right")
    assert mac.frame.step == 1


def test_pasting_opens_a_table_in_the_window(mac):
    press(mac, "Ctrl+V")
    assert mac.frame.problem.dataset.target.name == "b"


def test_pasting_in_a_dialog_never_replaces_the_data(mac, table):
    before = mac.workspace.experiment.table
    press(mac, "Ctrl+V")
    assert mac.workspace.experiment.table is before


def test_all_the_cells_can_be_selected_and_copied(mac, table):
    press(mac, "Ctrl+A")
    press(mac, "Ctrl+C")
    rows = QGuiApplication.clipboard().text().splitlines()
    assert len(rows) >= 40 and "\t" in rows[-1]


def test_the_edit_menu_acts_on_the_text_that_has_the_focus(mac):
    before, edit = mac.workspace.experiment.table, {item.text(): item for item in items(mac)}
    box = in_front(mac, "check").findChild(QPlainTextEdit)
    box.setFocus()
    for text in ("Paste", "Paste", "Select All", "Cut"):
        edit[text].trigger()
    assert (box.toPlainText(), QGuiApplication.clipboard().text()) == ("", CELLS * 2)
    box.window().close()
    mac.activate()
    (field := mac.find("alpha")).setFocus()
    QGuiApplication.clipboard().setText("0.25")
    for text in ("Select All", "Paste"):
        edit[text].trigger()
    assert field.text() == "0.25" and mac.workspace.experiment.table is before


def test_only_about_and_quit_move_to_the_application_menu(mac):
    guessed = re.compile(r"^(about|config|preference|options|setting|setup|quit|exit)|about$", re.I)
    moved = {i.objectName(): i.menuRole() for i in items(mac) if guessed.search(i.iconText())}
    assert moved == {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}


def test_no_shortcut_is_the_systems_or_is_used_twice(mac):
    systems = "F11; Ctrl+H; Ctrl+Alt+H; Ctrl+M; Ctrl+W; Ctrl+,; Ctrl+Space; Ctrl+Tab; Ctrl+`; "
    systems += "Ctrl+Shift+3; Ctrl+Shift+4; Ctrl+Shift+5; Ctrl+Shift+Q; Ctrl+Alt+D; Ctrl+F5"
    ours = [keys.toString() for item in items(mac) for keys in item.shortcuts()]
    assert len(set(ours)) == len(ours) and not set(ours) & set(systems.split("; "))
    press(mac, "Ctrl+Meta+F")
    assert mac.window.isFullScreen()
