"""The right of Evaluate: one run's results, the comparison and the model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from core.reports.methods import data_text, recipe_text
from core.reports.numbers import metric_text
from core.reports.scored import LEVELS, holds_for_new_patients
from gui.evaluate.captions import ProtocolLine, discreet_run
from gui.evaluate.compare_page import ComparePage
from gui.evaluate.experiment import Experiment, Results
from gui.evaluate.filing import Filing
from gui.evaluate.left_out import show_left_out
from gui.evaluate.model_page import ModelPage
from gui.evaluate.paper_page import PaperPage
from gui.evaluate.plot_pages import CurvesPage, FeaturesPage
from gui.evaluate.run_pages import MatrixPage, MethodsPage, MistakesPage, ScoresPage
from gui.focus import holds_focus
from gui.widgets.basics import MARGIN, EmptyState, button, column, label, named, panel, row, styled, write
from gui.widgets.choices import Choice, menu_button

_BY_IMAGE_ONLY = ("Features", "Mistakes", "Methods")


class ResultsPanel(QWidget):
    def __init__(self, experiment: Experiment, filing: Filing, choose_grid: Callable[[], None]) -> None:
        super().__init__()
        state = experiment.state
        self._experiment, self._state = experiment, state
        self._presented: dict[str, object] = {}
        self.run_pages: dict[str, Callable[[], QWidget]] = {
            "Matrix": partial(MatrixPage, state, filing),
            "Scores": ScoresPage,
            "Curves": partial(CurvesPage, state, filing),
            "Features": partial(FeaturesPage, state, filing),
            "Mistakes": partial(MistakesPage, state),
            "Paper": partial(PaperPage, experiment, filing),
            "Methods": partial(MethodsPage, state),
        }
        """Each has `present(results, level)`, called only once it shows."""
        self.makers: dict[str, Callable[[], QWidget]] = {
            **self.run_pages,
            "Compare": partial(ComparePage, experiment, filing, choose_grid),
            "Model": partial(ModelPage, state, filing),
        }
        self._pages: dict[str, Any] = {}
        self.empty = EmptyState("", "", button("Open a saved run…", filing.open_run))
        self.tabs = named(QTabBar(expanding=False), "Results")
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        for title in self.makers:
            self.tabs.addTab(title)
        self._header = self._build_header(filing)
        bar = row(self.tabs, None)
        bar.setContentsMargins(4, 0, 0, 1)
        layout = column(panel(bar, "header"), self._header, self._stack, spacing=0)
        layout.setStretch(2, 1)
        styled(self, "panel").setLayout(layout)
        self.tabs.currentChanged.connect(self._show)
        self.level.picked.connect(self._show)
        self.runs.picked.connect(experiment.show)
        experiment.results.changed.connect(self._take_results)
        experiment.comparing.changed.connect(lambda: experiment.comparing.value and self.show_page("Compare"))
        experiment.edited.connect(self._mark_stale)
        experiment.busy.follow(self._write_empty)
        state.hide_identity.follow(self._write_header)

    @property
    def current(self) -> str:
        return list(self.makers)[self.tabs.currentIndex()]

    def show_page(self, title: str) -> Any:
        self.tabs.setCurrentIndex(list(self.makers).index(title))
        return self.page(title)

    def page(self, title: str) -> Any:
        """Built on first use: all at once, they would stall the window."""
        if title not in self._pages:
            self._pages[title] = self.makers[title]()
            self._stack.addWidget(self._pages[title])
        return self._pages[title]

    def _build_header(self, filing: Filing) -> QWidget:
        self.runs, self.level = Choice("Run"), Choice("Count")
        self.level.setMinimumContentsLength(11)
        self.level.setToolTip("Score each image, or each patient by the mean of their images' probabilities")
        self.runs.setToolTip("The latest runs")
        exports = {
            "Report as HTML…": filing.save_report,
            "Scores as CSV…": filing.save_scores,
            "Predictions as CSV…": filing.save_predictions,
            "Selection rates as CSV…": filing.save_selection,
            "The run, to reopen…": filing.save_run,
            "All of these and every plot…": filing.export_all,
        }
        self.export = menu_button("Export", exports)
        self.heading, self.source = ProtocolLine(), label(role="small", wrap=True)
        self.notes = label(role="warning", wrap=True)
        self.left_out = button("", self._list_left_out)
        self.restore = button("Restore this run's", self._restore)
        self.stale = panel(
            row(label("The data or settings have changed.", "warning"), self.restore, None), "plain"
        )
        top = row(self.runs, self.level, self.left_out, self.export)
        top.setStretch(0, 1)
        layout = column(top, self.heading, self.source, self.notes, self.stale, spacing=5)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        return panel(layout, "plain")

    def _take_results(self) -> None:
        self._write_header()
        if self.current not in self.run_pages:
            self.show_page("Matrix")

    def _write_header(self) -> None:
        if results := self._experiment.results.value:
            run, history = discreet_run(self._state, results.scored.run), self._experiment.history
            self.runs.offer(
                {each: self._title(each) for each in history},
                (recipe_text(each.setup.recipe) for each in history),
            )
            self.runs.show_value(results)
            self.level.offer({level: f"Count {results.scored.unit(level)}s" for level in LEVELS})
            self.heading.say(run.heading, holds_for_new_patients(run))
            self.source.setText(f"{data_text(run)}. {recipe_text(run.recipe)}")
            write(self.notes, " ".join(run.notes))
            self.left_out.setText(f"⚠ {len(run.dataset.problems):,} left out")
            self.left_out.setVisible(bool(run.dataset.problems))
            self._mark_stale()
        self._show()

    def _title(self, results: Results) -> str:
        run = discreet_run(self._state, results.scored.run)
        accuracy = metric_text("accuracy", results.scored.scores["image"].overall["accuracy"].value)
        leaks = ", paper's protocol" if run.protocol.kind == "paper" else ""
        return f"{accuracy}{leaks} · {run.recipe.name} · {run.recipe.classifier.name} · {run.dataset.name}"

    def _show(self) -> None:
        title, results = self.current, self._experiment.results.value
        of_run = title in self.run_pages
        page = self.empty if of_run and results is None else self.page(title)
        if holds_focus(self._stack) and not holds_focus(page):
            self.tabs.setFocus()  # Or Qt would send it out of the workspace.
        self._header.setVisible(of_run and results is not None)
        self._stack.setCurrentWidget(page)
        self.level.setVisible(title not in _BY_IMAGE_ONLY)
        wanted = results, self.level.value, self._state.hide_identity.value
        if of_run and results and self._presented.get(title) != wanted:
            self._presented[title] = wanted
            self.page(title).present(results, self.level.value)

    def _mark_stale(self) -> None:
        results = self._experiment.results.value
        self.stale.setVisible(results is not None and not results.setup.same_as(self._experiment.setup()))

    def _write_empty(self) -> None:
        if self._experiment.busy.value:
            self.empty.say(
                "Running…", "The status bar shows the progress. Features are measured once, then kept."
            )
        else:
            self.empty.say("No results yet", "Choose a recipe and press Run.")

    def _restore(self) -> None:
        if results := self._experiment.results.value:
            self._experiment.restore(results.setup)

    def _list_left_out(self) -> None:
        if results := self._experiment.results.value:
            show_left_out(self, self._state, results.scored.run.dataset.problems)
