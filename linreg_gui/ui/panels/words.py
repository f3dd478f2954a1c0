"""The area that holds a note, a lesson's page or a finding."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from linreg_gui.ui.theme import Theme

_SMALLEST = 13
_FROM_AFAR = 1.15
"""How much larger than the controls the words of a lecture are, if there is room."""
_LEAST_HEIGHT = 40


class WordsArea(QScrollArea):
    """It asks for the height of its content. Given less, large type shrinks, and then scrolls."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self._largest = self._pixels = _SMALLEST
        self._fitted: object = None
        content.setObjectName("words")
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._fit_timer = QTimer(self, singleShot=True, interval=0)
        self._fit_timer.timeout.connect(self._fit)
        self._keep_in_view: QWidget | None = None

    def set_theme(self, theme: Theme) -> None:
        self._largest = round(_SMALLEST * theme.zoom * (_FROM_AFAR if theme.presenting else 1))
        self._set_type(self._largest)
        self._fitted = None
        self._fit_timer.start()

    def bring_into_view(self, part: QWidget | None) -> None:
        """Scroll to a part once it has been laid out, or with None to the top."""
        self._keep_in_view = part
        if part is None:
            self.verticalScrollBar().setValue(0)
        self._fit_timer.start()

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self._needed)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self._needed, _LEAST_HEIGHT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and watched is self._content:
            self._fit_timer.start()
        return super().eventFilter(watched, event)

    @property
    def _needed(self) -> int:
        inside = self.contentsRect()
        border = self.height() - inside.height()
        return max(self._content.heightForWidth(inside.width()), 0) + border

    def _fit(self) -> None:
        self.updateGeometry()
        if self._largest > _SMALLEST and self._fitted != (self.size(), self._needed):
            for pixels in range(self._largest, _SMALLEST - 1, -1):
                self._set_type(pixels)
                if self._needed <= self.height():
                    break
            self._fitted = self.size(), self._needed
        # Left to itself a scroll bar would stay, since the room that it takes makes lines wrap.
        bar = Qt.ScrollBarPolicy
        fits = self._needed <= self.height()
        self.setVerticalScrollBarPolicy(bar.ScrollBarAlwaysOff if fits else bar.ScrollBarAlwaysOn)
        if self._keep_in_view:
            self.ensureWidgetVisible(self._keep_in_view, 0, 8)

    def _set_type(self, pixels: int) -> None:
        if pixels != self._pixels:
            self._pixels = pixels
            self._content.setStyleSheet(f"* {{ font-size: {pixels}px }}")
