"""Rows of names and values that can be searched and copied. Only those on screen cost anything."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui.theme import THEME
from gui.widgets.basics import column, label, tip, write
from gui.widgets.thumbnails import Index

_ROOT = QModelIndex()
Role = Qt.ItemDataRole


class Row(NamedTuple):
    name: str
    value: str
    code: str = ""
    depth: int = 0


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.rows[index.row()][index.column()]
        if role == Role.ToolTipRole:
            return tip("\n".join(self.rows[index.row()][:2]))
        return QColor(THEME.colours.muted) if role == Role.ForegroundRole and not index.column() else None


class _Stacked(QStyledItemDelegate):
    def __init__(self, model: _Rows) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colours, font = self._model.rows[index.row()], THEME.colours, painter.font()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.selection))
        area = option.rect.adjusted(4 + 12 * min(row.depth, 6), 5, -2, -5)
        for text, size, colour, place in (
            (f"{row.code} {row.name}".strip(), 11, colours.muted, Qt.AlignmentFlag.AlignTop),
            (row.value or "–", 13, colours.text, Qt.AlignmentFlag.AlignBottom),
        ):
            font.setPixelSize(THEME.scaled(size))
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(
                area, place, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            )
        painter.restore()


class SearchTable(QWidget):
    def __init__(self, noun: str, stacked: bool = False) -> None:
        """`stacked` puts each value below its name, for long values."""
        super().__init__()
        self._all: Sequence[Row] = ()
        self._model = _Rows(self)
        self.search = QLineEdit(placeholderText=f"Search the {noun}", clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.textChanged.connect(self._filter)
        self.message = label(role="muted", wrap=True)
        self.view = view = QTableView(showGrid=False, wordWrap=False)
        view.setTabKeyNavigation(False)
        view.setAccessibleName(noun.capitalize())
        view.setModel(self._model)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.verticalHeader().hide()
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        copy = QAction("Copy", view)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        view.addAction(copy)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._stacked = stacked
        if stacked:
            view.hideColumn(1)
            view.setItemDelegate(_Stacked(self._model))
        THEME.changed.connect(self._fit)
        self._fit()
        self.setLayout(column(self.search, self.message, view))

    @property
    def rows(self) -> list[Row]:
        """Those that match the search."""
        return self._model.rows

    def fill(self, rows: Sequence[Row], message: str = "") -> None:
        self._all = rows
        write(self.message, message)
        self._filter()

    def _fit(self) -> None:
        self.view.verticalHeader().setDefaultSectionSize(THEME.scaled(42 if self._stacked else 22))
        self.view.setColumnWidth(1, THEME.scaled(104))

    def _filter(self) -> None:
        wanted, scrolled = self.search.text().strip().casefold(), self.view.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = [row for row in self._all if wanted in " ".join(row[:3]).casefold()]
        self._model.endResetModel()
        self.view.verticalScrollBar().setValue(scrolled)

    def _copy(self) -> None:
        chosen = sorted(index.row() for index in self.view.selectionModel().selectedRows())
        QGuiApplication.clipboard().setText(
            "\n".join("\t".join(self.rows[row][:2]).strip() for row in chosen)
        )
