"""A table of text that can be read, selected and copied."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from gui.theme import THEME
from gui.widgets.thumbnails import Index

_PAD = 6
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TextTable(QTableWidget):
    """A cell's text after a tab is an aside, in smaller type. A `fitted` table is as tall as its rows."""

    def __init__(self, name: str, *, fitted: bool = False) -> None:
        super().__init__()
        self._fitted = fitted
        self.setAccessibleName(name)
        self.setItemDelegate(_Cells(self))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(_LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(not fitted)
        self.horizontalHeader().setResizeContentsPrecision(100)
        THEME.changed.connect(self._fit)

    def fill(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.clear()
        self.setColumnCount(len(header))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(list(header))
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                self.setItem(row, column, QTableWidgetItem(text))
        self._fit()

    def text(self, row: int, column: int) -> str:
        item = self.item(row, column)
        return item.text() if item else ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        lines: dict[int, list[str]] = {}
        for row, column in sorted((index.row(), index.column()) for index in self.selectedIndexes()):
            value, _, aside = self.text(row, column).partition("\t")
            lines.setdefault(row, []).append(f"{value} ({aside})" if aside else value)
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, lines.values())))

    def _fit(self) -> None:
        self.resizeColumnsToContents()
        asides = any("\t" in self.text(0, column) for column in range(self.columnCount()))
        self.verticalHeader().setDefaultSectionSize(THEME.scaled(37 if asides else 25))
        if self._fitted and self.columnCount():
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.setFixedHeight(
                self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 2
            )


class _Cells(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        value, _, aside = (index.data() or "").partition("\t")
        measure = option.fontMetrics.horizontalAdvance
        return QSize(min(max(measure(value), measure(aside) * 7 // 8), THEME.scaled(250)) + 3 * _PAD, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, cell = THEME.colours, option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(colours.selection))
        painter.setPen(
            QColor(colours.accent if option.state & QStyle.StateFlag.State_HasFocus else colours.raised)
        )
        painter.drawLine(cell.bottomLeft(), cell.bottomRight())
        lines = list(filter(None, (index.data() or "").split("\t", 1)))
        area, font = cell.adjusted(_PAD, 2, 0, -2), painter.font()
        area.setHeight(area.height() // max(len(lines), 1))
        for text, colour, size in zip(lines, (colours.text, colours.muted), (13, 11), strict=False):
            font.setPixelSize(THEME.scaled(size))
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
            painter.drawText(area, _LEFT, shown)
            area.translate(0, area.height())
        painter.restore()
