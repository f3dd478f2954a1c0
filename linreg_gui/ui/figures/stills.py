"""One step as a picture: an image, or a PNG, SVG or PDF file."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.charts.figure_settings import Figure
from linreg_gui.charts.figures import view_for, with_view
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import View
from linreg_gui.files.atomic import check_unprotected, write_atomically
from linreg_gui.ui.figures.painting import SlidePainter
from linreg_gui.ui.figures.turns import Turns, on_thread

_FONT_FAMILY = re.compile(r'(?<=font-family=")[^"<>]*(?=" font-size=)')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The fractions done once the runs are computed, and once the picture is painted.
_COMPUTED, _PAINTED = 0.3, 0.8


def image_turns(
    frame: Frame, view: View, figure: Figure, longest: int | None = None, dark: bool = False
) -> Turns[QImage]:
    """At the figure's own size, or reduced until no side is over `longest` pixels."""
    painter = yield from _painter(frame, view, figure, dark)
    return (yield from _image(painter, longest))


def still_turns(
    frame: Frame, view: View, figure: Figure, path: Path, protect: Iterable[Path] = ()
) -> Turns[None]:
    """Closing the generator abandons the figure, and leaves `path` as it was."""
    if (encode := _ENCODERS.get(path.suffix.lower())) is None:
        raise InputError(f"A figure needs a name that ends in {' or '.join(_ENCODERS)}.")
    check_unprotected(path, protect)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    content = yield from encode((yield from _painter(frame, view, figure)), buffer)

    def write(progress: Progress) -> None:
        with write_atomically(path, protect, partial(progress, 1)) as stream:
            stream.write(content)

    yield from on_thread(write, _PAINTED, 1)


def _painter(frame: Frame, view: View, figure: Figure, dark: bool = False) -> Turns[SlidePainter]:
    compute = partial(with_view, frame, view_for(view, figure.plot))
    frame = yield from on_thread(compute, 0, _COMPUTED)
    painter = SlidePainter(frame, figure, dark)
    yield from painter.take(frame, _COMPUTED)
    return painter


def _image(painter: SlidePainter, longest: int | None = None) -> Turns[QImage]:
    width, height, dots_per_inch = painter.slide.paper
    reduced = min(width, width * longest // max(width, height)) if longest else width
    image = yield from painter.image(reduced, _COMPUTED, _PAINTED)
    image.setDotsPerMeterX(dots := round(dots_per_inch / 0.0254))
    image.setDotsPerMeterY(dots)
    return image


def _png(painter: SlidePainter, buffer: QBuffer) -> Turns[bytes]:
    image = yield from _image(painter)

    def compress(_progress: Progress) -> None:
        image.save(buffer, "PNG")  # type: ignore[call-overload]

    yield from on_thread(compress, _PAINTED, _PAINTED)
    return bytes(buffer.data().data())


def _svg(painter: SlidePainter, buffer: QBuffer) -> Turns[bytes]:
    width, height, dots_per_inch = painter.slide.paper
    # Qt's default, SVG Tiny, has no clipping.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRect(0, 0, width, height))
    generator.setResolution(dots_per_inch)
    generator.setTitle(painter.slide.title or "Figure")
    yield from painter.paint(generator, _COMPUTED, _PAINTED)
    text = _NOT_XML.sub(" ", bytes(buffer.data().data()).decode())
    # Bare, a name such as macOS's .AppleSystemUIFont is not CSS. Without a second choice, a
    # reader that lacks the font would fall back on a serif.
    return _FONT_FAMILY.sub(r"'\g<0>', sans-serif", text).encode()


def _pdf(painter: SlidePainter, buffer: QBuffer) -> Turns[bytes]:
    width, height, dots_per_inch = painter.slide.paper
    inches, exactly = QSizeF(width, height) / dots_per_inch, QPageSize.SizeMatchPolicy.ExactMatch
    writer = QPdfWriter(buffer)
    writer.setResolution(dots_per_inch)
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(painter.slide.title)
    writer.setCreator("linreg-gui")
    yield from painter.paint(writer, _COMPUTED, _PAINTED)
    return bytes(buffer.data().data())


_ENCODERS: dict[str, Callable[[SlidePainter, QBuffer], Turns[bytes]]] = {
    ".png": _png,
    ".svg": _svg,
    ".pdf": _pdf,
}
