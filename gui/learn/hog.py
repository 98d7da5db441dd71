"""The votes of one HOG cell, at each level of the pyramid."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg

from core.imaging.volume import Slice
from core.transforms.hog import cell_histograms
from core.transforms.pyramid import cut_patches, pyramid_levels
from core.views.catalogue import Picture
from core.views.kinds.hog import HogView
from gui.learn.chart import Chart, series_colour
from gui.learn.stage import ImageStage
from gui.state import State
from gui.widgets.basics import column, row

_PYRAMID = HogView()


class HogLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.level = self.add_choice("Level", {f"{size} × {size} pixels": size for size in _PYRAMID.sizes})
        self.level_pane, self.pyramid_pane = self.pane("One level, with its cells"), self.pane("The pyramid")
        self.chart = Chart("Direction of the gradient, in degrees", "Votes")
        step = 180 / _PYRAMID.bins
        self.bars = pg.BarGraphItem(
            x=np.arange(step / 2, 180, step),
            height=0,
            width=0.9 * step,
            brush=series_colour(0),
            pen=pg.mkPen(None),
        )
        self.chart.addItem(self.bars)
        self.chart.getAxis("bottom").setTickSpacing(45, 45)
        side = column(self.pyramid_pane, self.chart)
        content = row(self.level_pane, side)
        for layout in (side, content):
            layout.setStretch(0, 1)
            layout.setStretch(1, 1)
        self.set_content(content)
        self.level_pane.picked.connect(self._show_votes)

    def computation(self) -> Callable[[Slice], tuple[Picture, Picture, np.ndarray]]:
        size = self.level.currentData()

        def compute(image: Slice) -> tuple[Picture, Picture, np.ndarray]:
            patches = cut_patches(pyramid_levels(image.pixels, [size]), _PYRAMID.patch)
            cells = cell_histograms(patches, _PYRAMID.cell, _PYRAMID.bins)
            count = size // _PYRAMID.patch
            by_patch = cells.reshape(count, count, *cells.shape[1:])
            votes = by_patch.swapaxes(1, 2).reshape(count * cells.shape[1], -1, _PYRAMID.bins)
            return HogView(sizes=(size,)).render(image), HogView(show="patches").render(image), votes

        return compute

    def present(self) -> None:
        _, (level, pyramid, votes) = self.result
        self.level_pane.show_picture(level)
        self.pyramid_pane.show_picture(pyramid)
        # A patch is a little wider than its whole cells, so the cells do not tile the level.
        across = _PYRAMID.patch // _PYRAMID.cell
        zoom = len(level.values) * across // (len(votes) * _PYRAMID.patch)
        starts = [at // across * _PYRAMID.patch + at % across * _PYRAMID.cell for at in range(len(votes))]
        spans = [range(zoom * start, zoom * (start + _PYRAMID.cell)) for start in starts]
        self.level_pane.offer_cells(spans, spans, first=(len(spans) // 2, len(spans) // 6))
        self.chart.setYRange(0, float(votes.max()) or 1)
        self._show_votes()

    def _show_votes(self) -> None:
        _, (_, _, votes) = self.result
        self.bars.setOpts(height=votes[self.level_pane.cell])
