"""Make charts with no window, work them as the mouse would, and read their marks."""

from dataclasses import replace

import numpy as np

from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.marks import Layer, Lines, PathSoFar, Points, Text
from linreg_gui.charts.style import Style, TextSize
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

X = np.array([1.0, 2, 3, 4, 5, 6, 7, 8])
Y = np.array([4.0, 9, 7, 12, 10, 17, 14, 19])
Z = np.array([2.0, -1, 4, 0, 3, 1, -2, 5])
EXACT = np.polyfit(X, Y, 1)[::-1]
STYLE = Style(lambda text, font: TextSize(0.6 * font.size * len(text), 1.2 * font.size, 8))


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


def descend(steps, alpha=0.01, x=X, y=Y):
    """θ at each step of the textbook's loop on raw x."""
    design, thetas = np.column_stack([np.ones(len(x)), x]), [np.zeros(2)]
    for _ in range(steps):
        thetas.append(thetas[-1] - alpha * design.T @ (design @ thetas[-1] - y) / len(y))
    return np.array(thetas)


def half_mse(theta, x=X, y=Y):
    return np.mean((theta[0] + theta[1] * x - y) ** 2) / 2


def flattened(marks):
    """The plain marks within layers and paths."""
    for mark in marks:
        if isinstance(mark, Layer):
            yield from flattened(mark.marks)
        elif isinstance(mark, PathSoFar):
            yield from mark.path.between(-1, mark.step)
        else:
            yield mark


class Charted:
    """A plot of a scene. It is also the plot's editor, and draws again after each change."""

    frame_is_fresh = True

    def __init__(self, name, scene, size=(600, 400), style=STYLE):
        self.experiment, self.view, self.size = scene.experiment, scene.view, size
        self.layout, self._engine = PlotLayout(style), Engine()
        self.layout.choose(name, scene.view.side_by_side, names_runs=False)
        self.refresh()

    def refresh(self, dragging=False):
        request = Request(self.experiment, self.view, dragging=dragging)
        self.frame = self._engine.complete(request)
        self.layout.update(self.frame)
        if studies := tuple(dict.fromkeys(self.layout.studies(self.frame))):
            self.frame = self._engine.complete(replace(request, studies=studies))
            self.layout.update(self.frame)
        self.drawing = self.layout.draw(*self.size)
        self.plot, self.chart = self.layout.plots[0], self.drawing.charts[0]
        self.viewport = self.chart.viewport

    def look(self, **changes):
        self.view = replace(self.view, **changes)
        self.refresh()

    def edit(self, change, dragging=False):
        self.experiment = change(self.experiment)
        self.refresh(dragging)

    def zoom(self, across, up):
        self.layout.zoom(self.plot, (across, up))
        self.refresh()

    @property
    def ranges(self):
        return np.array([self.viewport.across, self.viewport.up])

    @property
    def key(self):
        return [entry.text for entry in self.drawing.key]

    def pixel(self, x, y):
        return self.viewport.pixels(np.array([x, y], dtype=float))

    def layer(self, name):
        (found,) = (layer for layer in self.chart.layers if layer.name == name)
        return found

    def marks(self, layer, kind):
        return [mark for mark in flattened(self.layer(layer).marks) if isinstance(mark, kind)]

    def texts(self, layer):
        return [mark.text for mark in self.marks(layer, Text)]

    def segments(self, layer, colour=None):
        """(count, 2 ends, 2), in the axes' coordinates."""
        lines = [m.segments for m in self.marks(layer, Lines) if colour in (None, m.pen.colour)]
        return self.viewport.points(np.concatenate([np.zeros((0, 2, 2)), *lines]))

    def points(self, layer, colour=None):
        """(count, 2), in the axes' coordinates."""
        dots = [m.centres for m in self.marks(layer, Points) if colour in (None, m.fill)]
        return self.viewport.points(np.concatenate([np.zeros((0, 2)), *dots]))

    def passes_through(self, layer, x, y, colour=None):
        """Whether one of the layer's lines comes within two pixels of a point."""
        starts, ends = self.viewport.pixels(self.segments(layer, colour)).transpose(1, 0, 2)
        strides, offsets = ends - starts, self.pixel(x, y) - starts
        shares = (offsets * strides).sum(axis=1) / ((strides**2).sum(axis=1) + 1e-12)
        return bool((np.hypot(*(offsets - shares.clip(0, 1)[:, None] * strides).T) < 2).any())

    def click(self, x, y):
        self.plot.click(self.pixel(x, y), self)

    def drag(self, *points):
        """The button is still down afterwards; `refresh` lets it go."""
        first, *rest = (self.pixel(*point) for point in points)
        move = self.plot.drag(first, self)
        for pixel in rest:
            move(pixel)
