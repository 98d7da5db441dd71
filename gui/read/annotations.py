"""What Read paints over a pane's picture: corner text, the crosshair, rulers, diameters and the tool."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.base.palette import YELLOW
from core.imaging.measuring import Point
from core.views.catalogue import Shading
from core.views.colours import label_colour, levels_of
from gui.read import wording
from gui.read.tools import Brushing, Enclosing, Measuring, rulers_on
from gui.theme import THEME
from gui.widgets import marks
from gui.widgets.drawing import Drawing
from gui.widgets.marks import ACCENT_INK, INK, QUIET_INK, WARNING_INK, Align

if TYPE_CHECKING:
    from gui.read.pane import ReadPane

RULER_INK = QColor(YELLOW)
# A smaller pane has room for the image and little else.
_ROOMY = 300
_CROSSHAIR_GAP = 12

Lines = list[tuple[str, QColor]]


def annotate(painter: QPainter, pane: "ReadPane") -> None:
    if not (pane.study.scan and pane.image and pane.drawing):
        return
    display, area = pane.desk.display, pane.image_area()
    taken: list[QRectF] = []
    is_roomy = min(area.width(), area.height()) >= THEME.scaled(_ROOMY)
    if pane.own_plane and display.annotations.value and not pane.desk.tools.tool.outlines:
        _crosshair(painter, pane)
    if pane.is_plain:
        _corners(painter, pane, is_roomy)
        if (
            is_roomy
            and display.diameters.value
            and display.show_mask.value
            and not pane.desk.tools.tool.outlines
        ):
            _diameters(painter, pane, taken)
    else:
        _stack(painter, area, Align.AlignLeft | Align.AlignTop, _legend(pane.drawing.picture.label_names))
    gesture = pane.desk.tools.gesture
    for ruler, ends in rulers_on(pane) if pane.is_plain or pane.is_active else ():
        if not (isinstance(gesture, Measuring) and gesture.taken is ruler):
            _ruler(painter, pane, ends, ruler.length, taken)
    _tool(painter, pane, taken)


def corner_texts(pane: "ReadPane", is_roomy: bool) -> dict[Qt.AlignmentFlag, Lines]:
    study, desk = pane.study, pane.desk
    assert study.scan
    header, geometry = study.scan.header, study.volume.geometry
    who: Lines = [("Synthetic", WARNING_INK)] if header.synthetic else []
    where: Lines = []
    how: Lines = []
    if desk.display.annotations.value:
        is_compared = desk.display.mode.value == "compare"
        if is_roomy or is_compared:
            name = desk.library.title(study.series) if study.series else ""
            patient, date = (
                desk.state.name_for(text, "")
                for text in (header.patient and f"ID {header.patient}", header.date)
            )
            who += [(text, QUIET_INK) for text in (patient, name, date) if text and not pane.is_anonymous]
        if study.partial:
            where.append(("Loading…", WARNING_INK))
        elif study.depth(pane.plane) > 1:
            where.append((f"{study.index(pane.plane) + 1} / {study.depth(pane.plane)}", INK))
        if len(study.scan.volumes) > 1:
            where.append((f"Volume {study.volume_index + 1}", INK))
        if geometry.has_orientation and (is_roomy or pane.own_plane):
            where.append((pane.plane.capitalize(), QUIET_INK))
        low, high = study.window
        level, width = (wording.number(value) for value in ((low + high) / 2, high - low))
        how = [(f"W {width}  L {level}", QUIET_INK)] if is_roomy else []
        if is_compared and study is desk.link.compared:
            how += [(desk.link.basis if desk.link.active else "Not linked", ACCENT_INK)]
    if desk.link.different_patients:
        who.append(("Different patient IDs", WARNING_INK))
    if study.overlay and study.zones(pane.plane) is not None:
        how += _legend(study.overlay.names)[::-1]
    return {
        Align.AlignLeft | Align.AlignTop: who,
        Align.AlignRight | Align.AlignTop: where,
        Align.AlignLeft | Align.AlignBottom: how,
    }


def histogram(painter: QPainter, area: QRectF, drawing: Drawing) -> None:
    """Over the colour scale's range, whose ends are written below it."""
    counts, ends = drawing.histogram, levels_of(drawing.picture, drawing.display[0])
    if drawing.picture.shading is Shading.LABELS:
        counts = counts[: max(int(np.flatnonzero(counts).max(initial=0)), 1) + 1]
        ends = 0, len(counts) - 1
    painter.fillRect(area, QColor(THEME.colours.panel))
    font = painter.font()
    font.setPixelSize(THEME.scaled(10))
    painter.setFont(font)
    inner = area.adjusted(6, 3, -6, -1)
    marks.histogram(painter, inner.adjusted(0, 0, 0, -THEME.scaled(12)), counts, QColor(THEME.colours.accent))
    painter.setPen(QColor(THEME.colours.muted))
    for side, end in zip((Align.AlignLeft, Align.AlignRight), ends, strict=True):
        painter.drawText(inner, side | Align.AlignBottom, wording.number(end))


def _legend(names: tuple[str, ...]) -> Lines:
    return [(f"■ {name}", QColor(label_colour(label))) for label, name in enumerate(names, start=1)]


def _corners(painter: QPainter, pane: "ReadPane", is_roomy: bool) -> None:
    area = pane.image_area()
    has_letters = pane.image is not None and pane.image.geometry.has_orientation
    for place, lines in corner_texts(pane, is_roomy).items():
        corner = area.adjusted(0, 0, -area.width() / 4, 0) if place & Align.AlignLeft else area
        # The middle of each edge is kept for its letter.
        _stack(painter, corner, place, lines, area.center().x() - 8 if has_letters else None)


def _stack(
    painter: QPainter, area: QRectF, place: Qt.AlignmentFlag, lines: Lines, first_ends: float | None = None
) -> None:
    step = painter.fontMetrics().height() * (1 if place & Align.AlignTop else -1)
    for row, (text, colour) in enumerate(lines):
        room = area.translated(0, row * step)
        if first_ends and not row and place & Align.AlignLeft:
            room.setRight(first_ends)
        marks.write(painter, room, place, text, colour)


def _crosshair(painter: QPainter, pane: "ReadPane") -> None:
    assert pane.image
    position = pane.study.volume.geometry.to_patient(pane.study.voxel)
    _, row, column = pane.image.geometry.to_index(position).tolist()
    centre, (rows, columns) = pane.to_widget((row, column)), pane.shape
    arms = []
    for end in ((row, -0.5), (row, columns - 0.5), (-0.5, column), (rows - 0.5, column)):
        arm = QLineF(centre, pane.to_widget(end))
        if arm.length() > _CROSSHAIR_GAP:
            arms.append(QLineF(arm.pointAt(_CROSSHAIR_GAP / arm.length()), arm.p2()))
    painter.setPen(QPen(ACCENT_INK, 1))
    painter.setOpacity(0.7)
    painter.drawLines(arms)
    painter.setOpacity(1)


def _diameters(painter: QPainter, pane: "ReadPane", taken: list[QRectF]) -> None:
    section = pane.desk.sizes[pane.study].section
    if section is None or pane.plane is not pane.study.plane or pane.study.zones(pane.plane) is not None:
        return
    lines = [
        QLineF(pane.to_widget(each.start), pane.to_widget(each.end))
        for each in (section.longest, section.perpendicular)
    ]
    painter.setPen(QPen(INK, 1, Qt.PenStyle.DashLine))
    painter.drawLines(lines)
    ends = [end for line in lines for end in (line.p1(), line.p2())]
    corner = QPointF(max(end.x() for end in ends), max(end.y() for end in ends))
    marks.write_beside(painter, pane.image_area(), corner, wording.diameters(section), INK, taken)


def _ruler(
    painter: QPainter, pane: "ReadPane", ends: tuple[Point, Point], length: float, taken: list[QRectF]
) -> None:
    line = QLineF(*map(pane.to_widget, ends))
    normal = line.normalVector().unitVector() if line.length() else QLineF(0, 0, 0, 1)
    tick = QPointF(normal.dx(), normal.dy()) * 4
    marks.line(
        painter, [line, *(QLineF(end - tick, end + tick) for end in (line.p1(), line.p2()))], RULER_INK
    )
    beside = max(line.p1(), line.p2(), key=QPointF.x)
    marks.write_beside(
        painter, pane.image_area(), beside, wording.length(length, pane.study.unit), RULER_INK, taken
    )


def _tool(painter: QPainter, pane: "ReadPane", taken: list[QRectF]) -> None:
    tools, cursor = pane.desk.tools, pane.viewport.cursor
    gesture = tools.gesture if tools.gesture and tools.gesture.pane is pane else None
    if isinstance(gesture, Measuring):
        _ruler(painter, pane, (gesture.start, gesture.last), gesture.ruler.length, taken)
    elif isinstance(gesture, Enclosing):
        corners = [pane.to_widget(point) for point in [*gesture.corners, *([cursor] if cursor else [])]]
        marks.line(
            painter, [QLineF(*pair) for pair in pairwise(corners)], QColor(label_colour(tools.label.value))
        )
        painter.drawEllipse(corners[0], 4, 4)
    elif tools.tool.gesture is Brushing and cursor and pane.hovering:
        radius = tools.radius.value * pane.magnification()
        painter.setPen(
            QPen(INK, 1, Qt.PenStyle.DashLine if tools.name.value == "eraser" else Qt.PenStyle.SolidLine)
        )
        painter.drawEllipse(pane.to_widget(cursor), radius, radius)
