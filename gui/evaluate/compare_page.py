"""A comparison, as a heat map and as a ranked table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTableWidget

from core.evaluation.comparison import BEST_OF_MANY
from core.reports.grid import RANKING_HEADER, Ranked, grid_plot, ranking
from core.reports.methods import data_text
from core.reports.scored import holds_for_new_patients
from gui.evaluate.captions import ProtocolLine, discreet_run
from gui.evaluate.experiment import Experiment
from gui.evaluate.filing import Filing
from gui.evaluate.text_table import TextTable
from gui.theme import THEME
from gui.widgets.basics import MARGIN, ElidedLabel, EmptyState, button, column, label, panel, row, scrolling
from gui.widgets.choices import Choice, menu_button
from gui.widgets.plot_view import PlotView

_ROW_HEIGHT, _LABELS_HEIGHT = 16, 110
_LARGEST_CELL = 140, 56


class ComparePage(QStackedWidget):
    def __init__(self, experiment: Experiment, filing: Filing, choose: Callable[[], None]) -> None:
        super().__init__()
        self._experiment = experiment
        self.ranked: list[Ranked] = []
        self.data, self.heading = ElidedLabel(role="muted"), ProtocolLine()
        self.form = Choice("Show as", {0: "Heat map", 1: "Table"})
        self.heat = PlotView(experiment.state.jobs)
        self.table = TextTable("Cells, the most accurate first")
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.reading = label(role="small", wrap=True)
        self._forms = QStackedWidget()
        self._forms.addWidget(scrolling(self.heat))
        self._forms.addWidget(self.table)
        exports: dict[str, Callable[[], object]] = {
            "Report as HTML…": partial(filing.save_comparison, ".html"),
            "Table as CSV…": partial(filing.save_comparison, ".csv"),
            "Heat map as PNG…": lambda: filing.save_plot(self.heat.plot, ".png"),
            "Heat map as SVG…": lambda: filing.save_plot(self.heat.plot, ".svg"),
        }
        self.export = menu_button("Export", exports)
        top = row(self.data, self.form, button("New grid…", choose), self.export)
        top.setStretch(0, 1)
        layout = column(
            top, self.heading, self._forms, self.reading, label(BEST_OF_MANY, "small", True), margin=MARGIN
        )
        layout.setStretch(2, 1)
        advice = (
            "Score several feature sets and classifiers on the same folds, and test each against the best."
        )
        self.addWidget(EmptyState("No comparison yet", advice, button("Choose a grid…", choose, "primary")))
        self.addWidget(panel(layout, "plain"))
        cancel = button("Cancel", experiment.cancel_comparison)
        self.addWidget(EmptyState("Comparing…", "The status bar shows the progress.", cancel))
        experiment.comparing.follow(self._turn_page)
        self.form.picked.connect(self._show_form)
        self.table.activated.connect(lambda index: self._open(index.row()))
        experiment.compared.follow(self._show)
        experiment.state.hide_identity.changed.connect(self._show)

    def _show(self) -> None:
        if not (compared := self._experiment.compared.value):
            return
        comparison = compared.comparison
        run = discreet_run(self._experiment.state, comparison.best.run)
        self.data.setText(data_text(run))
        self.heading.say(" ".join([run.heading, *run.notes]), holds_for_new_patients(run))
        self.heat.set_plot(grid_plot(comparison))
        self.heat.setMinimumHeight(THEME.scaled(_ROW_HEIGHT * len(comparison.rows) + _LABELS_HEIGHT))
        across, down = len(comparison.columns) + 2, len(comparison.rows) + 2
        self.heat.setMaximumSize(
            THEME.scaled(_LARGEST_CELL[0] * across), THEME.scaled(_LARGEST_CELL[1] * down)
        )
        self.ranked = ranking(comparison)
        self.table.fill(RANKING_HEADER, [each.texts() for each in self.ranked])
        self._show_form()
        self._turn_page()

    def _turn_page(self) -> None:
        self.setCurrentIndex(
            2 if self._experiment.comparing.value else self._experiment.compared.value is not None
        )

    def _show_form(self) -> None:
        self._forms.setCurrentIndex(self.form.value)
        plot = self.heat.plot
        opening = "By image. Double-click a row, or press Enter on it, to see its full results."
        self.reading.setText(f"{plot.title}. {plot.reading}" if plot and not self.form.value else opening)

    def _open(self, place: int) -> None:
        if compared := self._experiment.compared.value:
            run = self.ranked[place].cell.run
            self._experiment.show_run(replace(compared.setup, recipe=run.recipe), run)
