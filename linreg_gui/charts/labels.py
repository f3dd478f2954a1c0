"""Words written on a plot itself, beside what they name."""

from itertools import starmap

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import INK, PAPER, Colour
from linreg_gui.charts.marks import Text
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Viewport
from linreg_gui.experiment.frame import Frame

_SIDES = np.array(
    [(0, -1), (0, 1), (1, 0), (-1, 0), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)]
)
_BACKING = PAPER.faded(0.7)


class LabelPlacer:
    """Collects `labels` that stay in the viewport, and keep off each other and some pixels."""

    def __init__(self, style: Style, viewport: Viewport, avoided: Floats | None = None) -> None:
        self._style, self._room = style, viewport.box
        self._avoided = np.zeros((0, 2)) if avoided is None else avoided
        self.taken: list[Box] = []
        self.labels: list[Text] = []

    def box(self, text: str, x: float, y: float) -> Box:
        return Box.around(x, y, self._style.width(text) + 4, self._style.line_height())

    def is_free(self, box: Box) -> bool:
        return self._room.contains(box) and not any(map(box.overlaps, self.taken))

    def add(self, text: str, box: Box, colour: Colour, backing: Colour | None = None) -> None:
        self.labels.append(Text(text, box, colour, backing=backing))
        self.taken.append(box)

    def reserve(self, pixels: Floats, radius: float) -> None:
        self.taken += [Box.around(x, y, 2 * radius, 2 * radius) for x, y in pixels.tolist()]

    def add_beside(
        self,
        text: str,
        pixel: Floats,
        gap: float,
        colour: Colour,
        backing: Colour = _BACKING,
        reach: int = 1,
    ) -> None:
        """On the emptiest side of a pixel, up to `reach` gaps away, if there is room at all."""
        centred = self.box(text, *pixel.tolist())
        half = np.array([centred.width, centred.height]) / 2
        moves = (_SIDES * (half + gap * np.arange(1, reach + 1)[:, None, None])).reshape(-1, 2)
        across, up = (
            np.abs(np.subtract.outer(pixel[k] + moves[:, k], self._avoided[:, k])) < half[k] + 4
            for k in (0, 1)
        )
        emptiest_first = moves[(across & up).sum(axis=1).argsort(kind="stable")].tolist()
        if box := next(filter(self.is_free, starmap(centred.moved, emptiest_first)), None):
            self.add(text, box, colour, backing)


def tag(style: Style, viewport: Viewport, text: str, x: float, y: float) -> Text:
    """A few words on paper, centred on a pixel as nearly as the plot's edges allow."""
    width, height = style.width(text) + 8, style.line_height() + 1
    left = max(0, min(x - width / 2, viewport.width - width))
    top = max(0, min(y - height / 2, viewport.height - height))
    return Text(text, Box(left, top, width, height), INK, backing=PAPER)


def symbol_of(frame: Frame, index: int) -> str:
    return frame.problem.symbols(frame.experiment.notation)[index]


def parameter_name(frame: Frame, index: int) -> str:
    """An element of θ, for an axis."""
    model, basis = frame.problem.model, frame.problem.dataset.basis
    scaled = "" if model.scale == "none" else "scaled "
    weights = [scaled + name for name in basis.names]
    bias = "intercept after scaling" if scaled or basis.recurrences else "intercept"
    return f"{symbol_of(frame, index)}: {([bias] * model.intercept + weights)[index]}"
