"""The wavelet and Slantlet sub-bands side by side, over the filters that make them."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
import pywt

from core.imaging.volume import Slice
from core.transforms.slantlet import filter_bank
from core.views.catalogue import Picture
from core.views.kinds.slantlet import SlantletView
from core.views.kinds.wavelet import WaveletView
from gui.learn.chart import SYMBOLS, Chart, series_colour
from gui.learn.stage import ImageStage
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import column, row

_BANDS = {
    "All": "all",
    "Blurred copy": "LL",
    "Horizontal edges": "LH",
    "Upright edges": "HL",
    "Corners": "HH",
}
_NAMES = ("Daubechies wavelet", "Slantlet")


class WaveletLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.scales = self.add_choice("Scales", {str(count): count for count in (1, 2, 3, 4)})
        self.scales.setCurrentText("2")
        self.band = self.add_choice("Sub-band", _BANDS)
        self.panes = [self.pane(name) for name in _NAMES]
        self.chart = Chart("The coarsest detail filter, pixel by pixel", "Weight")
        content = column(row(*self.panes), self.chart)
        content.setStretch(0, 2)
        content.setStretch(1, 1)
        self.set_content(content)

    def computation(self) -> Callable[[Slice], list[tuple[Picture, np.ndarray]]]:
        scales, band = self.scales.currentData(), self.band.currentData()
        wavelet, slantlet = WaveletView(band=band, level=scales), SlantletView(band=band, scales=scales)
        return lambda image: [
            (wavelet.render(image), pywt.upcoef("d", [1.0], wavelet.wavelet, scales)),
            (slantlet.render(image), filter_bank(scales)[1].taps),
        ]

    def present(self) -> None:
        image, transforms = self.result
        self.chart.clear()
        for index, (picture, taps) in enumerate(transforms):
            self.panes[index].show_picture(picture, image)
            self.chart.plot(
                taps,
                name=f"{_NAMES[index]}: {len(taps)} pixels",
                pen=pg.mkPen(series_colour(index), width=2),
                symbol=SYMBOLS[index],
                symbolSize=THEME.scaled(7),
                symbolBrush=series_colour(index),
                symbolPen=None,
            )
        self.chart.setXRange(0, 1.3 * max(len(taps) for _, taps in transforms))
