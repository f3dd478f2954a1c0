"""The backdrop of a contour plot: level sets, shaded towards the minimum, with a few costs."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.levels import Ring, label_places, rings_in
from linreg_gui.charts.polyline import Window
from linreg_gui.model.problem import Slice
from linreg_gui.ui.plots.layer import blend, draw_apart, fine_pen, polygon
from linreg_gui.ui.theme import Theme


def shade(theme: Theme, depth: float) -> QColor:
    """The surface's colour, from 0 on the rim to 1 at the bottom."""
    tint = blend(theme.muted, theme.accent, 0.45)
    return blend(theme.paper, tint, 0.015 + (0.24 if theme.dark else 0.2) * depth**1.5)


def paint_rings(
    painter: QPainter, theme: Theme, window: Window, cut: Slice, avoided: Floats | None
) -> None:
    """Costs are written clear of the `avoided` pixels, or not at all if that is None."""
    rings = rings_in(cut, window)
    shades = {ring: shade(theme, (k + 1) / len(rings)) for k, ring in enumerate(rings)}
    painter.fillRect(QRectF(0, 0, window.width, window.height), shade(theme, 0))
    # The lines hide the bands' edges, and smoothing those would take most of the time.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for ring in rings:
        painter.setBrush(shades[ring])
        painter.drawConvexPolygon(polygon(ring.outline))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for ring in rings:
        painter.setPen(fine_pen(blend(shades[ring], theme.muted, 0.36), theme.zoom))
        draw_apart(painter, ring.segments(window))
    if avoided is not None:
        _write_costs(painter, theme, window, rings, shades, avoided)


def _write_costs(
    painter: QPainter,
    theme: Theme,
    window: Window,
    rings: Sequence[Ring],
    shades: dict[Ring, QColor],
    avoided: Floats,
) -> None:
    metrics = QFontMetricsF(font := theme.font(10))
    height = metrics.capHeight() + 4
    sizes = {ring: (metrics.horizontalAdvance(ring.label) + 6, height) for ring in rings}
    painter.setFont(font)
    painter.setPen(theme.muted)
    for ring, pixel, angle in label_places(rings, window, avoided, list(sizes.values())):
        width = sizes[ring][0]
        box = QRectF(-width / 2, -height / 2, width, height)
        painter.save()
        painter.translate(*np.asarray(pixel).tolist())
        painter.rotate(angle)
        painter.fillRect(box, shades[ring])
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, ring.label)
        painter.restore()
