"""Editors for a recipe's steps: any entry of a catalogue, over the form of its settings."""

import inspect
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton, QWidget

from core.base.catalogue import Catalogue, Declaration
from core.reports.methods import settings_text
from gui.icons import icon
from gui.widgets.basics import column, heading, label, literal, named, row, tip, write
from gui.widgets.choices import Choice, menu_button
from gui.widgets.settings_form import SettingsForm

_MOST_UNFOLDED = 4


class StepEditor(QWidget):
    edited = Signal(object)

    def __init__(self, catalogue: Catalogue[Any], *beside: QWidget) -> None:
        super().__init__()
        self.kinds = Choice(catalogue.noun.capitalize())
        self.kinds.offer({each.name: each.title for each in catalogue}, map(_about, catalogue))
        self.form = SettingsForm()
        self.unfold = named(QToolButton(), "Settings", "Show or hide its settings")
        self.unfold.setCheckable(True)
        self.unfold.setIcon(icon("settings"))
        self.folded = label(role="small", wrap=True)
        self._catalogue = catalogue
        top = row(self.kinds, self.unfold, *beside, spacing=2)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.form, self.folded, spacing=6))
        self.kinds.picked.connect(self._pick)
        self.form.edited.connect(self.edited)
        self.unfold.clicked.connect(self._fold)

    def set_step(self, step: Declaration) -> None:
        self.kinds.show_value(step.name)
        self.kinds.setToolTip(tip(_about(type(step))))
        count = len(step.__struct_fields__)
        if type(step) is not type(self.form.value):
            # Long forms start folded, so that a whole recipe fits on a small screen.
            self.unfold.setChecked(0 < count <= _MOST_UNFOLDED)
        self.unfold.setVisible(count > 0)
        self.form.set_value(step)
        self._fold()

    def _fold(self) -> None:
        self.form.setVisible(self.unfold.isChecked())
        write(self.folded, "" if self.unfold.isChecked() else settings_text(self.form.value, in_full=True))

    def _pick(self, name: str) -> None:
        if name != self.form.value.name:
            self.edited.emit(self._catalogue[name]())


class StepList(QWidget):
    """Steps in order, which can be added and removed."""

    edited = Signal(tuple)

    def __init__(self, title: str, catalogue: Catalogue[Any], when_empty: str) -> None:
        super().__init__()
        self.editors: list[StepEditor] = []
        self.removers: list[QToolButton] = []
        self.add = menu_button("Add", {literal(each.title): partial(self._add, each) for each in catalogue})
        self.add.setAccessibleName(f"Add a {catalogue.noun}")
        self._catalogue, self._when_empty = catalogue, when_empty
        self._steps: tuple[Declaration, ...] = ()
        self._empty = label(role="muted", wrap=True)
        self._list = column(spacing=10)
        self.setLayout(column(row(heading(title), None, self.add), self._empty, self._list, spacing=6))

    def set_steps(self, steps: tuple[Declaration, ...], fewest: int = 0) -> None:
        self._steps = steps
        while len(self.editors) < len(steps):
            self._grow()
        for place, editor in enumerate(self.editors):
            editor.setVisible(place < len(steps))
            self.removers[place].setVisible(len(steps) > fewest)
            if place < len(steps):
                editor.set_step(steps[place])
        write(self._empty, "" if steps else self._when_empty)

    def _grow(self) -> None:
        place, remove = len(self.editors), QToolButton()
        remove.setIcon(icon("close"))
        remove.setToolTip(f"Remove this {self._catalogue.noun}")
        remove.setAccessibleName(remove.toolTip())
        remove.clicked.connect(lambda: self._replace(place))
        editor = StepEditor(self._catalogue, remove)
        editor.edited.connect(partial(self._replace, place))
        self.editors.append(editor)
        self.removers.append(remove)
        self._list.addWidget(editor)

    def _add(self, declared: type[Declaration]) -> None:
        self._replace(len(self._steps), declared())

    def _replace(self, place: int, *steps: Declaration) -> None:
        self.edited.emit((*self._steps[:place], *steps, *self._steps[place + 1 :]))


def _about(declared: type[Declaration]) -> str:
    return inspect.getdoc(declared) or ""
