"""The paper's protocol beside the one that keeps patients apart."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from core.evaluation.scores import Level
from core.reports.plot import Plot
from core.reports.score_plots import protocols_plot
from core.reports.scored import ScoredRun, figures, gap_text, holds_for_new_patients
from gui.evaluate.captions import Figure, ProtocolLine
from gui.evaluate.experiment import Experiment, Results
from gui.evaluate.filing import Filing
from gui.evaluate.plot_pages import save_button
from gui.widgets.basics import EmptyState, button, column, label, page, row
from gui.widgets.confusion import ConfusionMatrix


class _Side(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.heading = Figure("figure"), ProtocolLine()
        self.matrix = ConfusionMatrix(selectable=False)
        self.setLayout(column(self.accuracy, self.matrix, self.heading, None))

    def present(self, title: str, scored: ScoredRun, level: Level) -> None:
        scores = scored.scores[level]
        self.accuracy.say(title, *figures("accuracy", scores.overall["accuracy"]))
        self.matrix.set_counts(scores.classes, scores.confusion)
        self.heading.say(scored.run.heading, holds_for_new_patients(scored.run))


class PaperPage(QStackedWidget):
    def __init__(self, experiment: Experiment, filing: Filing) -> None:
        super().__init__()
        self._results: Results
        self.run = button("Run both", lambda: experiment.run_beside_paper(self._results.setup), "primary")
        advice = "Papers often split by image, so that one patient is on both sides. See what that adds to this score."
        self.held, self.paper = _Side(), _Side()
        self.gap = label(wrap=True)
        sides = row(spacing=20)
        for side in self.held, self.paper:
            sides.addWidget(side, 1)
        self.addWidget(EmptyState("The paper's protocol beside the grouped one", advice, self.run))
        self.addWidget(page(self.gap, sides, row(None, save_button(filing, self._plot)), spacing=12))
        experiment.busy.follow(lambda: self.run.setEnabled(not experiment.busy.value))

    def present(self, results: Results, level: Level) -> None:
        self._results = results
        self.setCurrentIndex(results.paper is not None)
        if results.paper:
            held = results.scored
            self.held.present(f"Accuracy with {held.run.unit}s kept apart", held, level)
            self.paper.present("Accuracy under the paper's protocol", results.paper, level)
            self.gap.setText(gap_text(held, results.paper, level))

    def _plot(self) -> Plot | None:
        paper = self._results.paper
        return protocols_plot(self._results.scored, paper) if paper else None
