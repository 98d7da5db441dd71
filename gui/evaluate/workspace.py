"""The Evaluate workspace: the data at the left, the recipe in the middle, the results at the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.models.files import MODEL_SUFFIX
from gui.evaluate.compare_dialog import CompareDialog
from gui.evaluate.data_panel import DataPanel
from gui.evaluate.experiment import BUILT_IN, Experiment
from gui.evaluate.filing import Filing
from gui.evaluate.public_data import PublicDataDialog
from gui.evaluate.recipe_panel import RecipePanel
from gui.evaluate.results_panel import ResultsPanel
from gui.widgets.basics import column

if TYPE_CHECKING:
    from gui.window import MainWindow


class EvaluateWorkspace(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.experiment = Experiment(window.state)
        self.filing = Filing(window, self.experiment)
        self.data = DataPanel(self.experiment, self.filing, self.get_public_data)
        self.recipe = RecipePanel(self.experiment, self.filing, self.run)
        self.results = ResultsPanel(self.experiment, self.filing, self.choose_grid)
        self.setLayout(
            column(window.splitter("evaluate", (self.data, 244), (self.recipe, 300), (self.results, 0)))
        )
        self._add_actions()

    def run(self, beside_paper: bool = False) -> None:
        """Evaluate the shown recipe. It waits for a data set that is opening; with none, it takes the cohort."""
        if not self._forms_are_valid():
            return
        if beside_paper:
            self.results.show_page("Paper")
        elif self.results.current not in self.results.run_pages or self.results.current == "Paper":
            self.results.show_page("Matrix")
        self.experiment.run(beside_paper)

    def choose_recipe(self, name: str) -> None:
        self.experiment.choose_recipe(BUILT_IN[name])

    def open_file(self, path: Path) -> None:
        """A run, a model or a recipe."""
        if path.suffix.lower() == MODEL_SUFFIX:
            self.results.show_page("Model")
        self.filing.open_file(path)

    def choose_grid(self) -> None:
        if self._window.state.dataset.value is None:
            self._window.state.warn("Open a data set first.")
        elif self._forms_are_valid():
            CompareDialog(self, self.experiment).show()

    def get_public_data(self) -> None:
        PublicDataDialog(self._window).show()

    def _forms_are_valid(self) -> bool:
        # A number that is still being typed counts only once its field loses the focus.
        if (typing := self.focusWidget()) and typing.hasFocus():
            typing.clearFocus()
            typing.setFocus()
        if problem := self.recipe.problem():
            self._window.state.warn(f"A setting needs correcting first. {problem}")
        return not problem

    def _open_model(self) -> None:
        self.results.show_page("Model")
        self.filing.open_model()

    def _add_actions(self) -> None:
        filing, menus = self.filing, self._window.menus

        def add(where: str, text: str, slot: Callable[[], object], key: str = "") -> None:
            menus.add(where, text, partial(self._window.show_workspace, "Evaluate", lambda _: slot()), key)

        menus.separate("Model")
        add("Model", "&Run the recipe", self.run, "Ctrl+R")
        add("Model", "Run &beside the paper's protocol", partial(self.run, True), "Ctrl+Shift+R")
        add("Model", "&Compare…", self.choose_grid)
        menus.separate("Model")
        add("Model/Data", "Merge a folder into the data set…", partial(filing.open_folder, merge=True))
        add("Model/Data", "Merge a table into the data set…", partial(filing.open_table, merge=True))
        add("Model/Data", "Get public data…", self.get_public_data)
        add("Model/Data", "Use the synthetic cohort", self._window.state.open_cohort)
        add("Model/Recipe", "Load a recipe…", filing.load_recipe)
        add("Model/Recipe", "Save the recipe…", filing.save_recipe)
        add("Model/Results", "Open a run…", filing.open_run)
        add("Model/Results", "Save the run…", filing.save_run)
        add("Model/Results", "Export the report as HTML…", filing.save_report)
        add("Model/Results", "Export the scores as CSV…", filing.save_scores)
        add("Model/Results", "Export the predictions as CSV…", filing.save_predictions)
        add("Model/Results", "Export the selection rates as CSV…", filing.save_selection)
        add("Model/Results", "Export all of these and every plot…", filing.export_all)
        add("Model", "Open a &model…", self._open_model)
        add("Model", "&Train and save the model…", filing.save_model)
