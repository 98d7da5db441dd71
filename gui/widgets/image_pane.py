"""One picture in true proportions, with pan, zoom, outlines, edge letters and a scale bar."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading
from core.views.colours import Window
from gui.theme import THEME
from gui.widgets import marks
from gui.widgets.drawing import Drawing, draw, draw_labels
from gui.widgets.marks import Align
from gui.widgets.viewport import Viewport

WHEEL_NOTCH = 120
ZOOM_A_NOTCH = 1.2
# Past this magnification single pixels are what the user is after.
_BLOCKY_SCALE = 6


class ImagePane(QWidget):
    """Points are (row, column) of the slice, whole at a pixel's centre, whatever the picture's resolution."""

    hovered = Signal(object)
    """A point, or None off the image."""
    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal(object)
    double_clicked = Signal()
    scrolled = Signal(int)
    levelled = Signal(QPointF)
    """A right-drag's step, in screen pixels."""

    def __init__(self, caption: str = "", viewport: Viewport | None = None) -> None:
        super().__init__()
        self.caption = caption
        self.viewport = viewport or Viewport()
        self.drawing: Drawing | None = None
        self.image: Slice | None = None
        self.labels: np.ndarray | None = None
        self.message = ""
        """Shown in the middle. It dims any picture behind it."""
        self.fill_labels = False
        self.show_letters = True
        self.show_scale = False
        self.field: tuple[float, float] | None = None
        """The width and height to fit, where that is not the slice's own."""
        self.decorations: list[Callable[[QPainter], None]] = []
        """Each paints over the image, in the widget's coordinates: see `to_widget`."""
        self.hovering: tuple[float, float] | None = None
        """The point under the pointer."""
        self._overlay: tuple[np.ndarray, object, tuple[QImage, QRectF] | None] | None = None
        self._shrunk: tuple[Drawing, QImage] | None = None
        self._basis = QTransform()
        self._last = QPointF()
        self._wheel = 0
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 60)
        self.viewport.changed.connect(self._moved)
        self.viewport.pointed.connect(self._moved)

    def show_slice(self, image: Slice, window: Window | None = None, inverted: bool = False) -> None:
        self.show_drawing(
            draw(Picture(image.pixels, Shading.WINDOWED), window, inverted), image, image.labels
        )

    def show_picture(
        self, picture: Picture, image: Slice | None = None, window: Window | None = None
    ) -> None:
        """`image` gives the proportions and the letters of a picture that covers it."""
        self.show_drawing(draw(picture, window), image, picture.overlay)

    def show_drawing(self, drawing: Drawing, image: Slice | None, labels: np.ndarray | None) -> None:
        self.drawing, self.labels, self.message = drawing, labels, ""
        self.image = image if drawing.picture.covers_slice else None
        self._basis = _basis(self.image) if self.image else QTransform()
        self.update()

    def show_message(self, text: str) -> None:
        self.drawing, self.image, self.labels, self.message = None, None, None, text
        self.update()

    def show_labels(self, labels: np.ndarray | None) -> None:
        self.labels, self._overlay = labels, None
        self.update()

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the slice, or else of the picture."""
        if self.image:
            return self.image.pixels.shape
        return self.drawing.picture.values.shape if self.drawing else (1, 1)

    @property
    def extent(self) -> tuple[float, float]:
        bounds = self._basis.mapRect(QRectF(0, 0, self.shape[1], self.shape[0]))
        return bounds.width(), bounds.height()

    @property
    def linked(self) -> bool:
        return self.drawing is not None and self.drawing.picture.covers_slice

    def caption_area(self) -> QRectF:
        return QRectF(0, 0, self.width(), THEME.scaled(24) if self.caption else 0)

    def image_area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, self.caption_area().height(), 0, 0)

    def magnification(self) -> float:
        """Screen pixels to a millimetre, or to a pixel where the file gives no spacing."""
        (width, height), area = self.field or self.extent, self.image_area()
        fitted = min(max(area.width(), 1) / width, max(area.height(), 1) / height)
        return fitted * self.viewport.zoom if self.linked else fitted

    def to_widget(self, point: tuple[float, float]) -> QPointF:
        return self._transform().map(QPointF(point[1] + 0.5, point[0] + 0.5))

    def to_slice(self, position: QPointF) -> tuple[float, float]:
        point = self._transform().inverted()[0].map(position)
        return point.y() - 0.5, point.x() - 0.5

    def centre_on(self, point: tuple[float, float]) -> None:
        self.viewport.pan_by((self.to_widget(point) - self.image_area().center()) / self.magnification())

    def holds(self, point: tuple[float, float]) -> bool:
        return all(-0.5 <= at < size - 0.5 for at, size in zip(point, self.shape, strict=True))

    def value_at(self, point: tuple[float, float]) -> float | None:
        if self.drawing is None or self.message or not self.holds(point):
            return None
        values = self.drawing.picture.values
        row, column = (int((point[n] + 0.5) * values.shape[n] / self.shape[n]) for n in range(2))
        return values[row, column].item()

    def marks_cursor(self) -> bool:
        """The pointer itself marks it in the pane that it is over."""
        return not self.underMouse()

    def sizeHint(self) -> QSize:
        return QSize(256, 256)

    def _moved(self) -> None:
        self.update()

    def _transform(self, shape: tuple[int, ...] | None = None) -> QTransform:
        """To the widget, from the pixel corners of an array of that shape that spans the slice."""
        (rows, columns), scale = self.shape, self.magnification()
        shape = shape or self.shape
        centre = self._basis.map(QPointF(columns / 2, rows / 2))
        if self.linked:
            centre += self.viewport.pan
        shift = self.image_area().center() - centre * scale
        stretch = QTransform.fromScale(columns / shape[1], rows / shape[0])
        return stretch * self._basis * QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.image_area()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            font = painter.font()
            font.setPixelSize(THEME.scaled(12))
            painter.setFont(font)
            if self.drawing:
                painter.save()
                painter.setClipRect(area)
                self._paint_picture(painter, self.drawing)
                self._paint_labels(painter, area)
                painter.resetTransform()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_marks(painter, area, self.drawing.picture)
                painter.restore()
            if self.message:
                painter.fillRect(area, QColor(0, 0, 0, 200))
                painter.setPen(marks.QUIET_INK)
                flags = Align.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(10, 4, -10, -4), flags, self.message)
            self.paint_frame(painter)

    def paint_frame(self, painter: QPainter) -> None:
        if self.caption:
            painter.fillRect(self.caption_area(), QColor(THEME.colours.panel))
            self.paint_caption(painter, self.caption_area().adjusted(8, 0, -8, 0))

    def paint_caption(self, painter: QPainter, area: QRectF) -> None:
        text = painter.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.setPen(QColor(THEME.colours.text))
        painter.drawText(area, Align.AlignVCenter, text)

    def _paint_picture(self, painter: QPainter, drawing: Drawing) -> None:
        image, transform = drawing.image, self._transform(drawing.indices.shape)
        scale = transform.m11() * self.devicePixelRatio()
        if scale < 0.4:
            # Painting samples four pixels, which would drop fine detail from an image this much larger.
            size = QSize(math.ceil(image.width() * scale), math.ceil(image.height() * scale))
            if not self._shrunk or self._shrunk[0] is not drawing or self._shrunk[1].size() != size:
                ignoring, smoothly = (
                    Qt.AspectRatioMode.IgnoreAspectRatio,
                    Qt.TransformationMode.SmoothTransformation,
                )
                self._shrunk = drawing, image.scaled(size, ignoring, smoothly)
            image = self._shrunk[1]
            transform = self._transform((image.height(), image.width()))
        anatomy = drawing.picture.shading is Shading.WINDOWED and transform.m11() < _BLOCKY_SCALE
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, anatomy or scale < 1.5)
        painter.setTransform(transform)
        painter.drawImage(0, 0, image)

    def _paint_labels(self, painter: QPainter, area: QRectF) -> None:
        if self.labels is None:
            return
        transform, ratio = self._transform(self.labels.shape), self.devicePixelRatio()
        key = transform, area, ratio, self.fill_labels
        if not self._overlay or self._overlay[0] is not self.labels or self._overlay[1] != key:
            visible = transform.inverted()[0].mapRect(area)
            scale = transform.m22() * ratio, transform.m11() * ratio
            thickness = round(ratio * (2 if area.height() > 450 else 1)) or 1
            self._overlay = (
                self.labels,
                key,
                draw_labels(self.labels, visible, scale, thickness, self.fill_labels),
            )
        if drawn := self._overlay[2]:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.setTransform(transform)
            painter.drawImage(drawn[1], drawn[0])

    def _paint_marks(self, painter: QPainter, area: QRectF, picture: Picture) -> None:
        if self.image and self.show_scale:
            marks.scale_bar(painter, area, self.magnification(), "mm" if self.image.spacing else "px")
        letters = self.image.geometry.letters if self.image and self.show_letters else None
        if picture.note:
            above_letter = area.adjusted(0, 0, 0, -painter.fontMetrics().height() if letters else 0)
            marks.write(painter, above_letter, Align.AlignLeft | Align.AlignBottom, picture.note)
        if self.linked and self.viewport.cursor and self.marks_cursor():
            at = self.to_widget(self.viewport.cursor)
            ways = (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1))
            marks.line(painter, [QLineF(at + way * 3, at + way * 8) for way in ways], marks.ACCENT_INK)
        for decorate in self.decorations:
            decorate(painter)
        if letters:
            marks.edge_letters(painter, area, letters)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            about = self.viewport.pan + (event.position() - self.image_area().center()) / self.magnification()
            self.viewport.zoom_by(ZOOM_A_NOTCH ** (turned / WHEEL_NOTCH), about if self.linked else None)
            return
        # Touch pads send fractions of a notch.
        self._wheel += turned
        if steps := int(self._wheel / WHEEL_NOTCH):
            self._wheel -= steps * WHEEL_NOTCH
            self.scrolled.emit(steps)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()
        if event.button() == Qt.MouseButton.LeftButton and self.drawing:
            self.pressed.emit(self.to_slice(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._last = event.position() - self._last, event.position()
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self.viewport.pan_by(-step / self.magnification())
        elif event.buttons() & Qt.MouseButton.RightButton:
            self.levelled.emit(step)
        elif event.buttons() & Qt.MouseButton.LeftButton and self.drawing:
            self.dragged.emit(self.to_slice(event.position()))
        point = self.to_slice(event.position())
        self.hover(point if self.drawing and self.holds(point) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.drawing:
            self.released.emit(self.to_slice(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def hover(self, point: tuple[float, float] | None) -> None:
        self.hovering = point
        self.viewport.point_at(point if self.linked else None)
        self.update()
        self.hovered.emit(point)


def _basis(image: Slice) -> QTransform:
    """From pixels to lengths in the slice's plane. It shears where a tilted gantry's slices are reformatted."""
    _, down, right = image.geometry.index_to_patient[:3, :3].T
    across = math.sqrt(right @ right)
    lean = float(down @ right) / across
    height = math.sqrt(max(down @ down - lean**2, 1e-12))
    return QTransform(across, 0, lean if abs(lean) > 1e-4 * height else 0, height, 0, 0)
