"""An image pane on which a cell is picked, by pointer or by arrow keys."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from gui.theme import THEME
from gui.widgets import marks
from gui.widgets.image_pane import ImagePane
from gui.widgets.viewport import Viewport

_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_SMALLEST_FRAME = 12


class PointPane(ImagePane):
    picked = Signal()

    def __init__(self, caption: str, viewport: Viewport | None = None) -> None:
        super().__init__(caption, viewport)
        self.setAccessibleName(caption)
        self.show_letters = False
        self.cell = (0, 0)
        self._spans: tuple[list[range], list[range]] | None = None
        self.hovered.connect(self._pick_at)
        self.pressed.connect(self._pick_at)
        self.decorations.append(self._frame_cell)

    def offer_cells(
        self, rows: list[range], columns: list[range], first: tuple[int, int] | None = None
    ) -> None:
        """The pixels that each row and column of cells spans. The pick stays if the cells do."""
        if (rows, columns) != self._spans:
            self._spans, self.cell = (rows, columns), first or (len(rows) // 2, len(columns) // 2)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer_pixels(self, first: tuple[int, int] | None = None) -> None:
        rows, columns = ([range(at, at + 1) for at in range(side)] for side in self.shape)
        self.offer_cells(rows, columns, first)

    def pick(self, cell: tuple[int, int]) -> None:
        assert self._spans is not None
        row, column = (min(max(at, 0), len(spans) - 1) for at, spans in zip(cell, self._spans, strict=True))
        if (row, column) != self.cell:
            self.cell = row, column
            self.update()
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._spans and (step := _STEPS.get(Qt.Key(event.key()))):
            reach = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.pick((self.cell[0] + reach * step[0], self.cell[1] + reach * step[1]))
        else:
            super().keyPressEvent(event)

    def paint_frame(self, painter: QPainter) -> None:
        super().paint_frame(painter)
        if self.hasFocus():
            painter.setPen(QColor(THEME.colours.accent))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _pick_at(self, point: tuple[float, float] | None) -> None:
        if point and self._spans:
            row, column = (
                sum(span.start <= round(at) for span in spans) - 1
                for at, spans in zip(point, self._spans, strict=True)
            )
            self.pick((row, column))

    def _frame_cell(self, painter: QPainter) -> None:
        if self._spans:
            rows, columns = (spans[at] for at, spans in zip(self.cell, self._spans, strict=True))
            corners = (rows.start - 0.5, columns.start - 0.5), (rows.stop - 0.5, columns.stop - 0.5)
            frame = QRectF(self.to_widget(corners[0]), self.to_widget(corners[1]))
            grow = max(_SMALLEST_FRAME - frame.width(), 0) / 2
            for pen in (QPen(Qt.GlobalColor.black, 4), QPen(marks.ACCENT_INK, 2)):
                painter.setPen(pen)
                painter.drawRect(frame.adjusted(-grow, -grow, grow, grow))
