"""A confusion matrix whose cells can be chosen by mouse or keyboard."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from gui.theme import THEME
from gui.widgets.basics import tip

_CELL = QSize(104, 58)
_LINE = 19
_GAP = 8
_LARGEST_HINT = 300
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class ConfusionMatrix(QWidget):
    """Rows are the truth. The shade is the share of the row, whether counts or rates show."""

    chosen = Signal(int, int)
    """The true class and the predicted one, as indices."""

    def __init__(self, *, selectable: bool = True) -> None:
        super().__init__()
        self.classes: tuple[str, ...] = ()
        self.counts = np.zeros((0, 0), int)
        self.rates = False
        self.selected: tuple[int, int] | None = None
        self._selectable = selectable
        self.setAccessibleName("Confusion matrix")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if selectable else Qt.FocusPolicy.NoFocus)
        if selectable:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        THEME.changed.connect(self.updateGeometry)

    def set_counts(self, classes: Sequence[str], counts: ArrayLike) -> None:
        self.classes, self.selected = tuple(classes), None
        self.counts = np.asarray(counts, int).reshape(len(classes), len(classes))
        self.updateGeometry()
        self.update()

    def set_rates(self, rates: bool) -> None:
        self.rates = rates
        self.update()

    def select(self, cell: tuple[int, int] | None) -> None:
        """Frame a cell without emitting `chosen`."""
        self.selected = cell
        self.setAccessibleDescription(self.describe(*cell) if cell else "")
        self.update()

    def cell_text(self, truth: int, predicted: int) -> str:
        return f"{self._share(truth, predicted):.1%}" if self.rates else f"{self.counts[truth, predicted]:,}"

    def describe(self, truth: int, predicted: int) -> str:
        return (
            f"{self.classes[truth]} called {self.classes[predicted]}: {self.counts[truth, predicted]:,} "
            f"of {self.counts[truth].sum():,} ({self._share(truth, predicted):.1%})"
        )

    def cell_rect(self, truth: int, predicted: int) -> QRectF:
        grid, count = self._grid(), len(self.classes)
        width, height = grid.width() / count, grid.height() / count
        return QRectF(grid.left() + predicted * width, grid.top() + truth * height, width, height)

    def sizeHint(self) -> QSize:
        return self._size_with(_CELL.width(), _CELL.height() - 12)

    def minimumSizeHint(self) -> QSize:
        return self._size_with(16, 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_names(painter)
            for truth, predicted in np.ndindex(self.counts.shape):
                self._paint_cell(painter, truth, predicted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._selectable and (cell := self._cell_at(event.position())):
            self._choose(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not step or not self.classes:
            super().keyPressEvent(event)
        elif self.selected is None:
            self._choose((0, 0))
        else:
            truth, predicted = np.clip(np.add(self.selected, step), 0, len(self.classes) - 1).tolist()
            self._choose((truth, predicted))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (cell := self._cell_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tip(self.describe(*cell)), self)
            return True
        return super().event(event)

    def _choose(self, cell: tuple[int, int]) -> None:
        self.select(cell)
        self.chosen.emit(*cell)

    def _share(self, truth: int, predicted: int) -> float:
        return self.counts[truth, predicted] / max(self.counts[truth].sum(), 1)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        cells = np.ndindex(self.counts.shape)
        return next(
            ((row, column) for row, column in cells if self.cell_rect(row, column).contains(point)), None
        )

    def _names_width(self) -> int:
        longest = max(map(self.fontMetrics().horizontalAdvance, (*self.classes, "Truth")))
        return min(longest + 2, THEME.scaled(110)) + _GAP

    def _size_with(self, cell_width: int, cell_height: int) -> QSize:
        across, down = (
            THEME.scaled(min(len(self.classes) * side, _LARGEST_HINT)) for side in (cell_width, cell_height)
        )
        return QSize(self._names_width() + across, 2 * THEME.scaled(_LINE) + down)

    def _grid(self) -> QRectF:
        left, top, count = (
            min(self._names_width(), self.width() // 3),
            2 * THEME.scaled(_LINE),
            len(self.classes),
        )
        width = min(self.width() - left, count * THEME.scaled(_CELL.width()))
        return QRectF(left, top, width, min(self.height() - top, count * THEME.scaled(_CELL.height())))

    def _paint_names(self, painter: QPainter) -> None:
        grid, line, align = self._grid(), THEME.scaled(_LINE), Qt.AlignmentFlag
        right = align.AlignRight | align.AlignVCenter
        for index, name in enumerate(self.classes):
            cell = self.cell_rect(index, index)
            beside = QRectF(0, cell.top(), grid.left() - _GAP, cell.height())
            self._write(painter, beside, name, THEME.colours.text, right)
            self._write(
                painter, QRectF(cell.left() + 1, line, cell.width() - 2, line), name, THEME.colours.text
            )
        self._write(painter, QRectF(grid.left(), 0, grid.width(), line), "Predicted", THEME.colours.muted)
        self._write(painter, QRectF(0, line, grid.left() - _GAP, line), "Truth", THEME.colours.muted, right)

    def _paint_cell(self, painter: QPainter, truth: int, predicted: int) -> None:
        colours, share = THEME.colours, self._share(truth, predicted)
        area = self.cell_rect(truth, predicted).adjusted(1.5, 1.5, -1.5, -1.5)
        shade = QColor(colours.accent)
        # Text reads on neither side of the middle shades, so the scale steps over them.
        shade.setAlphaF(0.55 + 0.45 * share if share > 0.5 else 0.9 * share)
        painter.setPen(Qt.PenStyle.NoPen)
        for fill in QColor(colours.raised), shade:
            painter.setBrush(fill)
            painter.drawRoundedRect(area, 4, 4)
        if (truth, predicted) == self.selected or (
            self.hasFocus() and not (self.selected or truth or predicted)
        ):
            style = Qt.PenStyle.SolidLine if self.selected else Qt.PenStyle.DotLine
            painter.setPen(QPen(QColor(colours.warning if self.hasFocus() else colours.text), 2, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area, 4, 4)
        ink = colours.on_accent if share > 0.5 else colours.text if share else colours.muted
        self._write(painter, area, self.cell_text(truth, predicted), ink, figure=True)

    def _write(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        colour: str,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
        figure: bool = False,
    ) -> None:
        """In the largest type that fits. Failing that a name is cut short, and a figure is left to the tooltip."""
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold if figure else QFont.Weight.Normal)
        for size in range(THEME.scaled(16 if figure else 13), 9, -1):
            font.setPixelSize(size)
            painter.setFont(font)
            if painter.fontMetrics().horizontalAdvance(text) < area.width() and size < area.height():
                break
        else:
            if figure or area.height() < font.pixelSize():
                return
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.setPen(QColor(colour))
        painter.drawText(area, align, text)
