"""The bar under the panes: the slice, with marks for the lesion and for gaps, and the fourth axis."""

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from core.views.colours import label_colour
from gui.read.desk import Desk
from gui.theme import THEME
from gui.widgets.basics import label, row, styled

_HANDLE = 14


class SliceSlider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.lesion: tuple[int, ...] = ()
        self.gaps: list[int] = []
        self.setAccessibleName(name)

    def show_place(self, place: int, count: int) -> None:
        with QSignalBlocker(self):
            self.setRange(0, count - 1)
            self.setValue(place)
        self.setEnabled(count > 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.maximum():
            return
        step = (self.width() - _HANDLE) / self.maximum()
        width = max(step, 2)
        with QPainter(self) as painter:
            for places, top, colour in (
                (self.lesion, self.height() - 2, label_colour(1)),
                (self.gaps, 0, THEME.colours.text),
            ):
                for place in places:
                    painter.fillRect(
                        QRectF(_HANDLE / 2 + place * step - width / 2, top, width, 2), QColor(colour)
                    )


class Navigator(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.slices, self.volumes = SliceSlider("Slice"), SliceSlider("Volume")
        self.slices.setToolTip("Marks below show the outline's slices, and marks above the missing ones")
        self.slices.setMinimumHeight(22)
        self.volumes.setFixedWidth(120)
        self.slice_text, self.volume_text = label(role="muted"), label(role="muted")
        layout = row(self.slices, self.slice_text, self.volumes, self.volume_text, spacing=10)
        layout.setContentsMargins(10, 3, 10, 3)
        styled(self, "panel").setLayout(layout)
        self.slices.valueChanged.connect(lambda index: desk.study.go_to(index))
        self.volumes.valueChanged.connect(lambda index: desk.study.move(desk.study.voxel, volume_index=index))
        desk.follow(self._refresh)
        THEME.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        for sizes in desk.sizes.values():
            sizes.changed.connect(self._mark)
        self.hide()

    def _refresh(self) -> None:
        study = self._desk.study
        index, depth = (study.index(), study.depth()) if study.scan else (0, 1)
        volumes = len(study.scan.volumes) if study.scan else 1
        self.slices.show_place(index, depth)
        self.volumes.show_place(study.volume_index, volumes)
        for text, noun, place, count in (
            (self.slice_text, "Slice", index, depth),
            (self.volume_text, "Volume", study.volume_index, volumes),
        ):
            text.setFixedWidth(text.fontMetrics().horizontalAdvance(f"{noun} {count} / {count} "))
            text.setText(f"{noun} {place + 1} / {count}")
        for part in (self.volumes, self.volume_text):
            part.setVisible(volumes > 1)
        self.setVisible(depth > 1 or volumes > 1 or study.partial)
        self._mark()

    def _mark(self) -> None:
        study = self._desk.study
        self.slices.lesion = self._desk.sizes[study].survey.slices
        self.slices.gaps = study.gaps() if study.scan else []
        self.slices.update()
