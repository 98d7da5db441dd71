"""Pan, zoom and cursor. Panes that share one move together."""

from PySide6.QtCore import QObject, QPointF, Signal

ZOOM_RANGE = (0.5, 64.0)


class Viewport(QObject):
    changed = Signal()
    pointed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.pan = QPointF()
        """From the slice's centre to the pane's, in the slice's own lengths."""
        self.cursor: tuple[float, float] | None = None
        """The (row, column) under the pointer."""

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """`about`, measured like `pan`, stays where it is on screen."""
        zoom = min(max(self.zoom * factor, ZOOM_RANGE[0]), ZOOM_RANGE[1])
        if about is not None:
            self.pan = about + (self.pan - about) * (self.zoom / zoom)
        self.zoom = zoom
        self.changed.emit()

    def pan_by(self, shift: QPointF) -> None:
        self.pan = self.pan + shift
        self.changed.emit()

    def reset(self) -> None:
        self.zoom, self.pan = 1.0, QPointF()
        self.changed.emit()

    def point_at(self, cursor: tuple[float, float] | None) -> None:
        if cursor != self.cursor:
            self.cursor = cursor
            self.pointed.emit()
