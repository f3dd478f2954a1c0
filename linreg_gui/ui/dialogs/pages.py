"""Windows that are only there to be read: the guide, the credits, and an error report."""

import html
import platform
import traceback
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from linreg_gui.files.examples import examples
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.style import RESOURCES

_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy")


class ReadOnlyDialog(QDialog):
    def __init__(self, window: QWidget, title: str, markup: str, copyable: str = "") -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QTextBrowser()
        self.text.setObjectName("page")
        self.text.setAccessibleName(title)
        self.text.document().setDocumentMargin(14)
        self.text.setHtml(markup)
        buttons = row(None, button("Close", self.close))
        if copyable:
            copy = button("Copy the report", lambda: QGuiApplication.clipboard().setText(copyable))
            buttons.insertWidget(1, copy)
        self.setLayout(column(self.text, buttons, margins=(10, 10)))
        self.resize(600, 520)


def show_guide(window: QWidget) -> None:
    ReadOnlyDialog(
        window, "Quick Guide", (RESOURCES / "guide.html").read_text(encoding="utf-8")
    ).show()


def show_about(window: QWidget) -> None:
    credits = "".join(
        f"<p><b>{html.escape(each.title)}</b><br>{html.escape(each.credit)}</p>"
        for each in examples()
    )
    markup = (
        f"<h2>linreg-gui {version('linreg-gui')}</h2>"
        "<p>Watch gradient descent fit a linear regression, on your own data.</p>"
        f"<p>{_environment()}</p><h3>The example data</h3>{credits}"
    )
    ReadOnlyDialog(window, "About linreg-gui", markup).show()


def show_error(window: QWidget, error: BaseException) -> None:
    """One report at a time, since a fault in drawing would repeat at every frame."""
    if any(
        page.objectName() == "error" and page.isVisible()
        for page in window.findChildren(ReadOnlyDialog)
    ):
        return
    trace = "".join(traceback.format_exception(error))
    report = f"linreg-gui {version('linreg-gui')}. {_environment()}\n\n{trace}"
    markup = (
        "<h3>Something went wrong in linreg-gui</h3>"
        "<p>Your work is still open, and File ▸ Save Experiment will keep it. "
        "This report will help to find the fault.</p>"
        f'<pre style="white-space: pre-wrap">{html.escape(report)}</pre>'
    )
    page = ReadOnlyDialog(window, "Unexpected Error", markup, report)
    page.setObjectName("error")
    page.show()


def _environment() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return f"Python {platform.python_version()} on {platform.system()}, with {libraries}."
