"""A confusion matrix whose cells can be chosen by mouse or keyboard."""

import re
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
_SMALLEST_TYPE = 10
_LETTERS_A_LINE = 11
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
        return _cell_in(self._grid(), len(self.classes), truth, predicted)

    def sizeHint(self) -> QSize:
        return self._size_with(_CELL.width(), _CELL.height() - 12)

    def minimumSizeHint(self) -> QSize:
        return self._size_with(16, 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_names(painter, self._grid())
            self._paint_cells(painter, self._grid())
            self._paint_frame(painter)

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
        grid = self._grid()
        if not self.classes or not grid.adjusted(0, 0, -1, -1).contains(point):
            return None
        inside, count = point - grid.topLeft(), len(self.classes)
        return int(inside.y() / grid.height() * count), int(inside.x() / grid.width() * count)

    def _names_size(self) -> QSize:
        """The room for the names of the rows, and for those of the columns."""
        longest = max(map(self.fontMetrics().horizontalAdvance, (*self.classes, "Truth")))
        lines = 3 if any("\n" in _broken(name) for name in self.classes) else 2
        return QSize(min(longest + 2, THEME.scaled(124)) + _GAP, lines * THEME.scaled(_LINE))

    def _size_with(self, *cell: int) -> QSize:
        across, down = (THEME.scaled(min(len(self.classes) * side, _LARGEST_HINT)) for side in cell)
        return self._names_size() + QSize(across, down)

    def _grid(self) -> QRectF:
        names, count = self._names_size(), len(self.classes)
        left, top = min(names.width(), self.width() // 3), names.height()
        width = min(self.width() - left, count * THEME.scaled(_CELL.width()))
        return QRectF(left, top, width, min(self.height() - top, count * THEME.scaled(_CELL.height())))

    def _paint_names(self, painter: QPainter, grid: QRectF) -> None:
        line, align, count = THEME.scaled(_LINE), Qt.AlignmentFlag, len(self.classes)
        right, below = align.AlignRight | align.AlignVCenter, align.AlignHCenter | align.AlignBottom
        cells = [_cell_in(grid, count, index, index) for index in range(count)]
        painter.setPen(QColor(THEME.colours.muted))
        painter.drawText(QRectF(grid.left(), 0, grid.width(), line), align.AlignCenter, "Predicted")
        painter.drawText(QRectF(0, grid.top() - line, grid.left() - _GAP, line), right, "Truth")
        painter.setPen(QColor(THEME.colours.text))
        beside = [QRectF(0, cell.top(), grid.left() - _GAP, cell.height()) for cell in cells]
        above = [QRectF(cell.left() + 1, line, cell.width() - 2, grid.top() - line - 2) for cell in cells]
        for names, areas, side in (
            (self.classes, beside, right),
            ([*map(_broken, self.classes)], above, below),
        ):
            _fit_type(painter, names, areas[0], THEME.scaled(13))
            elided = painter.fontMetrics().elidedText
            for name, area in zip(names, areas, strict=True) if areas[0].height() >= _SMALLEST_TYPE else ():
                lines = (
                    elided(each, Qt.TextElideMode.ElideRight, int(area.width())) for each in name.split("\n")
                )
                painter.drawText(area, side, "\n".join(lines))

    def _paint_cells(self, painter: QPainter, grid: QRectF) -> None:
        colours, count = THEME.colours, len(self.classes)
        font = painter.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        widest = "100.0%" if self.rates else f"{self.counts.max():,}"
        # Figures that cannot fit are left to the tooltip.
        legible = _fit_type(
            painter, [widest], _cell_in(grid, count, 0, 0).adjusted(2, 2, -2, -2), THEME.scaled(16)
        )
        gap = 1.5 if legible else 0.5
        for truth, predicted in np.ndindex(self.counts.shape):
            area = _cell_in(grid, count, truth, predicted).adjusted(gap, gap, -gap, -gap)
            share, shade = self._share(truth, predicted), QColor(colours.accent)
            # Text reads badly on the middle shades, so the scale steps over them.
            shade.setAlphaF(0.55 + 0.45 * share if share > 0.5 else 0.9 * share)
            painter.setPen(Qt.PenStyle.NoPen)
            for fill in QColor(colours.raised), shade:
                painter.setBrush(fill)
                painter.drawRoundedRect(area, 2 * gap, 2 * gap)
            if legible:
                painter.setPen(
                    QColor(colours.on_accent if share > 0.5 else colours.text if share else colours.muted)
                )
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.cell_text(truth, predicted))

    def _paint_frame(self, painter: QPainter) -> None:
        if self.selected or self.hasFocus():
            style = Qt.PenStyle.SolidLine if self.selected else Qt.PenStyle.DotLine
            painter.setPen(
                QPen(QColor(THEME.colours.warning if self.hasFocus() else THEME.colours.text), 2, style)
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.cell_rect(*self.selected or (0, 0)).adjusted(1, 1, -1, -1), 4, 4)


def _cell_in(grid: QRectF, count: int, row: int, column: int) -> QRectF:
    width, height = grid.width() / count, grid.height() / count
    return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)


def _broken(name: str) -> str:
    """A long name on two lines, parted at its last space or underscore."""
    return re.sub(r"[ _](?=[^ _]+$)", "\n", name) if len(name) > _LETTERS_A_LINE else name


def _fit_type(painter: QPainter, texts: Sequence[str], area: QRectF, largest: int) -> bool:
    """Set the largest type in which every text fits. False if even the smallest is too large."""
    font = painter.font()
    for size in range(largest, _SMALLEST_TYPE - 1, -1):
        font.setPixelSize(size)
        painter.setFont(font)
        if size < area.height() and all(
            painter.fontMetrics().size(0, text).width() < area.width() for text in texts
        ):
            return True
    return False
