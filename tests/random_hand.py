"""Work whichever controls are on show, at random, so that a new one needs no line here."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
TEXTS = ("", "0", "1", "2", "3", "0.1", "0.5", "40", "-1", "1e-9", "1, 2", "x", "log(x)", "a*b")
TEXTS += ("a<b & c", r"$\alpha$ and $5")


def items_of(menu):
    """What can be chosen from a menu or a menu bar, and from its submenus."""
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            yield from items_of(submenu) if (submenu := QMenu.menuInAction(action)) else [action]


class RandomHand:
    def __init__(self, random):
        self._random = random
        self._uses = {
            QAbstractButton: self._press,
            QComboBox: self._choose,
            QLineEdit: self._type,
            QPlainTextEdit: self._type,
            QAbstractSlider: self._drag,
            QTabBar: self._click,
            QAbstractItemView: self._use_list,
            QGraphicsView: self._use_plot,
        }

    def use_any(self, window, kinds=None):
        """One control of a window or a dialog."""
        controls = [
            each
            for each in window.findChildren(QWidget)
            if isinstance(each, kinds or tuple(self._uses)) and not isinstance(each, QScrollBar)
            if each.isVisible() and each.isEnabled() and each.window() is window
        ]
        if controls:
            control = self._random.choice(controls)
            next(use for kind, use in self._uses.items() if isinstance(control, kind))(control)
        if popup := QApplication.activePopupWidget():
            popup.close()
            self.choose_from(popup)
        # Qt closes a cell's editor by a posted event, which a person could never get ahead of.
        QApplication.processEvents()

    def choose_from(self, menu):
        if items := list(items_of(menu)):
            self._random.choice(items).trigger()

    def _press(self, button):
        # A click would wait for the button's menu to close.
        if hasattr(button, "menu") and button.menu():
            self.choose_from(button.menu())
        else:
            button.click()

    def _choose(self, box):
        if getattr(box, "options", None):
            box.showPopup()
        elif box.count():
            box.setCurrentIndex(index := self._random.randrange(box.count()))
            box.activated.emit(index)

    def _type(self, box):
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, self._random.choice(TEXTS))
        if isinstance(box, QLineEdit):
            QTest.keyClick(box, Qt.Key.Key_Return)

    def _point(self, widget):
        return QPoint(*(self._random.randint(0, side) for side in widget.size().toTuple()))

    def _click(self, widget, button=LEFT):
        QTest.mouseClick(widget, button, pos=self._point(widget))

    def _drag(self, widget):
        QTest.mousePress(widget, LEFT, pos=self._point(widget))
        for _ in range(2):
            QTest.mouseMove(widget, point := self._point(widget))
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, pos=point)

    def _use_list(self, view):
        port, chance = view.viewport(), self._random.random()
        QTest.mouseClick(port, LEFT, pos=(point := self._point(port)))
        if chance < 0.3:
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
            QApplication.sendEvent(port, event)
        elif chance < 0.6 and not isinstance(view, QHeaderView):
            QTest.mouseDClick(port, LEFT, pos=point)
            for editor in filter(QWidget.isVisible, port.findChildren(QLineEdit)):
                self._type(editor)

    def _use_plot(self, view):
        port = view.viewport()
        point = self._point(port)
        QTest.mouseMove(port, point)
        match self._random.choice(["click", "right click", "double click", "drag", "wheel"]):
            case "click":
                self._click(port)
            case "right click":
                self._click(port, RIGHT)
            case "double click":
                QTest.mouseDClick(port, LEFT, pos=point)
                QTest.mouseRelease(port, LEFT, pos=point)
            case "drag":
                self._drag(port)
            case "wheel":
                turn = QPoint(0, self._random.choice([-1200, -120, 120, 1200]))
                places = QPointF(point), QPointF(port.mapToGlobal(point)), QPoint(), turn
                rest = Qt.MouseButton.NoButton, NO_MODIFIER, Qt.ScrollPhase.NoScrollPhase, False
                QApplication.sendEvent(port, QWheelEvent(*places, *rest))
