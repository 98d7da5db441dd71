"""One pane of Read: a view of a study's slice, which the tools work in."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from core.imaging.geometry import Plane
from core.imaging.measuring import Point
from core.views.catalogue import Shading, View
from core.views.kinds.plain import SliceView
from gui.icons import icon
from gui.read import annotations, wording
from gui.read.desk import Desk
from gui.read.rendering import Request, Result
from gui.read.tools import Enclosing
from gui.study import Study
from gui.theme import THEME
from gui.widgets.drawing import draw
from gui.widgets.image_pane import ImagePane
from gui.widgets.marks import Align
from gui.widgets.viewport import Viewport

# Until then the last slice's picture stays, so that scrolling does not flicker.
STALE_MS = 200
_LEVEL_PIXELS = 300
_KEY_PIXELS = 20
_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}

Modifier = Qt.KeyboardModifier


class ReadPane(ImagePane):
    activated = Signal()
    maximise_requested = Signal()
    chooser_requested = Signal()
    settings_requested = Signal()

    def __init__(self, desk: Desk, study: Study, viewport: Viewport, own_plane: Plane | None = None) -> None:
        super().__init__(viewport=viewport)
        self.desk, self.study, self.own_plane = desk, study, own_plane
        self.view: View = SliceView()
        self.request: Request | None = None
        self.result: Result | None = None
        """None while the picture on show is not yet that of `request`."""
        self.is_active = False
        self.is_anonymous = False
        """Leaves identity out even while it is not hidden, as an export must."""
        self.has_outline = False
        self._is_keyed = False
        self._stale = QTimer(self, singleShot=True, interval=STALE_MS)
        self._stale.timeout.connect(lambda: self.veil("Computing…"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.decorations.append(self._annotate)
        self.dragged.connect(self._drag)
        self.released.connect(self._release)
        self.scrolled.connect(self.step)
        self.levelled.connect(self.level)

    @property
    def plane(self) -> Plane:
        return self.own_plane or self.study.plane

    @property
    def is_plain(self) -> bool:
        return isinstance(self.view, SliceView)

    @property
    def is_beyond(self) -> bool:
        return self.desk.link.active and self.desk.link.beyond is self.study

    def set_view(self, view: View) -> None:
        self.view, self.caption = view, view.caption()
        self.setAccessibleName(f"Pane: {self.caption}")

    def await_result(self, request: Request) -> None:
        old, self.request, self.result = self.request, request, None
        if old is None or (old.volume, old.plane, old.view.name) != (
            request.volume,
            request.plane,
            request.view.name,
        ):
            self.show_message("")
        if not self._stale.isActive():
            self._stale.start()

    def show_result(self, result: Result) -> None:
        self._stale.stop()
        self.result, self.has_outline = result, result.has_outline
        if result.drawing is None:
            self.show_message(result.message)
        else:
            self.show_drawing(result.drawing, self.study.slice(self.plane), None)
            self.restyle()

    def show_nothing(self, reason: str) -> None:
        self._stale.stop()
        self.request = self.result = None
        self.show_message(reason)

    def veil(self, text: str) -> None:
        self.message = text
        self.update()

    def restyle(self) -> None:
        """Bring the window, the outline and the marks up to date, without computing the view again."""
        study, display, drawing = self.study, self.desk.display, self.drawing
        if drawing and study.scan:
            if drawing.picture.shading is Shading.WINDOWED and drawing.display != (
                study.window,
                study.inverted,
            ):
                self.drawing = draw(drawing.picture, study.window, study.inverted)
            self.show_scale = self.is_plain and display.annotations.value
            self.fill_labels = display.fill_mask.value
            self._choose_labels()
        self.update()

    def _choose_labels(self) -> None:
        assert self.drawing
        picture, tools = self.drawing.picture, self.desk.tools
        self.labels = None if self.has_outline else picture.overlay
        is_drawn_on = tools.tool.outlines and self.linked and picture.shading is not Shading.LABELS
        if not (self.has_outline or is_drawn_on):
            return
        gesture = tools.gesture
        if (
            gesture
            and gesture.labels is not None
            and (gesture.study, gesture.plane) == (self.study, self.plane)
        ):
            self.show_labels(gesture.labels)
        elif (zones := self.study.zones(self.plane)) is not None and self.has_outline:
            self.labels, self.fill_labels = zones, True
        elif self.desk.display.show_mask.value:
            self.labels = self.study.slice(self.plane).labels

    def step(self, slices: int) -> None:
        self.activated.emit()
        self.study.scroll(slices, self.plane)

    def level(self, step: QPointF) -> None:
        """Right widens the window, and down darkens the image."""
        low, high = self.study.window
        middle = (low + high) / 2 + step.y() * (high - low) / _LEVEL_PIXELS
        half = (high - low) / 2 * math.exp(step.x() / _LEVEL_PIXELS)
        if 1e-6 * abs(middle) + 1e-30 < half < 1e30:
            self.study.set_window((middle - half, middle + half))

    def reading(self) -> str:
        """The value under the cursor."""
        point = self.viewport.cursor if self.linked else self.hovering
        value = self.value_at(point) if point and self.result else None
        return "" if value is None or not self.drawing else wording.pixel_value(self.drawing.picture, value)

    def marks_cursor(self) -> bool:
        return self._is_keyed or super().marks_cursor()

    def histogram_area(self) -> QRectF:
        height = min(THEME.scaled(64), self.height() // 5) if self.desk.display.histograms.value else 0
        return QRectF(0, self.height() - height, self.width(), height)

    def image_area(self) -> QRectF:
        return super().image_area().adjusted(0, 0, 0, -self.histogram_area().height())

    def settings_area(self) -> QRectF:
        side = self.caption_area().height() if self.view.__struct_fields__ else 0
        return QRectF(self.width() - side, 0, side, side)

    def paint_caption(self, painter: QPainter, area: QRectF) -> None:
        gear, metrics = self.settings_area(), painter.fontMetrics()
        if not gear.isEmpty():
            painter.setOpacity(0.6)
            icon("settings").paint(painter, gear.adjusted(5, 5, -5, -5).toRect())
            painter.setOpacity(1)
            area.setRight(gear.left())
        if reading := self.reading():
            painter.setPen(QColor(THEME.colours.accent))
            painter.drawText(area, Align.AlignVCenter | Align.AlignRight, reading)
            area.adjust(0, 0, -metrics.horizontalAdvance(reading) - 4, 0)
        area.adjust(0, 0, -16, 0)
        super().paint_caption(painter, area)
        left = area.left() + min(metrics.horizontalAdvance(self.caption), area.width()) + 3
        icon("down").paint(painter, QRectF(left, area.center().y() - 5, 11, 11).toRect())

    def paint_frame(self, painter: QPainter) -> None:
        super().paint_frame(painter)
        if self.drawing and not self.message and self.desk.display.histograms.value:
            annotations.histogram(painter, self.histogram_area(), self.drawing)
        if self.is_active:
            painter.setPen(QPen(QColor(THEME.colours.accent if self.hasFocus() else THEME.colours.faint), 1))
            painter.drawRect(QRectF(self.rect()).adjusted(0, 0, -1, -1))

    def _annotate(self, painter: QPainter) -> None:
        annotations.annotate(painter, self)

    def _drag(self, point: Point) -> None:
        self.desk.tools.drag(self, point)

    def _release(self, _: Point) -> None:
        self.desk.tools.release()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.activated.emit()
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.activated.emit()
        super().mousePressEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.settings_area().contains(event.position()):
            self.settings_requested.emit()
        elif self.caption_area().contains(event.position()):
            self.chooser_requested.emit()
        elif self.image_area().contains(event.position()):
            self.desk.tools.press(self, self.to_slice(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._is_keyed = False
        is_cross = self.linked and self.image_area().contains(event.position())
        is_cross = is_cross and self.desk.tools.name.value not in ("pointer", "level", "pan")
        self.setCursor(Qt.CursorShape.CrossCursor if is_cross else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tools = self.desk.tools
        if event.button() != Qt.MouseButton.LeftButton:
            super().mouseDoubleClickEvent(event)
        elif isinstance(tools.gesture, Enclosing):
            tools.finish()
        elif tools.tool.outlines and self.linked:
            self.mousePressEvent(event)
        else:
            self.maximise_requested.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held, tools = Qt.Key(event.key()), event.modifiers(), self.desk.tools
        if not self.study.scan:
            super().keyPressEvent(event)
        elif key in _ARROWS:
            self._arrow(*_ARROWS[key], held)
        elif key == Qt.Key.Key_Space and not event.isAutoRepeat():
            tools.tap(self, self._key_cursor(0, 0))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            tools.finish()
        else:
            super().keyPressEvent(event)

    def _arrow(self, down: int, right: int, held: Qt.KeyboardModifier) -> None:
        step = QPointF(right, down) * _KEY_PIXELS
        if held & Modifier.ShiftModifier:
            stride = 10 if held & Modifier.ControlModifier else 1
            point = self._key_cursor(down * stride, right * stride)
            if self.desk.tools.gesture and self.desk.tools.gesture.is_held:
                self._drag(point)
        elif held & Modifier.ControlModifier:
            self.viewport.pan_by(step / self.magnification())
        elif held & Modifier.AltModifier:
            self.level(step)
        else:
            self.step(right - down)

    def _key_cursor(self, down: int, right: int) -> Point:
        start = (self.viewport.cursor if self.linked else self.hovering) or self.to_slice(
            self.image_area().center()
        )
        row = min(max(round(start[0]) + down, 0), self.shape[0] - 1)
        column = min(max(round(start[1]) + right, 0), self.shape[1] - 1)
        self._is_keyed = True
        self.hover((row, column))
        return row, column
