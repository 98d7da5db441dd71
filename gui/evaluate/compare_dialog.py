"""Choosing the rows and columns of a comparison."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.errors import UserError
from core.base.words import counted
from core.evaluation.comparison import MAX_CELLS
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, Classifier
from core.recipes.recipe import Recipe
from core.recipes.varying import variations
from core.reports.methods import recipe_text, step_text
from gui.evaluate.experiment import BUILT_IN, Experiment
from gui.evaluate.protocol_page import protocol_summary
from gui.widgets.basics import MARGIN, button, column, heading, label, literal, named, page, panel, row
from gui.widgets.dialogs import Dialog


class TickList(QWidget):
    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.values: list[Any] = []
        self.boxes: list[QCheckBox] = []
        self._list = column(spacing=4)
        self.setLayout(column(heading(title), panel(column(page(self._list, margin=8)))))

    def offer(self, value: Any, text: str, about: str) -> None:
        if value not in self.values:
            box = named(QCheckBox(literal(text)), text, about)
            box.toggled.connect(self.changed)
            self.values.append(value)
            self.boxes.append(box)
            self._list.addWidget(box)

    def ticked(self) -> list[Any]:
        return [value for value, box in zip(self.values, self.boxes, strict=True) if box.isChecked()]

    def tick_only(self, values: Sequence[Any]) -> None:
        for value, box in zip(self.values, self.boxes, strict=True):
            box.setChecked(value in values)


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, experiment: Experiment) -> None:
        super().__init__(parent, "Compare", 820, 620)
        self.setModal(True)
        self._experiment = experiment
        recipe = experiment.recipe.value
        self.rows, self.columns = TickList("Rows: features"), TickList("Columns: classifiers")
        self._paper_rows, self._paper_columns = _paper_table(recipe)
        for each in recipe, *self._paper_rows, *_other_rows(recipe):
            self.rows.offer(each, each.name, recipe_text(each))
        for step in *self._paper_columns, recipe.classifier, *(declared() for declared in CLASSIFIERS):
            self.columns.offer(step, step_text(step), step_text(step, in_full=True))
        self.size_line = label(role="muted", wrap=True)
        self.paper = button("Tick the paper's table", self._tick_paper)
        self.paper.setEnabled(len(self._paper_rows) * len(self._paper_columns) > 1)
        self.start = button("Compare", self._compare, "primary")
        self.start.setDefault(True)
        foot = row(
            self.paper, button("Untick all", self._untick), None, button("Cancel", self.reject), self.start
        )
        self.setLayout(column(row(self.rows, self.columns), self.size_line, foot, margin=MARGIN))
        self.rows.changed.connect(self._count)
        self.columns.changed.connect(self._count)
        self.rows.tick_only([recipe])
        self.columns.tick_only([recipe.classifier])

    def _tick_paper(self) -> None:
        self.rows.tick_only(self._paper_rows)
        self.columns.tick_only(self._paper_columns)

    def _untick(self) -> None:
        self.rows.tick_only([])
        self.columns.tick_only([])

    def _count(self) -> None:
        rows, columns = len(self.rows.ticked()), len(self.columns.ticked())
        cells = rows * max(columns, 1)
        across = counted(columns, "classifier") if columns else "each row's own classifier"
        protocol = protocol_summary(self._experiment.protocol.value)
        self.size_line.setText(
            f"{counted(rows, 'row')} by {across}, on the same splits. {protocol}."
            if 1 < cells <= MAX_CELLS
            else f"Tick enough for 2 to {MAX_CELLS} cells. With no classifier ticked, each row keeps its own."
        )
        self.start.setEnabled(1 < cells <= MAX_CELLS)

    def _compare(self) -> None:
        self._experiment.compare(self.rows.ticked(), self.columns.ticked())
        self.accept()


def _paper_table(recipe: Recipe) -> tuple[list[Recipe], list[Classifier]]:
    """As far as it still fits the recipe, whose features the user may have changed."""
    rows, columns = [recipe], [recipe.classifier]
    with suppress(UserError):
        rows = variations(recipe, recipe.grid.vary)
    with suppress(UserError):
        columns = [CLASSIFIERS.from_text(text) for text in recipe.grid.classifiers] or columns
    return rows, columns


def _other_rows(recipe: Recipe) -> list[Recipe]:
    """The other recipes, then each feature set with no selection. All ask this recipe's question."""
    return [
        replace(each, classes=recipe.classes, table_columns=recipe.table_columns)
        for each in BUILT_IN.values()
    ] + [
        replace(recipe, name=f"{declared.title} (no selection)", features=(declared(),), selectors=())
        for declared in FEATURE_SETS
    ]
