"""Work the real window as a person would, with keys and clicks."""

import json

from PySide6.QtCore import QLibraryInfo, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QMessageBox,
    QTableWidget,
    QWidget,
)

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace
        if not self.question:
            self.activate()
        self.settle()

    @property
    def frame(self):
        return self.workspace.frame

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def settle(self):
        def settled():
            typesetting = self.window.findChildren(QTimer, "typesetting")
            return self.workspace.idle and not any(timer.isActive() for timer in typesetting)

        self.qtbot.waitUntil(settled, timeout=60_000)

    def find(self, name, kind=QWidget):
        found = self.window.findChild(kind, name)
        assert found is not None, name
        return found

    def text(self, name):
        return self.find(name, QLabel).text()

    def trigger(self, name):
        self.find(name, QAction).trigger()
        self.settle()

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier, times=1):
        for _ in range(times):
            QTest.keyClick(self.window.windowHandle(), key, modifiers)
        self.settle()

    def click(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        (button,) = (b for b in buttons if b.isVisible() and text in (b.text(), b.objectName()))
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def type(self, name, text):
        editor = self.find(name)
        editor.setFocus()
        editor.selectAll()
        QTest.keyClick(editor, Qt.Key.Key_Delete)
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, text, within=None):
        box = (within or self.window).findChild(QWidget, name)
        box.setCurrentIndex(index := box.findText(text))
        assert index >= 0, text
        box.activated.emit(index)
        self.settle()

    def drag(self, widget, *points):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            self.settle()
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        # Qt 6.12 deprecates the only kind of point that 6.11 accepts here.
        point = QPointF if QLibraryInfo.version().minorVersion() >= 12 else QPoint
        QApplication.sendEvent(self.window, QDragEnterEvent(point(600, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), *how))
        self.settle()

    def tab(self, title):
        tabs = self.window.readouts
        index = [tabs.tabText(i) for i in range(tabs.count())].index(title)
        QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())
        self.settle()

    def cells(self, title):
        """The text of the table under a tab, by row."""
        self.tab(title)
        grid = self.window.readouts.currentWidget().findChild(QTableWidget)
        columns = range(grid.columnCount())
        return [[grid.item(r, c).text().strip() for c in columns] for r in range(grid.rowCount())]

    def report(self):
        self.trigger("copy_parameters")
        return json.loads(QGuiApplication.clipboard().text())

    @property
    def question(self):
        return next((b for b in self.window.findChildren(QMessageBox) if b.isVisible()), None)

    def answer(self, text):
        self.click(text, self.question)
        if self.window.isVisible() and not self.question:
            self.activate()
