"""The application's icon, in the formats that Windows and macOS want."""

from pathlib import Path

from PIL import Image

from linreg_gui.ui.desktop.program import ICON
from linreg_gui.ui.display import check_display

_PIXELS = 1024


def save_icon(path: Path) -> None:
    """Write every size that the path's format, .ico or .icns, holds."""
    check_display()

    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(ICON.read_bytes()).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits())).save(path)
