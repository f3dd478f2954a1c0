"""The longest stall on any action. Commands and controls are found in the window, not listed."""

import math
from dataclasses import fields
from functools import partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QMessageBox,
    QTabBar,
    QTreeWidget,
    QWidget,
)
from shiboken6 import isValid

from linreg_gui.optimize.settings import Run
from linreg_gui.workspace.opening import Opening
from tests.benchmarks.bench import MILLION
from tests.benchmarks.driver import STALL_SECONDS, Driver
from tests.benchmarks.report import duration, within
from tests.random_hand import items_of

_TABLES = {"small": (250, 1), "large": (MILLION, 10), "wide": (2000, 500)}
_RATES = (0.003, 0.01, 0.03, 0.1, 0.3, 3)
_MOST_SECONDS = 0.1
_REPORTED = 8
_CHOICES = 7
"""So many are tried from a list, which may name hundreds of columns."""
_PATIENCE_SECONDS = 1
"""Work in the background is watched for so long, and then abandoned."""
_TYPED = ("0.2", "3", "4096")
_NEVER = ("Quit", "Add to Applications…", "Close", "Cancel")


class Tour:
    """Makes every move once, then the moves that it has brought into view, and then goes back.

    Going back, by an undo or otherwise, counts as part of the move.
    """

    def __init__(self, driver):
        self._driver, self._window, self._workspace = driver, driver.window, driver.workspace
        self._seen = set()
        self.stalls = {}

    def time(self, name, action, patience=None):
        _, stall = self._driver.watch(action, at_most=patience or _PATIENCE_SECONDS)
        self.stalls[name] = max(stall, self.stalls.get(name, 0))
        for job in self._workspace.jobs.watched:
            job.cancel()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def explore(self, path=()):
        moves = [move for move in self._moves() if move[0] not in self._seen]
        self._seen.update(key for key, *_ in moves)
        for _, name, control, action in moves:
            if isValid(control) and control.isEnabled() and control.isVisible():
                self.visit((*path, name), control, action)

    def visit(self, path, control, action):
        name, workspace = " › ".join(path[-3:]), self._workspace
        version, view, dialogs = workspace.document.version, workspace.view, self._dialogs()
        put_back = _way_back(control)
        self.time(name, action)
        self._answer_questions(name)
        self.explore(path)
        if save := _export_after(control):
            self.time(f"{name} › Save…", save)
        if version.experiment.lesson is None and (lesson := workspace.experiment.lesson):
            for page in range(2, len(lesson.pages) + 1):
                self.time(f"{name}, page {page}", self._window.commands["next_page"].trigger)
        for opened in set(self._dialogs()) - set(dialogs):
            opened.close()
        if version in workspace.document.past:
            self.time(name, partial(workspace.go_to, version))
        elif put_back and isValid(control):
            self.time(name, put_back)
        if workspace.view != view:
            settings = {field.name: getattr(view, field.name) for field in fields(view)}
            self.time(name, partial(workspace.look, **settings))

    def _answer_questions(self, name):
        for box in (each for each in self._dialogs() if isinstance(each, QMessageBox)):
            discard = [each.click for each in box.buttons() if each.text() == "Discard"]
            self.time(name, discard[0] if discard else box.close)

    def _dialogs(self):
        return [each for each in self._window.findChildren(QWidget) if _is_dialog(each)]

    def _moves(self):
        """Each one's key, name, control and action. A dialog's come before the window's."""
        controls = filter(QWidget.isVisible, self._window.findChildren(QWidget))
        for control in sorted(controls, key=lambda each: each.window() is self._window):
            title = control.accessibleName() or control.objectName()
            for index, (label, action) in enumerate(_uses(control)):
                if label not in _NEVER:
                    name = ": ".join(dict.fromkeys(filter(None, (title, label))))
                    key = type(control.window()), title or label, index
                    yield key, name, control, action
        for action in items_of(self._window.menuBar()):
            if (label := _caption(action)) not in _NEVER:
                yield label, label, action, action.trigger


def _is_dialog(widget):
    return isinstance(widget, QDialog | QMenu) and widget.isVisible()


def _caption(control):
    return control.text().replace("&", "").partition("\t")[0].partition("  ")[0].strip()


def _uses(control):
    match control:
        case QAbstractButton() if not (hasattr(control, "menu") and control.menu()):
            yield _caption(control), control.click
        case QComboBox():
            yield "its list", partial(_drop_down, control)
            for index in range(min(control.count(), _CHOICES)):
                yield control.itemText(index), partial(_choose, control, index)
        case QLineEdit():
            yield from ((text, partial(_type, control, text)) for text in _TYPED)
        case QTabBar():
            for index in filter(control.isTabVisible, range(control.count())):
                yield control.tabText(index), partial(control.setCurrentIndex, index)
        case QListWidget():
            for index in range(min(control.count(), _CHOICES)):
                yield control.item(index).text(), partial(control.setCurrentRow, index)
        case QTreeWidget():
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at := QPoint(30, 8), at)
            yield "its menu", partial(QApplication.sendEvent, control.viewport(), event)
        case QMenu():
            for action in list(items_of(control))[: 2 * _CHOICES]:
                yield _caption(action), action.trigger


def _way_back(control):
    """What returns a switch or a list to its present state."""
    if isinstance(control, QComboBox):
        return partial(_choose, control, control.currentIndex())
    if isinstance(control, QAction | QAbstractButton) and control.isCheckable():
        was, use = control.isChecked(), getattr(control, "trigger", None) or control.click
        return lambda: control.isChecked() == was or use()
    return None


def _export_after(control):
    """An export is saved in every form that can be chosen."""
    if isValid(control) and isinstance(control, QComboBox | QListWidget | QLineEdit):
        return (save := getattr(control.window(), "save_button", None)) and save.click
    return None


def _type(box, text):
    box.setText(text)
    box.setModified(True)
    box.textEdited.emit(text)
    box.editingFinished.emit()


def _drop_down(box):
    box.showPopup()
    box.hidePopup()


def _choose(box, index):
    box.setCurrentIndex(index)
    box.activated.emit(index)


def stalls_on(table):
    """Open a file, give it six runs, and tour the window. Return each action's longest stall."""

    def file_to_save(_parent, _title, suggested, _kinds):
        return str(table.with_name(f"saved{Path(suggested).suffix}")), ""

    with (
        Driver(refusals_fail=False) as driver,
        patch.object(QFileDialog, "getOpenFileName", lambda *_: (str(table), "")),
        patch.object(QFileDialog, "getSaveFileName", file_to_save),
    ):
        tour, workspace, runs = Tour(driver), driver.workspace, [Run(alpha=a) for a in _RATES]
        tour.time("Opening it", partial(driver.window.files.open, Opening(table)), math.inf)
        tour.time("Six rates", partial(workspace.edit, lambda e: e.with_runs(runs)))
        tour.time("Seeking", partial(driver.window.player.seek, 20))
        tour.explore()
    return tour.stalls


def _actions(rows, features, bench):
    stalls = stalls_on(bench.csv(rows, features))
    slow = sum(stall > STALL_SECONDS for stall in stalls.values())
    also = f"{slow} of {len(stalls):,} actions stall for over {duration(STALL_SECONDS)}"
    for name in sorted(stalls, key=stalls.get, reverse=True)[:_REPORTED]:
        yield within(f"Stall, {rows:,} × {features}: {name}", stalls[name], _MOST_SECONDS, also)
        also = ""


ROWS = {f"actions-{size}": partial(_actions, *shape) for size, shape in _TABLES.items()}
