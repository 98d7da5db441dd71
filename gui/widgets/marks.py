"""What is painted over an image: words, edge letters, the scale bar and histograms."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from core.imaging.geometry import EdgeLetters
from gui.theme import DARK

# Images lie on black in either theme, so what is drawn on them keeps the dark theme's colours.
INK = QColor(DARK.text)
QUIET_INK = QColor(DARK.muted)
ACCENT_INK = QColor(DARK.accent)
WARNING_INK = QColor(DARK.warning)
_SHADOW = QColor(0, 0, 0, 170)
_MARGIN = 5

Align = Qt.AlignmentFlag


def write(painter: QPainter, area: QRectF, place: Qt.AlignmentFlag, text: str, colour: QColor = INK) -> None:
    """One line at a corner or edge of the area, on a dark ground that keeps it legible over any image."""
    inner = area.adjusted(_MARGIN, _MARGIN - 2, -_MARGIN, 2 - _MARGIN)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(inner.width()))
    painter.fillRect(painter.boundingRect(inner, place, text).adjusted(-2, 0, 2, 0), _SHADOW)
    painter.setPen(colour)
    painter.drawText(inner, place, text)


def write_beside(
    painter: QPainter, area: QRectF, point: QPointF, text: str, colour: QColor, taken: list[QRectF]
) -> None:
    """It steps aside from the places that are `taken`, and joins them."""
    size = painter.fontMetrics().size(0, text)
    width, height = size.width() + 2 * _MARGIN + 2, size.height() + 2 * _MARGIN
    left = max(area.left(), min(point.x(), area.right() - width))
    top = max(area.top(), min(point.y(), area.bottom() - height))
    place = QRectF(left, top, width, height)
    while any(place.intersects(other) for other in taken):
        place.translate(0, height / 2 if top < area.center().y() else -height / 2)
    taken.append(place)
    write(painter, place, Align.AlignCenter, text, colour)


def line(painter: QPainter, lines: list[QLineF], colour: QColor, width: float = 1.2) -> None:
    for pen in (QPen(_SHADOW, width + 2), QPen(colour, width)):
        painter.setPen(pen)
        painter.drawLines(lines)


def edge_letters(painter: QPainter, area: QRectF, letters: EdgeLetters) -> None:
    places = (
        Align.AlignLeft | Align.AlignVCenter,
        Align.AlignRight | Align.AlignVCenter,
        Align.AlignTop | Align.AlignHCenter,
        Align.AlignBottom | Align.AlignHCenter,
    )
    for place, text in zip(places, letters, strict=True):
        write(painter, area, place, text)


def round_length(longest: float) -> float:
    """The longest of 1, 2, 5, 10, 20, … that fits."""
    decade = 10.0 ** math.floor(math.log10(longest))
    return max(step * decade for step in (1, 2, 5) if step * decade <= longest * (1 + 1e-9))


def scale_bar(painter: QPainter, area: QRectF, pixels_a_unit: float, unit: str) -> None:
    length = round_length(area.width() / 4 / pixels_a_unit)
    right, bottom = area.right() - _MARGIN - 2, area.bottom() - _MARGIN - 2
    left = right - length * pixels_a_unit
    ticks = [QLineF(x, bottom, x, bottom - 4) for x in (left, right)]
    line(painter, [QLineF(left, bottom, right, bottom), *ticks], QUIET_INK, 1)
    write(
        painter,
        area.adjusted(0, 0, 0, -10),
        Align.AlignRight | Align.AlignBottom,
        f"{length:g} {unit}",
        QUIET_INK,
    )


def histogram(painter: QPainter, area: QRectF, counts: np.ndarray, colour: QColor) -> None:
    """Heights go by the square root, and background, which would flatten the rest, is cut off."""
    ratio = painter.device().devicePixelRatio()
    width, height = max(int(area.width() * ratio), 1), max(int(area.height() * ratio), 1)
    heights = np.sqrt(counts)
    tallest = min(heights.max(), 1.5 * np.partition(heights, -2)[-2]) or heights.max() or 1
    columns = np.maximum.reduceat(heights, np.arange(width) * len(heights) // width)
    bars = np.arange(height)[::-1, None] < columns * height / tallest
    pixels = bars * np.uint32(colour.rgba())
    painter.drawImage(area, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied))
