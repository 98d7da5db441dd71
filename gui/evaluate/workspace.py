"""The Evaluate workspace: the data at the left, the recipe in the middle, the results at the right."""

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
        super().__init__(window.stack)
        self._window = window
        self.experiment = Experiment(window.state)
        self.filing = Filing(window, self.experiment)
        self.data = DataPanel(self.experiment, self.filing, self.get_public_data)
        self.recipe = RecipePanel(self.experiment, self.filing, self.run)
        self.results = ResultsPanel(self.experiment, self.filing, self.choose_grid)
        self.setLayout(
            column(window.splitter("evaluate", self, (self.data, 244), (self.recipe, 300), (self.results, 0)))
        )
        self.areas = self.data, self.recipe, self.results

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

    def open_model(self) -> None:
        self.results.show_page("Model")
        self.filing.open_model()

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
