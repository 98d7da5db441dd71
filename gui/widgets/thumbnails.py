"""A list of thumbnails that reads only what is on screen, so its length does not matter."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QHelpEvent, QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from gui.jobs import Jobs
from gui.theme import THEME
from gui.widgets.basics import tip

KEPT_THUMBNAILS = 600
_READERS = 2
_LISTED_SIDE = 56
_PAD = 6

Index = QModelIndex | QPersistentModelIndex


class ThumbnailList(QListView):
    """`describe(item, row)` gives a title and a line or two below it. `load(item, side)` runs in a job.

    With a `tile` size it is a sheet of pictures that large, and otherwise a list of small ones.
    """

    chosen = Signal(object)
    """The item that was clicked, or entered with the keyboard."""

    def __init__(
        self,
        jobs: Jobs,
        describe: Callable[[Any, int], tuple[str, str]],
        load: Callable[[Any, int], QImage],
        *,
        tile: int = 0,
        empty: str = "",
    ) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.describe, self.empty = describe, empty
        self.tiles, self.side = tile > 0, tile or _LISTED_SIDE
        self.thumbnails: OrderedDict[int, QImage | str] = OrderedDict()
        """By row: the picture, or why there is none."""
        self._jobs, self._load = jobs, load
        self._wanted: list[int] = []
        self._reading: set[int] = set()
        # The rows are empty strings in Qt's own model: laying out 30,000 then makes no call into Python.
        self._rows = QStringListModel(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.verticalScrollBar().setSingleStep(24)
        if self.tiles:
            self.setFlow(QListView.Flow.LeftToRight)
            self.setWrapping(True)
        self.clicked.connect(lambda index: self.chosen.emit(self.items[index.row()]))

    def set_items(self, items: Sequence[Any]) -> None:
        self.items, self._wanted, self._reading = items, [], set()
        self.thumbnails.clear()
        self._rows.setStringList([""] * len(items))

    def select(self, row: int) -> None:
        """Mark a row, or none for -1, without emitting `chosen`."""
        self.setCurrentIndex(self._rows.index(row))

    def thumbnail(self, row: int) -> QImage | str:
        """Empty until it has been read."""
        if row in self.thumbnails:
            self.thumbnails.move_to_end(row)
            return self.thumbnails[row]
        if row not in self._wanted and row not in self._reading:
            self._wanted.append(row)
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(THEME.colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 12, -12, -12), flags, self.empty)
        self._read_more()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.items[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.indexAt(event.pos()).row()) >= 0:
            QToolTip.showText(event.globalPos(), tip("\n".join(self.describe(self.items[row], row))), self)
            return True
        return super().viewportEvent(event)

    def _read_more(self) -> None:
        while self._wanted and len(self._reading) < _READERS:
            row = self._wanted.pop(0)
            if self.visualRect(self._rows.index(row)).intersects(self.viewport().rect()):
                self._reading.add(row)
                keep = partial(self._keep, self._reading, row)
                work = partial(self._load, self.items[row], round(self.side * self.devicePixelRatio()))
                self._jobs.start(work, keep, failed=keep)

    def _keep(self, reading: set[int], row: int, thumbnail: QImage | str) -> None:
        if reading is not self._reading:
            return
        reading.discard(row)
        self.thumbnails[row] = thumbnail
        if len(self.thumbnails) > KEPT_THUMBNAILS:
            self.thumbnails.popitem(last=False)
        self.update(self._rows.index(row))
        self._read_more()


class _Painter(QStyledItemDelegate):
    def __init__(self, view: ThumbnailList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        side = self._view.side + 2 * _PAD
        return QSize(side, side + (2 * THEME.scaled(16) if self._view.tiles else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row, colours = self._view, index.row(), THEME.colours
        cell = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(colours.selection))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours.accent))
            painter.drawRect(cell.adjusted(0, 0, -1, -1))
        frame = QRect(cell.left() + _PAD, cell.top() + _PAD, view.side, view.side)
        self._paint_thumbnail(painter, frame, view.thumbnail(row))
        title, detail = view.describe(view.items[row], row)
        lines, height = [title, *detail.splitlines()[: 1 if view.tiles else 2]], THEME.scaled(16)
        if view.tiles:
            text = QRect(frame.left(), frame.bottom() + 3, frame.width(), height)
        else:
            top = frame.center().y() - height * len(lines) // 2
            text = QRect(frame.right() + 9, top, cell.right() - frame.right() - 13, height)
        font = painter.font()
        for place, words in enumerate(lines):
            colour, size = (colours.muted, 11) if place else (colours.text, 12)
            font.setPixelSize(THEME.scaled(size))
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, text.width())
            painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, shown)
            text.translate(0, height)
        painter.restore()

    def _paint_thumbnail(self, painter: QPainter, frame: QRect, thumbnail: QImage | str) -> None:
        painter.fillRect(frame, Qt.GlobalColor.black)
        if isinstance(thumbnail, QImage):
            target = QRect(
                frame.topLeft(), thumbnail.size().scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(frame.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, thumbnail)
        elif thumbnail:
            painter.setPen(QColor(THEME.colours.warning))
            painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, "!")
