"""Colours and sizes, for light and dark, at a desk and in a lecture hall."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette, QPen

# Okabe and Ito's colour-blind-safe hues, then Tol's, each shaded to show on its background.
_RUN_COLOURS = (
    ("#0072b2", "#56b4e9"),
    ("#d55e00", "#ff8a3d"),
    ("#009e73", "#2fd0a0"),
    ("#b8508f", "#e796c6"),
    ("#d69400", "#f0d442"),
    ("#332288", "#a79bf5"),
    ("#3aa0db", "#a5e3ff"),
    ("#882255", "#ee6677"),
    ("#86862b", "#bbcc33"),
    ("#117733", "#8fd694"),
    ("#8c510a", "#d9b382"),
    ("#555f6b", "#c4cad2"),
)
# In pen widths. The even dash is the exact solution's alone.
_RUN_DASHES: tuple[tuple[float, ...], ...] = (
    (),
    (8, 2),
    (0.6, 1.8),
    (6, 2, 0.6, 2),
    (2, 2),
    (6, 2, 0.6, 2, 0.6, 2),
)


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    presenting: bool = False

    @classmethod
    def of_system(cls) -> "Theme":
        scheme = QGuiApplication.styleHints().colorScheme()
        if scheme == Qt.ColorScheme.Unknown:
            return cls(QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128)
        return cls(scheme == Qt.ColorScheme.Dark)

    def _pick(self, light: str, dark: str) -> QColor:
        return QColor(dark if self.dark else light)

    @property
    def paper(self) -> QColor:
        """Behind plots and tables."""
        return self._pick("#ffffff", "#1b1e23")

    @property
    def panel(self) -> QColor:
        return self._pick("#f3f4f6", "#262a31")

    @property
    def ink(self) -> QColor:
        return self._pick("#1f2530", "#e6e9ee")

    @property
    def muted(self) -> QColor:
        """Secondary text, ticks and data points."""
        return self._pick("#5d6675", "#a0a8b5")

    @property
    def rule(self) -> QColor:
        """Borders and grid lines."""
        return self._pick("#d9dde3", "#3b414b")

    @property
    def accent(self) -> QColor:
        return self._pick("#0072b2", "#56b4e9")

    @property
    def wash(self) -> QColor:
        """Behind whatever is selected."""
        return self._pick("#dcecf7", "#2b4254")

    @property
    def good(self) -> QColor:
        return self._pick("#00795a", "#2fd0a0")

    @property
    def caution(self) -> QColor:
        return self._pick("#a86a00", "#f0c042")

    @property
    def bad(self) -> QColor:
        return self._pick("#c23b14", "#ff8466")

    @property
    def zoom(self) -> float:
        """Multiplies type sizes, line widths and markers."""
        return 1.6 if self.presenting else 1.0

    def font(self, pixels: float = 12, bold: bool = False) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(round(pixels * self.zoom))
        font.setBold(bold)
        return font

    def pen(self, colour: QColor, width: float = 1, dashes: tuple[float, ...] = ()) -> QPen:
        pen = QPen(colour, width * self.zoom)
        pen.setCosmetic(True)
        if dashes:
            pen.setDashPattern(dashes)
        return pen

    def run_colour(self, colour: int) -> QColor:
        """`colour` is `RunStyle.colour`."""
        return self._pick(*_RUN_COLOURS[colour % len(_RUN_COLOURS)])

    def run_pen(self, colour: int, width: float = 2) -> QPen:
        return self.pen(self.run_colour(colour), width, _RUN_DASHES[colour % len(_RUN_DASHES)])

    def exact_pen(self) -> QPen:
        return self.pen(self.ink, 1, (5, 5))


def faded(colour: QColor, opacity: float) -> QColor:
    faint = QColor(colour)
    faint.setAlphaF(opacity)
    return faint
