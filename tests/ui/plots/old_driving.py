"""Put a plot on screen, work it with the mouse, and read its pixels."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.plots.place import Place
from linreg_gui.ui.theme import Theme

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
X = np.array([1.0, 2, 3, 4, 5, 6, 7, 8])
Y = np.array([4.0, 9, 7, 12, 10, 17, 14, 19])


def table(**columns):
    return Table("test", tuple(Column(k, np.asarray(v, float)) for k, v in columns.items()))


def scene(rows=None, runs=({"alpha": 0.01},), model=None, **view):
    model = Model(**({"scale": "none"} if model is None else model))
    settings = [dict(run) for run in runs]
    styles = tuple(RunStyle(i, run.pop("hidden", False)) for i, run in enumerate(settings))
    experiment = Experiment(
        rows or table(x=X, y=Y), model, tuple(Run(**s) for s in settings), styles
    )
    return Scene(experiment, View(**view))


def settle(qtbot, workspace):
    qtbot.waitUntil(lambda: workspace.idle, timeout=30_000)


class Plot:
    """The fit's place or the curve's, alone, following a workspace."""

    def __init__(self, qtbot, workspace, name):
        self.qtbot, self.workspace = qtbot, workspace
        self.place = Place(name, name, "curve_plot" if name == "curve" else None, workspace)
        qtbot.addWidget(self.place)
        self.place.set_theme(Theme())
        self.place.resize(600, 400)
        self.canvas = self.place.canvas
        self.place.show()
        workspace.framed.connect(self.draw)
        self.draw(workspace.frame)
        self.settle()

    @property
    def pane(self):
        return self.canvas.panes[0]

    @property
    def range(self):
        return np.array(self.pane.vb.viewRange())

    def draw(self, frame):
        self.place.draw(frame, names_runs=False)
        self.workspace.want(self.place.studies(frame))

    def settle(self):
        settle(self.qtbot, self.workspace)

    def look(self, **changes):
        self.workspace.look(**changes)
        self.settle()

    def pixel(self, x, y):
        return self.canvas.mapFromScene(self.pane.vb.mapViewToScene(QPointF(x, y)))

    def click(self, x, y, button=LEFT):
        self.qtbot.mouseClick(self.canvas.viewport(), button, pos=self.pixel(x, y))
        self.settle()

    def drag(self, *points, release=True):
        viewport, (first, *rest) = self.canvas.viewport(), [self.pixel(*p) for p in points]
        self.qtbot.mouseMove(viewport, first)
        self.qtbot.mousePress(viewport, LEFT, pos=first)
        for point in rest:
            self.qtbot.wait(12)  # pyqtgraph passes on at most a hundred moves a second.
            self.qtbot.mouseMove(viewport, point)
            self.settle()
        if release:
            self.qtbot.mouseRelease(viewport, LEFT, pos=rest[-1])
            self.settle()

    def near(self, x, y, reach=2):
        """The red, green and blue of the pixels around a point."""
        image = (
            self.canvas.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        )
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        at = self.pixel(x, y)
        around = pixels[at.y() - reach : at.y() + reach + 1, at.x() - reach : at.x() + reach + 1]
        return around[..., :3].reshape(-1, 3).astype(int)

    def shows(self, colour, x, y):
        return bool((np.abs(self.near(x, y) - colour.getRgb()[:3]).max(axis=1) < 50).any())

    def inked(self, x, y, reach=2):
        return bool((self.near(x, y, reach) < 225).any())


def descend(steps, alpha=0.01, x=X, y=Y):
    """θ at each step of the textbook's loop on raw x."""
    design, thetas = np.column_stack([np.ones(len(x)), x]), [np.zeros(2)]
    for _ in range(steps):
        thetas.append(thetas[-1] - alpha * design.T @ (design @ thetas[-1] - y) / len(y))
    return np.array(thetas)


def half_mse(theta, x=X, y=Y):
    return np.mean((theta[0] + theta[1] * x - y) ** 2) / 2
