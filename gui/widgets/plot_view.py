"""A report's plot in the window. It is drawn in a job, at the panel's size and in the theme's colours."""

from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.reports.plot import Look, Plot, plot_pixels
from gui.jobs import Jobs
from gui.theme import THEME

_DPI = 96
_SETTLE_MS = 40


class PlotView(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.image: QImage | None = None
        self._jobs = jobs
        self._drawn: object = None
        self._delay = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._delay.timeout.connect(self._draw)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_plot(self, plot: Plot | None) -> None:
        self._jobs.cancel_lane(self)
        self.plot, self.image, self._drawn = plot, None, None
        self.setAccessibleName(plot.title if plot else "")
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 160)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Only a plot that shows is drawn, and only once a drag of the window's edge has paused.
        if self.plot and self._drawn != self._wanted():
            self._delay.start()
        if self.image:
            with QPainter(self) as painter:
                painter.drawImage(0, 0, self.image)

    def _wanted(self) -> object:
        return self.size(), self.devicePixelRatio(), THEME.colours, THEME.type_px

    def _draw(self) -> None:
        if self.plot is None or self._drawn == self._wanted():
            return
        self._drawn = self._wanted()
        colours = THEME.colours
        look = Look(
            colours.panel,
            colours.text,
            colours.muted,
            colours.border,
            colours.accent,
            colours.warning,
            colours.series,
        )
        work = partial(_image, self.plot, look, self.size(), self.devicePixelRatio(), THEME.scaled(_DPI))
        self._jobs.start(work, self._show, lane=self)

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()


def _image(plot: Plot, look: Look, size: QSize, ratio: float, dpi: float) -> QImage:
    pixels = plot_pixels(plot, look, round(size.width() * ratio), round(size.height() * ratio), dpi * ratio)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(ratio)
    return image
