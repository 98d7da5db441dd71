"""The iterative threshold, one step at a time."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg

from core.base.errors import UserError
from core.imaging.volume import Slice
from core.segmentation.threshold import Prepared, Segmented, prepare, segment
from core.views.catalogue import Picture
from gui.learn.chart import Chart, series_colour
from gui.learn.stage import ImageStage
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import label, row

_TIDYING = {
    "eroded": "Eroded: thin parts go",
    "tidied": "Grown back and filled",
    "region": "The large regions stay",
}


class ThresholdLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.step = self.add_slider("Step", 0, 0, self.redraw)
        self.step.setPageStep(1)
        self.reading = label(role="strong")
        self.add_control("", self.reading)
        self.brain_pane = self.pane("The brain, denoised, and what lies above the threshold")
        self.brain_pane.fill_labels = True
        self.chart = Chart("Grey level", "Pixels of the brain")
        content = row(self.brain_pane, self.chart)
        content.setStretch(0, 1)
        content.setStretch(1, 1)
        self.set_content(content)

    def computation(self) -> Callable[[Slice], tuple[Prepared, Segmented]]:
        def compute(image: Slice) -> tuple[Prepared, Segmented]:
            prepared = prepare(image.pixels)
            if not prepared.brain.any():
                raise UserError("No head shows on this slice. Choose another in Read.")
            return prepared, segment(prepared)

        return compute

    def present(self) -> None:
        image, (prepared, found) = self.result
        count = len(found.thresholds)
        self.step.setMaximum(count + len(_TIDYING) - 1)
        step = self.step.value()
        *earlier, threshold = found.thresholds[: step + 1]
        if step < count:
            region = prepared.enhanced > threshold
            self.reading.setText(f"Threshold {threshold:.1f}{', at rest' if step == count - 1 else ''}")
        else:
            name, words = list(_TIDYING.items())[step - count]
            region = getattr(found, name)
            self.reading.setText(words)
        picture = Picture(prepared.enhanced, levels=(0, 255), overlay=region.view(np.uint8))
        self.brain_pane.show_picture(picture, image)

        counts = np.bincount(prepared.enhanced[prepared.brain], minlength=256)
        self.chart.clear()
        for index, levels in enumerate(np.split(np.arange(256), [int(threshold) + 1])):
            if levels.size:
                brush, pen = series_colour(index), pg.mkPen(series_colour(index))
                self.chart.addItem(
                    pg.BarGraphItem(x=levels, height=counts[levels], width=1, brush=brush, pen=pen)
                )
        for value in earlier:
            self.chart.addLine(x=value, pen=THEME.colours.muted)
        self.chart.addLine(x=threshold, pen=pg.mkPen(series_colour(4), width=3))
