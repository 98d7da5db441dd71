"""The pages that show one run's scores: its matrix, its table, its mistakes and its methods."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.words import counted
from core.evaluation.insights import confident_mistakes
from core.evaluation.metrics import CLASS_METRICS, OVERALL_METRICS
from core.evaluation.scores import Level
from core.reports.methods import run_methods
from core.reports.numbers import metric_text
from core.reports.score_plots import confusion_plot
from core.reports.scored import BASELINE, ScoredRun, figures
from gui.evaluate.captions import Figure, discreet_run
from gui.evaluate.case_lists import PredictionList
from gui.evaluate.experiment import Results
from gui.evaluate.filing import Filing
from gui.evaluate.plot_pages import save_button
from gui.evaluate.text_table import TextTable
from gui.state import State
from gui.widgets.basics import MARGIN, button, column, label, page, row
from gui.widgets.confusion import ConfusionMatrix

_BY_CLASS = ("sensitivity", "specificity", "precision", "f1")


class MatrixPage(QWidget):
    def __init__(self, state: State, filing: Filing) -> None:
        super().__init__()
        self._shown: tuple[ScoredRun, Level]
        self.figures = {
            metric: Figure("figure" if metric == "accuracy" else "title")
            for metric in ("accuracy", *_BY_CLASS)
        }
        self.baseline = Figure()
        self.classes = TextTable("Scores by class", fitted=True)
        self.caption = label(role="small", wrap=True)
        self.matrix = ConfusionMatrix()
        self.rates = QCheckBox("Rates")
        self.rates.setToolTip("Each cell as a share of its row")
        self.cell = label(role="strong", wrap=True)
        self.cases = PredictionList(state)
        self.save = save_button(filing, lambda: confusion_plot(*self._shown))
        left = page(
            self.matrix, row(self.rates, None, self.save), self.classes, self.caption, margin=0, spacing=10
        )
        body = row(left, column(self.cell, self.cases, spacing=4), spacing=16)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        headline = row(*self.figures.values(), self.baseline, spacing=12)
        layout = column(headline, body, margin=MARGIN, spacing=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.rates.toggled.connect(self.matrix.set_rates)
        self.matrix.chosen.connect(self._list_cell)

    def present(self, results: Results, level: Level) -> None:
        scored, scores = results.scored, results.scored.scores[level]
        self._shown = scored, level
        for metric, figure in self.figures.items():
            figure.say(OVERALL_METRICS[metric], *figures(metric, scores.overall[metric]))
        self.baseline.say("Baseline", metric_text("accuracy", scores.baseline), "commonest class")
        self.classes.fill(
            ["", *(CLASS_METRICS[metric] for metric in _BY_CLASS)],
            [
                [name, *(metric_text(metric, own[metric].value) for metric in _BY_CLASS)]
                for name, own in scores.by_class.items()
            ],
        )
        scope = f"are for {scores.positive}" if scores.positive else "are means over the classes"
        self.caption.setText(
            f"Each count is one {scored.unit(level)}. At the top, with 95% intervals, "
            f"sensitivity, specificity, precision and F1 {scope}."
        )
        self.matrix.set_counts(scores.classes, scores.confusion)
        self.cell.clear()
        self.cases.empty = "Click a cell to list its cases, and a case to open it in Read."
        self.cases.set_items(())

    def _list_cell(self, truth: int, predicted: int) -> None:
        scored, level = self._shown
        rows = scored.in_cell(level, truth, predicted)
        whose = f". Their {counted(len(rows), 'image')}:" if level == "group" and len(rows) else ""
        self.cell.setText(self.matrix.describe(truth, predicted) + whose)
        self.cases.empty = "No case is in this cell."
        self.cases.set_predictions(scored.run, rows)


class ScoresPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TextTable("Scores")
        self.caption = label(role="small", wrap=True)
        self.setLayout(column(self.table, self.caption, margin=MARGIN))

    def present(self, results: Results, level: Level) -> None:
        scored, scores = results.scored, results.scored.scores[level]
        rows = []
        for metric, title in OVERALL_METRICS.items():
            columns = [scores.overall, *(scores.by_class.values() if metric in CLASS_METRICS else ())]
            rows.append([title, *("\t".join(figures(metric, each[metric])) for each in columns)])
        rows.append([BASELINE, metric_text("accuracy", scores.baseline)])
        self.table.fill(["", "Overall", *scores.classes], rows)
        overall = f"that of {scores.positive}" if scores.positive else "their mean"
        self.caption.setText(
            f"By {scored.unit(level)}. Each class is scored against the rest, and the overall figure is {overall}. "
            f"The 95% intervals come from resampling {scored.run.unit}s."
        )


class MistakesPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.caption = label(role="small", wrap=True)
        self.cases = PredictionList(state, 180, "No image was called wrongly.")
        self.setLayout(column(self.caption, self.cases, margin=MARGIN))

    def present(self, results: Results, level: Level) -> None:
        run = results.scored.run
        rows = confident_mistakes(run)
        self.cases.set_predictions(run, rows)
        self.caption.setText(
            f"{counted(len(rows), 'image')} called wrongly, the most confident first: truth → prediction. "
            "Wrong labels often show here. Click one to open it in Read."
        )


class MethodsPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        advice = label("Written from this run's settings, for the methods section of a paper.", "small", True)
        self.setLayout(column(page(advice, self.text, row(button("Copy", self._copy), None))))

    def present(self, results: Results, level: Level) -> None:
        self.text.setText(run_methods(discreet_run(self._state, results.scored.run)))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.text())
        self._state.say("Copied the methods")
