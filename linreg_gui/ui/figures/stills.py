"""One step as a picture: an image, or a PNG, SVG or PDF file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.figures import view_for, with_studies, with_view
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import View
from linreg_gui.files.atomic import write_atomically
from linreg_gui.ui.figures.painting import SlidePainter
from linreg_gui.ui.theme import Theme

_PIXELS = QSize(1920, 1080)
_DOTS_PER_INCH = 144
"""Which makes the picture 13⅓ by 7½ inches, the usual wide slide."""
_LIGHT = Theme()
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_image(frame: Frame, view: View, key: str, theme: Theme = _LIGHT) -> QImage:
    return _image(_painter(frame, view, key, theme))


def save_figure(
    frame: Frame,
    view: View,
    key: str,
    path: Path,
    protect: Iterable[Path] = (),
    theme: Theme = _LIGHT,
) -> None:
    if (encode := _ENCODERS.get(path.suffix.lower())) is None:
        raise InputError(f"A figure needs a name that ends in {' or '.join(_ENCODERS)}.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    content = encode(_painter(frame, view, key, theme), buffer)
    with write_atomically(path, protect) as stream:
        stream.write(content)


def _painter(frame: Frame, view: View, key: str, theme: Theme) -> SlidePainter:
    frame = with_view(frame, view_for(view, key))
    painter = SlidePainter(frame, key, theme.dark)
    while missing := painter.slide.missing_studies():
        painter.slide.update(frame := with_studies(frame, missing))
    return painter


def _image(painter: SlidePainter) -> QImage:
    painter.paint(image := painter.blank_image(_PIXELS.width()))
    image.setDotsPerMeterX(dots := round(_DOTS_PER_INCH / 0.0254))
    image.setDotsPerMeterY(dots)
    return image


def _png(painter: SlidePainter, buffer: QBuffer) -> bytes:
    _image(painter).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(painter: SlidePainter, buffer: QBuffer) -> bytes:
    # Qt's default, SVG Tiny, has no clipping.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(_PIXELS)
    generator.setViewBox(QRect(0, 0, _PIXELS.width(), _PIXELS.height()))
    generator.setResolution(_DOTS_PER_INCH)
    generator.setTitle(painter.slide.title)
    painter.paint(generator)
    text = _NOT_XML.sub(" ", bytes(buffer.data().data()).decode())
    # Without a second choice, a reader that lacks the font would fall back on a serif.
    return re.sub(r'(font-family="[^"<>]*)(" font-size=)', r"\1, sans-serif\2", text).encode()


def _pdf(painter: SlidePainter, buffer: QBuffer) -> bytes:
    writer = QPdfWriter(buffer)
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QSizeF(_PIXELS) / _DOTS_PER_INCH, QPageSize.Unit.Inch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(painter.slide.title)
    writer.setCreator("linreg-gui")
    painter.paint(writer)
    return bytes(buffer.data().data())


_ENCODERS: dict[str, Callable[[SlidePainter, QBuffer], bytes]] = {
    ".png": _png,
    ".svg": _svg,
    ".pdf": _pdf,
}
