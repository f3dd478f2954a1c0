"""Pictures of static layers and of paths, kept from one frame on screen to the next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter

from linreg_gui.charts.marks import Layer, Mark, Path
from linreg_gui.charts.viewport import Box


@dataclass
class Picture:
    """What has been drawn of a static layer, or of a path as far as a step."""

    image: QImage
    room: Box
    step: int = -1

    @property
    def corner(self) -> QPoint:
        return QPoint(int(self.room.left), int(self.room.top))


class Pictures:
    """A `ratio` is the screen's pixels to one of the chart's."""

    def __init__(self, draw: Callable[[QPainter, Iterable[Mark], Box], None]) -> None:
        self._draw = draw
        self._kept: dict[Layer | Path, Picture] = {}
        self._used: set[Layer | Path] = set()

    def forget_unused(self) -> None:
        """Those that have not been asked for since the last call."""
        self._kept, self._used = {subject: self._kept[subject] for subject in self._used}, set()

    def of_layer(self, layer: Layer, room: Box, ratio: float) -> Picture:
        if (picture := self._find(layer, ratio)) is None:
            picture = _blank(room, ratio)
            self._add_to(picture, layer.marks)
        return self._keep(layer, picture)

    def of_path(self, path: Path, step: int, room: Box, ratio: float) -> Picture:
        """It leaves out the path's last segment, which changes as the path grows."""
        picture = self._find(path, ratio) or self._grown(path, room, ratio) or _blank(room, ratio)
        if (step := min(step, path.firm_step)) < picture.step:
            picture.image.fill(0)
            picture.step = -1
        if step > picture.step:
            lines, dots = path.between(picture.step, step)
            if len(lines.segments) or len(dots.centres):
                self._add_to(picture, (lines, dots))
            picture.step = step
        return self._keep(path, picture)

    def _find(self, subject: Layer | Path, ratio: float) -> Picture | None:
        picture = self._kept.get(subject)
        return picture if picture and picture.image.devicePixelRatio() == ratio else None

    def _grown(self, path: Path, room: Box, ratio: float) -> Picture | None:
        """A copy of the picture of a path that this one begins with."""
        for earlier in self._kept:
            picture = self._find(earlier, ratio)
            if (
                picture
                and picture.room == room
                and isinstance(earlier, Path)
                and path.begins_like(earlier, picture.step)
            ):
                return replace(picture, image=picture.image.copy())
        return None

    def _keep(self, subject: Layer | Path, picture: Picture) -> Picture:
        self._kept[subject] = picture
        self._used.add(subject)
        return picture

    def _add_to(self, picture: Picture, marks: Iterable[Mark]) -> None:
        with QPainter(picture.image) as painter:
            painter.translate(-picture.corner)
            self._draw(painter, marks, picture.room)


def transparent(width: float, height: float) -> QImage:
    size = max(1, int(width)), max(1, int(height))
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


def _blank(room: Box, ratio: float) -> Picture:
    image = transparent(room.width * ratio + 1, room.height * ratio + 1)
    image.setDevicePixelRatio(ratio)
    return Picture(image, room)
