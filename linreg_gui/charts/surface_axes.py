"""The three labelled edges of the box in which the 3D surface stands."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import axis_name, name_height
from linreg_gui.charts.colours import MUTED, PAPER, Pen
from linreg_gui.charts.labels import LabelPlacer
from linreg_gui.charts.marks import Lines, Mark, Text
from linreg_gui.charts.style import Style
from linreg_gui.charts.surface_mesh import Camera
from linreg_gui.charts.viewport import Box, Span, Viewport

_PEN = Pen(PAPER.mixed(MUTED, 0.6))


class SurfaceAxes:
    def __init__(
        self, style: Style, viewport: Viewport, camera: Camera, pixels: Callable[[Floats], Floats]
    ) -> None:
        """`pixels` maps places in the box to the viewport."""
        self._style, self._viewport, self._camera, self._pixels = style, viewport, camera, pixels
        self._numbers = LabelPlacer(style, viewport)

    def marks(self, spans: Sequence[Span], names: Sequence[str]) -> Iterator[Mark]:
        """The floor's two nearer edges carry the parameters, and its leftmost corner the cost."""
        upright = self._pixels(self._camera.upright)
        yield from self._edge(upright, np.array([-1.0, 0]), spans[2], names[2])
        middle, eye = self._pixels(np.zeros(3)), self._camera.axes[2]
        for axis in (0, 1):
            corners = np.zeros((2, 3))
            corners[:, axis], corners[:, 1 - axis] = (-1, 1), math.copysign(1, eye[1 - axis])
            first, last = ends = self._pixels(corners)
            outward = (last - first)[::-1] * (1, -1) / max(np.hypot(*(last - first)), 1e-9)
            side = outward @ (first - middle + (0, 1e-6))
            yield from self._edge(ends, outward * np.sign(side), spans[axis], names[axis])
        yield from self._numbers.labels

    def _edge(self, ends: Floats, outward: Floats, span: Span, name: str) -> Iterator[Mark]:
        style, numbers, stride = self._style, self._numbers, ends[1] - ends[0]
        length = float(np.hypot(*stride))
        if length < 3 * style.line_height():
            return
        chosen = self._ticks(span, length, np.abs(stride) / length)
        strokes, depth = [ends], 0.0
        for position, label in zip(chosen.positions, chosen.labels, strict=True):
            at = ends[0] + stride * ((position - span[0]) / (span[1] - span[0]))
            strokes.append(np.array([at, at + 3 * style.zoom * outward]))
            box = numbers.box(label, *at.tolist())
            extent = float(np.abs(outward) @ (box.width, box.height))
            box = box.moved(*(outward * (extent / 2 + 3 * style.zoom)).tolist())
            depth = max(depth, extent)
            if numbers.is_free(box):
                numbers.add(label, box, MUTED)
        yield Lines(np.array(strokes), _PEN)
        centre = ends.mean(axis=0) + outward * (depth + name_height(style) / 2 + style.zoom)
        yield self._name(centre, stride, name, f"  ({chosen.note})" if chosen.note else "")

    def _name(self, centre: Floats, stride: Floats, name: str, note: str) -> Text:
        """Along an edge; on screen, just a parameter's symbol where the rest would not fit."""
        style, length = self._style, float(np.hypot(*stride))
        line, heading = style.line_height(), np.abs(stride) / length
        room = np.array([self._viewport.width, self._viewport.height])
        for title in (name + note, name.partition(":")[0] + note):
            width = min(1.1 * style.width(title), max(1.2 * length, 4 * line))
            reach = (heading * width + heading[::-1] * line) / 2
            placed = np.minimum(np.maximum(centre, reach), room - reach)
            if not style.interactive or math.dist(placed, centre) < 0.6 * line:
                break
        x, y = placed.tolist()
        angle = (math.degrees(math.atan2(stride[1], stride[0])) + 90.001) % 180 - 90
        box = Box.around(x, y, width + line, name_height(style))
        return replace(axis_name(style, box, title), angle=angle)

    def _ticks(self, span: Span, length: float, heading: Floats) -> ticks.Ticks:
        line = self._style.line_height()
        for choice in ticks.linear(*span):
            widest = max(map(self._style.width, choice.labels), default=0)
            each = float(heading @ (widest, line)) + 0.6 * line
            if len(choice.labels) <= min(6, max(2, length / each)):
                return choice
        return ticks.Ticks()
