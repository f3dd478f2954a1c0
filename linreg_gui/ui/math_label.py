"""A wrapping label of plain text in which formulas are typeset."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontInfo,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTransform,
)
from PySide6.QtWidgets import QLabel, QSizePolicy

from linreg_gui.typesetting.formula import SCALE, Typeset
from linreg_gui.typesetting.prose import Piece, split, spoken

_BLANK = "blank"


def paint_formula(
    painter: QPainter, formula: Typeset, baseline: QPointF, em: float, colour: QColor
) -> None:
    """Draw it rightwards from a point on its baseline, `em` pixels to the em."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(baseline)
    painter.scale(em, em)
    painter.fillPath(_path(formula), colour)
    painter.restore()


class MathLabel(QLabel):
    """Without a formula it is an ordinary label. One too wide for the label is made smaller."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self._pieces: list[Piece] = []
        self._laid_out: _Document | None = None
        self._heights: dict[int, int] = {}
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            self.set_pieces(split(text), text)

    def set_pieces(self, pieces: list[Piece], text: str | None = None) -> None:
        """Show text and formulas that are already apart. No dollar in the text means anything."""
        self._pieces = pieces if any(isinstance(piece, Typeset) for piece in pieces) else []
        self._laid_out, self._heights = None, {}
        said = spoken(pieces)
        self.setAccessibleName(said if self._pieces else "")
        super().setText(said if text is None else text)

    def heightForWidth(self, width: int) -> int:
        if not self._pieces:
            return super().heightForWidth(width)
        self.ensurePolished()
        if width not in self._heights:
            around = self.size() - self.contentsRect().size()
            height = self._document(width - around.width()).size().height()
            self._heights[width] = math.ceil(height) + around.height()
        return self._heights[width]

    def sizeHint(self) -> QSize:
        if not self._pieces:
            return super().sizeHint()
        # A layout asks `heightForWidth` for the real height.
        font = self.fontMetrics()
        return QSize(min(len(self.text()), 60) * font.averageCharWidth(), font.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height()) if self._pieces else super().minimumSizeHint()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.ContentsRectChange):
            self._laid_out, self._heights = None, {}
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._pieces:
            super().paintEvent(event)
            return
        room = self.contentsRect()
        document = self._document(room.width())
        centred = self.alignment() & Qt.AlignmentFlag.AlignVCenter
        spare = max(0, room.height() - document.size().height()) // 2 if centred else 0
        with QPainter(self) as painter:
            painter.translate(room.x(), room.y() + spare)
            document.paint(painter, self.palette().color(self.foregroundRole()))

    def _document(self, width: int) -> "_Document":
        width = max(width, 2)
        if self._laid_out is None or not self._laid_out.suits(width):
            self._laid_out = _Document(self._pieces, self, width)
        if self._laid_out.textWidth() != width:
            self._laid_out.setTextWidth(width)
        return self._laid_out


def math_paragraph(name: str = "", role: str = "") -> MathLabel:
    """A `MathLabel` that no long word can widen. `name` is its `objectName`."""
    label = MathLabel(role=role)
    label.setObjectName(name)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


class _Document(QTextDocument):
    """Qt wraps the text round a blank for each formula, which is then painted on the baseline."""

    def __init__(self, pieces: Sequence[Piece], label: QLabel, width: int) -> None:
        super().__init__(undoRedoEnabled=False, documentMargin=0, defaultFont=label.font())
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        self.addResource(QTextDocument.ResourceType.ImageResource, QUrl(_BLANK), blank)
        self._placed: list[tuple[int, Typeset, float]] = []
        full_em = SCALE * QFontInfo(label.font()).pixelSize()
        in_line, own_line = QTextBlockFormat(), QTextBlockFormat()
        in_line.setAlignment(label.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask)
        own_line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        own_line.setTopMargin(full_em / 3)
        own_line.setBottomMargin(full_em / 3)
        cursor, was_alone = QTextCursor(self), False
        for index, piece in enumerate(pieces):
            alone = isinstance(piece, Typeset) and piece.display
            if not index:
                cursor.setBlockFormat(own_line if alone else in_line)
            elif alone or was_alone:
                cursor.insertBlock(own_line if alone else in_line)
            was_alone = alone
            if isinstance(piece, str):
                cursor.insertText(piece, QTextCharFormat())
                continue
            em = min(full_em, (width - 1) / max(piece.width, 1))
            self._placed.append((cursor.position(), piece, em))
            cursor.insertImage(_blank(piece, em, label.fontMetrics()))
        self._width = width
        self._widest = max(full_em * max(formula.width, 1) for _, formula, _ in self._placed)

    def suits(self, width: int) -> bool:
        """Whether its formulas have the size that they would be given in this width."""
        return width == self._width or min(width, self._width) - 1 >= self._widest

    def paint(self, painter: QPainter, colour: QColor) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, colour)
        self.documentLayout().draw(painter, context)
        for position, formula, em in self._placed:
            block = self.findBlock(position)
            layout, offset = block.layout(), position - block.position()
            line = layout.lineForTextPosition(offset)
            left = min(line.cursorToX(offset + side)[0] for side in (0, 1))  # type: ignore[index]
            origin = layout.position()
            baseline = QPointF(origin.x() + left, round(origin.y() + line.y() + line.ascent()))
            paint_formula(painter, formula, baseline, em, colour)


def _blank(formula: Typeset, em: float, font: QFontMetrics) -> QTextImageFormat:
    """Qt offers two ways to hang it: as deep as the text, or centred just above the baseline."""
    blank, alignments = QTextImageFormat(), QTextCharFormat.VerticalAlignment
    blank.setName(_BLANK)
    blank.setWidth(max(1, math.ceil(em * formula.width)))
    ascent, descent, middle = em * formula.ascent, em * formula.descent, font.xHeight() / 4
    if descent <= font.descent() + 0.5:
        blank.setVerticalAlignment(alignments.AlignBaseline)
        blank.setHeight(max(font.ascent(), math.ceil(ascent)) + font.descent())
    else:
        blank.setVerticalAlignment(alignments.AlignMiddle)
        blank.setHeight(math.ceil(2 * max(ascent - middle, descent + middle)) + 2)
    return blank


@lru_cache(maxsize=512)
def _path(formula: Typeset) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for outline, x, y, scale in formula.shapes:
        path.addPath(QTransform(scale, 0, 0, scale, x, y).map(_outline(outline)))
    return path


@lru_cache(maxsize=1024)
def _outline(data: str) -> QPainterPath:
    path, words = QPainterPath(), iter(data.split())
    commands = {"M": (path.moveTo, 2), "L": (path.lineTo, 2), "Q": (path.quadTo, 4)}
    for word in words:
        draw, count = commands.get(word, (path.closeSubpath, 0))
        draw(*(float(next(words)) for _ in range(count)))  # type: ignore[operator]
    return path
