"""A classifier's regions over two features."""

import html
from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QComboBox

from core.datasets.dataset import Dataset
from core.evaluation.run import Run
from core.evaluation.teaching import DecisionMap, decision_map, example_run, first_columns
from core.learning.catalogue import CLASSIFIERS
from gui.learn.chart import SYMBOLS, Chart, series_colour
from gui.learn.stage import DataStage, refill
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import column, label, panel, row

_REGION_ALPHA = 70


class RegionLesson(DataStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._run: Run | None = None
        self.classifier = self.add_choice(
            "Classifier", {each.title: each.name for each in CLASSIFIERS}, self._map
        )
        self.features = QComboBox(), QComboBox()
        side = column(margin=10, spacing=4)
        for title, box in zip(("Across", "Up"), self.features, strict=True):
            box.setAccessibleName(f"Feature {title.lower()}")
            box.setMaxVisibleItems(20)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.currentIndexChanged.connect(self._map)
            side.addLayout(column(label(title, "muted"), box, spacing=2))
        self.learned, self.held_out = label(role="figure"), label(role="figure")
        self._heading = label(role="small", wrap=True)
        learned_words = label("right on the images that it learned", wrap=True)
        held_out_words = label("right on images held out", wrap=True)
        side.addLayout(column(None, self.learned, learned_words, None, spacing=0))
        side.addLayout(column(self.held_out, held_out_words, self._heading, None, spacing=0))
        card = panel(side, "card")
        card.setFixedWidth(THEME.scaled(260))
        self.chart = Chart()
        self.set_content(row(self.chart, card))

    def computation(self) -> Callable[[Dataset], Run]:
        self.state.jobs.cancel_lane(self.chart)
        return example_run

    def present(self) -> None:
        run = self.result
        if run is not self._run:
            self._run = run
            for box, first in zip(self.features, first_columns(run), strict=True):
                refill(box, run.columns, first)
        self._heading.setText(run.heading)
        self._map()

    def _map(self) -> None:
        if self.result is not None:
            columns = self.features[0].currentIndex(), self.features[1].currentIndex()
            work = partial(decision_map, self.result, columns, CLASSIFIERS[self.classifier.currentData()]())
            self.state.jobs.start(work, self._draw, lane=self.chart, title="Training")

    def _draw(self, found: DecisionMap) -> None:
        run: Run = self.result
        self.learned.setText(f"{found.learned_accuracy:.0%}")
        self.held_out.setText(f"{found.held_out_accuracy:.0%}")
        self.chart.clear()
        self.chart.name_axes(*(box.currentText() for box in self.features))
        tints = [series_colour(index, _REGION_ALPHA).getRgb() for index in range(len(run.classes))]
        regions = pg.ImageItem(np.array(tints, np.uint8)[found.regions], axisOrder="row-major")
        regions.setRect(*found.low, *(found.high - found.low))
        self.chart.addItem(regions)
        for index, name in enumerate(run.classes):
            marks = pg.ScatterPlotItem(
                pos=found.points[run.labels == index],
                name=html.escape(name),
                symbol=SYMBOLS[index % len(SYMBOLS)],
                size=THEME.scaled(10 if len(run.labels) < 500 else 5),
                brush=series_colour(index),
                pen=THEME.colours.panel,
            )
            self.chart.addItem(marks)
        self.chart.setRange(
            xRange=(found.low[0], found.high[0]), yRange=(found.low[1], found.high[1]), padding=0
        )
