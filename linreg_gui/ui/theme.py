"""Colours and sizes as Qt's objects, for light and dark, at a desk and in a lecture hall."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QGuiApplication, QPalette, QPen

from linreg_gui.charts import colours
from linreg_gui.charts.colours import Colour, Pen
from linreg_gui.charts.style import Font, Style, TextSize


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    presenting: bool = False
    for_figure: bool = False
    """A figure is drawn small and then enlarged, so its type must not be fitted to pixels."""
    enlargement: float = 1.6
    """The zoom while presenting."""

    @classmethod
    def of_system(cls) -> "Theme":
        scheme = QGuiApplication.styleHints().colorScheme()
        if scheme == Qt.ColorScheme.Unknown:
            return cls(QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128)
        return cls(scheme == Qt.ColorScheme.Dark)

    @property
    def paper(self) -> QColor:
        return self.colour(colours.PAPER)

    @property
    def panel(self) -> QColor:
        return self.colour(colours.PANEL)

    @property
    def ink(self) -> QColor:
        return self.colour(colours.INK)

    @property
    def muted(self) -> QColor:
        return self.colour(colours.MUTED)

    @property
    def rule(self) -> QColor:
        return self.colour(colours.RULE)

    @property
    def accent(self) -> QColor:
        return self.colour(colours.ACCENT)

    @property
    def wash(self) -> QColor:
        return self.colour(colours.WASH)

    @property
    def good(self) -> QColor:
        return self.colour(colours.GOOD)

    @property
    def caution(self) -> QColor:
        return self.colour(colours.CAUTION)

    @property
    def bad(self) -> QColor:
        return self.colour(colours.BAD)

    @property
    def zoom(self) -> float:
        """Multiplies type sizes, line widths and markers."""
        return self.enlargement if self.presenting else 1.0

    @cached_property
    def chart_style(self) -> Style:
        return Style(partial(_measure, self), self.zoom, self.dark, interactive=not self.for_figure)

    def font(self, pixels: float = 12, bold: bool = False) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(round(pixels * self.zoom))
        font.setBold(bold)
        if self.for_figure:
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def colour(self, colour: Colour) -> QColor:
        return QColor(_qt_colour(colour, self.dark))

    def brush(self, colour: Colour) -> QBrush:
        """It is shared, so must not be changed."""
        return _qt_brush(colour, self.dark)

    def qt_pen(self, pen: Pen) -> QPen:
        return QPen(_qt_pen(pen, self.dark, self.zoom))

    def run_pen(self, colour: int) -> QPen:
        return self.qt_pen(colours.run_pen(colour))


@lru_cache(maxsize=4096)
def _measure(theme: Theme, text: str, font: Font) -> TextSize:
    metrics = QFontMetricsF(theme.font(*font))
    return TextSize(metrics.horizontalAdvance(text), metrics.height(), metrics.capHeight())


def faded(colour: QColor, opacity: float) -> QColor:
    faint = QColor(colour)
    faint.setAlphaF(opacity)
    return faint


@lru_cache(maxsize=1024)
def _qt_colour(colour: Colour, dark: bool) -> QColor:
    red, green, blue = colour.rgb(dark)
    return QColor.fromRgbF(red, green, blue, colour.opacity)


@lru_cache(maxsize=1024)
def _qt_brush(colour: Colour, dark: bool) -> QBrush:
    return QBrush(_qt_colour(colour, dark))


@lru_cache(maxsize=1024)
def _qt_pen(pen: Pen, dark: bool, zoom: float) -> QPen:
    made = QPen(_qt_colour(pen.colour, dark), pen.width * zoom or 1)
    if pen.dashes:
        made.setDashPattern(pen.dashes)
    if pen.flat_ends:
        made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if pen.round_joins:
        made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return made
