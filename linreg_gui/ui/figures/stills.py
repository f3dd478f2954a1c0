"""One step as a picture: an image, or a PNG, SVG or PDF file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import View
from linreg_gui.files.atomic import write_atomically
from linreg_gui.ui.figures.contents import view_for, with_studies, with_view
from linreg_gui.ui.figures.slide import Slide
from linreg_gui.ui.theme import Theme

_PIXELS = QSize(1920, 1080)
_DOTS_PER_INCH = 144
"""Which makes the picture 13⅓ by 7½ inches, the usual wide slide."""
_LIGHT = Theme()
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_image(frame: Frame, view: View, key: str, theme: Theme = _LIGHT) -> QImage:
    with _drawn(frame, view, key, theme) as slide:
        return _image(slide)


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
    with _drawn(frame, view, key, theme) as slide:
        content = encode(slide, buffer)
    with write_atomically(path, protect) as stream:
        stream.write(content)


@contextmanager
def _drawn(frame: Frame, view: View, key: str, theme: Theme) -> Iterator[Slide]:
    frame = with_view(frame, view_for(view, key))
    with Slide(frame, key, theme) as slide:
        list(slide.draw(frame))
        while lacking := slide.lacking():
            list(slide.draw(frame := with_studies(frame, lacking)))
        yield slide


def _paint(slide: Slide, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        list(slide.paint(painter))


def _image(slide: Slide) -> QImage:
    _paint(slide, image := slide.blank(_PIXELS.width()))
    image.setDotsPerMeterX(dots := round(_DOTS_PER_INCH / 0.0254))
    image.setDotsPerMeterY(dots)
    return image


def _png(slide: Slide, buffer: QBuffer) -> bytes:
    _image(slide).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(slide: Slide, buffer: QBuffer) -> bytes:
    # Qt's default, SVG Tiny, has no clipping.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(_PIXELS)
    generator.setViewBox(QRect(0, 0, _PIXELS.width(), _PIXELS.height()))
    generator.setResolution(_DOTS_PER_INCH)
    generator.setTitle(slide.title)
    _paint(slide, generator)
    text = _NOT_XML.sub(" ", bytes(buffer.data().data()).decode())
    # Without a second choice, a reader that lacks the font would fall back on a serif.
    return re.sub(r'(font-family="[^"<>]*)(" font-size=)', r"\1, sans-serif\2", text).encode()


def _pdf(slide: Slide, buffer: QBuffer) -> bytes:
    writer = QPdfWriter(buffer)
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QSizeF(_PIXELS) / _DOTS_PER_INCH, QPageSize.Unit.Inch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(slide.title)
    writer.setCreator("linreg-gui")
    _paint(slide, writer)
    return bytes(buffer.data().data())


_ENCODERS: dict[str, Callable[[Slide, QBuffer], bytes]] = {".png": _png, ".svg": _svg, ".pdf": _pdf}
