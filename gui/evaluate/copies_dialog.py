"""Sets of copies, each shown side by side."""

from collections.abc import Sequence

from PySide6.QtWidgets import QListWidget, QWidget

from core.datasets.dataset import Case
from core.evaluation.audit import CopySet
from core.evaluation.audit_findings import Finding
from gui.evaluate.case_lists import OpeningList
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import MARGIN, button, column, label, named, row
from gui.widgets.dialogs import Dialog

_PARTS = {"": "", "train": "training", "test": "test"}


class CopiesDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, cases: Sequence[Case], finding: Finding) -> None:
        super().__init__(parent, "Copies", 1020, 580)
        self._state, self._cases, self._sets = state, cases, finding.copy_sets
        self.sets = named(QListWidget(), "Sets of copies")
        self.sets.setUniformItemSizes(True)
        self.sets.addItems([f"{number}. {_set_text(each)}" for number, each in enumerate(self._sets, 1)])
        self.sets.setFixedWidth(THEME.scaled(300))
        self.images = OpeningList(state, tile=210)
        self.images.detail = self._detail
        foot = row(label("Click an image to open it in Read.", "small"), None, button("Close", self.accept))
        self.setLayout(
            column(label(finding.text, wrap=True), row(self.sets, self.images), foot, margin=MARGIN)
        )
        self.sets.currentRowChanged.connect(self._show_set)
        self.sets.setCurrentRow(0)

    def _show_set(self, place: int) -> None:
        self.images.set_items([self._cases[index] for index in self._sets[place].cases])

    def _detail(self, case: Case, _row: int) -> str:
        return " · ".join(
            filter(None, [case.label, _PARTS[case.part], self._state.name_for(case.patient, "")])
        )


def _set_text(copies: CopySet) -> str:
    marks = [
        f"{len(copies.cases):,} {'exact' if copies.exact else 'near'} copies",
        f"{len(copies.labels)} labels" * (len(copies.labels) > 1),
        "across the split" * copies.crosses_split,
        f"{copies.patients} patients" * (copies.patients > 1),
    ]
    return ", ".join(filter(None, marks))
