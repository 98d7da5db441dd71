"""The panel's small painted charts."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.opinion.reasons import Standing
from gui.theme import THEME

_LINE = 18
_CLASS_LINE = 13
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Bar(NamedTuple):
    name: str
    length: float
    """Up to 1. A negative one is drawn hollow."""
    text: str
    colour: str = ""


class _Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        THEME.changed.connect(self.updateGeometry)

    def _renew(self, description: str) -> None:
        self.setAccessibleDescription(description)
        self.updateGeometry()
        self.update()


class Bars(_Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bars: Sequence[Bar] = ()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self._renew(", ".join(f"{bar.name} {bar.text}" for bar in bars))

    def sizeHint(self) -> QSize:
        return QSize(160, THEME.scaled(_LINE) * len(self.bars))

    def paintEvent(self, event: QPaintEvent) -> None:
        line, figures = THEME.scaled(_LINE), THEME.scaled(42)
        names = self.width() * 0.5
        with QPainter(self) as painter:
            for number, bar in enumerate(self.bars):
                top = number * line
                _write(painter, QRectF(0, top, names - 4, line), bar.name, 12)
                _write(painter, QRectF(self.width() - figures, top, figures, line), bar.text, 12, _RIGHT)
                track = QRectF(names, top + line * 0.25, self.width() - names - figures, line / 2)
                painter.fillRect(track, QColor(THEME.colours.raised))
                track.setWidth(track.width() * abs(bar.length))
                ink = QColor(bar.colour or THEME.colours.muted)
                if bar.length > 0:
                    painter.fillRect(track, ink)
                else:
                    painter.setPen(ink)
                    painter.drawRect(track)


class Standings(_Chart):
    """For each measure: the middle half and nine tenths of each class, and a line for this lesion."""

    def __init__(self) -> None:
        super().__init__("This lesion among each class")
        self.standings: Sequence[Standing] = ()
        self._classes: Sequence[str] = ()

    def show_standings(self, standings: Sequence[Standing], classes: Sequence[str]) -> None:
        self.standings, self._classes = standings, classes
        self._renew(", ".join(standing.title for standing in standings))

    def sizeHint(self) -> QSize:
        return QSize(160, self._each() * len(self.standings))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for standing in self.standings:
                self._paint(painter, standing)
                painter.translate(0, self._each())

    def _each(self) -> int:
        return THEME.scaled(_LINE) + THEME.scaled(_CLASS_LINE) * (len(self._classes) + 1) + 2

    def _paint(self, painter: QPainter, standing: Standing) -> None:
        line, step, left = THEME.scaled(_LINE), THEME.scaled(_CLASS_LINE), THEME.scaled(76)
        room, muted = self.width() - left - 2, THEME.colours.muted
        value, by_class = standing.scaled()
        _write(painter, QRectF(0, 0, self.width(), line), standing.title, 12)
        for number, (low, lower, _, upper, high) in enumerate((by_class * room + left).tolist()):
            top, ink = line + number * step, QColor(THEME.colours.of_series(number))
            _write(painter, QRectF(0, top, left - 4, step), self._classes[number], 11, colour=muted)
            painter.setPen(ink)
            painter.drawLine(QLineF(low, top + step / 2, high, top + step / 2))
            painter.fillRect(QRectF(lower, top + step * 0.2, max(upper - lower, 1), step * 0.6), ink)
        bottom = line + len(by_class) * step
        painter.setPen(QPen(QColor(THEME.colours.text), 2))
        painter.drawLine(QLineF(left + value * room, line, left + value * room, bottom))
        for end, align in zip(standing.ends, (_LEFT, _RIGHT), strict=True):
            _write(painter, QRectF(left, bottom, room, step), end, 11, align, muted)


def _write(
    painter: QPainter, area: QRectF, text: str, size: int, align: Qt.AlignmentFlag = _LEFT, colour: str = ""
) -> None:
    font = painter.font()
    font.setPixelSize(THEME.scaled(size))
    painter.setFont(font)
    painter.setPen(QColor(colour or THEME.colours.text))
    painter.drawText(
        area, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    )
