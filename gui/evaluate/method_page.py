"""The recipe: its features, their selection and its classifier."""

from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.errors import UserError
from core.datasets.labels import extra_columns
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from gui.evaluate.experiment import BUILT_IN, Experiment
from gui.evaluate.filing import Filing
from gui.evaluate.steps import StepEditor, StepList
from gui.widgets.basics import column, heading, label, literal, page, panel, refill, row, write
from gui.widgets.choices import Choice, menu_button

_OWN = ""


class MethodPage(QWidget):
    def __init__(self, experiment: Experiment, filing: Filing) -> None:
        super().__init__()
        self._experiment = experiment
        self._offered: list[str] = []
        self.recipes = Choice("Recipe")
        self.description = label(role="small", wrap=True)
        self.features = StepList("Features", FEATURE_SETS, "None from the images.")
        self.columns: dict[str, QCheckBox] = {}
        self.selectors = StepList("Selection", SELECTORS, "None: every feature is used.")
        self.classifier = StepEditor(CLASSIFIERS)
        self._ticks = column(spacing=4)
        self._table = panel(column(label("Columns of the table", "muted"), self._ticks, spacing=4), "plain")
        self.file = menu_button("File", {"Load…": filing.load_recipe, "Save…": filing.save_recipe})
        top = row(self.recipes, self.file)
        top.setStretch(0, 1)
        parts = (
            column(top, self.description, spacing=6),
            column(self.features, self._table),
            self.selectors,
            column(heading("Classifier"), self.classifier),
        )
        self.setLayout(column(page(*parts, spacing=14)))
        self.recipes.picked.connect(self._pick)
        self.features.edited.connect(lambda steps: experiment.edit_recipe(features=tuple(steps)))
        self.selectors.edited.connect(lambda steps: experiment.edit_recipe(selectors=tuple(steps)))
        self.classifier.edited.connect(lambda step: experiment.edit_recipe(classifier=step))
        experiment.state.dataset.follow(self._take_columns)
        experiment.recipe.follow(self._show)

    def _show(self) -> None:
        recipe = self._experiment.recipe.value
        names = {name: name for name in BUILT_IN}
        is_built_in = self._experiment.origin is BUILT_IN.get(recipe.name)
        self.recipes.offer(
            names | ({} if is_built_in else {_OWN: recipe.name}), (r.title for r in BUILT_IN.values())
        )
        self.recipes.show_value(recipe.name if is_built_in else _OWN)
        write(self.description, recipe.description)
        self.features.set_steps(recipe.features, fewest=0 if recipe.table_columns else 1)
        self.selectors.set_steps(recipe.selectors)
        self.classifier.set_step(recipe.classifier)
        self._show_columns()

    def _pick(self, name: str) -> None:
        if name != _OWN:
            self._experiment.choose_recipe(BUILT_IN[name])

    def _take_columns(self) -> None:
        dataset = self._experiment.state.dataset.value
        self._offered = extra_columns(dataset) if dataset else []
        self._show_columns()

    def _show_columns(self) -> None:
        """Also those that the recipe wants and the table lacks, so that they can be unticked."""
        wanted = self._experiment.recipe.value.table_columns
        names = list(dict.fromkeys([*self._offered, *wanted]))
        if names != list(self.columns):
            self.columns = {name: QCheckBox(literal(name)) for name in names}
            refill(self._ticks, self.columns.values())
            for box in self.columns.values():
                box.clicked.connect(self._tick)
        for name, box in self.columns.items():
            box.setChecked(name in wanted)
        self._table.setVisible(bool(names))

    def _tick(self) -> None:
        ticked = tuple(name for name, box in self.columns.items() if box.isChecked())
        try:
            self._experiment.edit_recipe(table_columns=ticked)
        except UserError:
            self._experiment.state.warn("A recipe needs something to learn from. Add a feature set first.")
            self._show_columns()
