"""One threshold on a class's score: its confusion matrix and its point on the ROC curve."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.datasets.dataset import Dataset
from core.evaluation.insights import roc_curves
from core.evaluation.metrics import CLASS_METRICS, by_class
from core.evaluation.run import Run
from core.evaluation.scores import predictions_of
from core.evaluation.teaching import confusion_at, example_run, first_columns, rerun_on
from gui.learn.chart import SYMBOLS, Chart, series_colour
from gui.learn.stage import DataStage, refill
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import column, label, panel, row
from gui.widgets.confusion import ConfusionMatrix

_STEPS = 100
_REST = "the rest"


class ConfusionLesson(DataStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._run: Run | None = None
        self.judged: Run | None = None
        self.feature = self.add_choice("Feature", {}, self._judge)
        self.feature.setFixedWidth(THEME.scaled(170))
        self.feature.view().setMinimumWidth(THEME.scaled(340))
        self.wanted = self.add_choice("Find", {}, self._draw)
        self.wanted.setMinimumWidth(THEME.scaled(110))
        self.threshold = self.add_slider("Threshold", 0, _STEPS, self._count)
        self.scores, self.roc = Chart("Score"), Chart("1 − specificity", "Sensitivity")
        self.line = pg.InfiniteLine(movable=True, bounds=(0, 1), pen=pg.mkPen(series_colour(4), width=4))
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.sigDragged.connect(lambda: self.threshold.setValue(round(self.line.value() * _STEPS)))
        self.point = pg.ScatterPlotItem(size=THEME.scaled(14), brush=series_colour(4), pen=None)
        self.matrix = ConfusionMatrix(selectable=False)
        self.reading, self._heading = label(role="strong", wrap=True), label(role="small", wrap=True)
        card = panel(column(self.matrix, self.reading, self._heading, None, margin=10), "card")
        lower = row(card, self.roc)
        content = column(self.scores, lower)
        for layout, shares in ((lower, (1, 1)), (content, (2, 3))):
            for place, share in enumerate(shares):
                layout.setStretch(place, share)
        self.set_content(content)
        self.threshold.setValue(_STEPS // 2)

    def computation(self) -> Callable[[Dataset], Run]:
        self.state.jobs.cancel_lane(self.scores)
        self.judged = None
        return example_run

    def present(self) -> None:
        run: Run = self.result
        if run is not self._run:
            self._run = run
            refill(self.feature, run.columns, first_columns(run)[0])
            refill(self.wanted, run.classes, len(run.classes) // 2)
        self._judge()

    def _judge(self) -> None:
        def done(judged: Run) -> None:
            self.judged = judged
            self._draw()

        if self.result is not None:
            work = partial(
                rerun_on, self.result, [self.feature.currentIndex()], self.result.recipe.classifier
            )
            self.state.jobs.start(work, done, lane=self.scores)

    def _draw(self) -> None:
        if (run := self.judged) is None:
            return
        wanted, name = self.wanted.currentIndex(), self.wanted.currentText()
        self._heading.setText(run.heading)
        self.scores.clear()
        self.scores.name_axes(f"Each image's score for {name}", "")
        spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(run.truth))
        for index, rows in enumerate((run.truth == wanted, run.truth != wanted)):
            marks = pg.ScatterPlotItem(
                run.probabilities[rows, wanted],
                spread[rows] - index,
                symbol=SYMBOLS[index],
                size=THEME.scaled(8),
                brush=series_colour(index, 190),
                pen=None,
            )
            self.scores.addItem(marks)
        self.scores.getAxis("left").setTicks([[(0, name), (-1, _REST)]])
        self.scores.addItem(self.line)
        self.scores.setRange(xRange=(0, 1), yRange=(-1.4, 0.4))
        self.roc.clear()
        self.roc.plot([0, 1], [0, 1], pen=pg.mkPen(THEME.colours.faint, style=Qt.PenStyle.DashLine))
        self.roc.plot(*roc_curves(predictions_of(run))[name], pen=pg.mkPen(series_colour(0), width=2))
        self.roc.addItem(self.point)
        self._count()

    def _count(self) -> None:
        threshold = self.threshold.value() / _STEPS
        self.line.setValue(threshold)
        if self.judged is None:
            return
        counts = confusion_at(self.judged, self.wanted.currentIndex(), threshold)
        rates = {name: float(values[0]) for name, values in by_class(counts).items()}
        self.matrix.set_counts((self.wanted.currentText(), _REST), counts)
        self.point.setData([rates["false_positive_rate"]], [rates["sensitivity"]])
        shown = (f"{CLASS_METRICS[name].lower()} {rates[name]:.0%}" for name in list(CLASS_METRICS)[:3])
        self.reading.setText(f"At {threshold:.2f}: {', '.join(shown)}")
