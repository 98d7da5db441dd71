"""Choosing, renaming and merging classes."""

from collections import Counter

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.base.errors import UserError
from core.base.settings import changed
from core.evaluation.cohort import MAX_CLASSES
from core.recipes.classes import Classes
from gui.evaluate.experiment import Experiment
from gui.widgets.basics import button, column, heading, label, page, panel, refill, row, tip, write
from gui.widgets.choices import Choice
from gui.widgets.settings_form import SettingsForm

_MOST_ROWS = 2 * MAX_CLASSES


class ClassesPage(QWidget):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self._experiment = experiment
        self._sizes: Counter[str] = Counter()
        self.rows: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        self.form = SettingsForm(hidden=("keep", "rename", "negative"))
        self.negative = Choice("Tumour-free class")
        self.outcome, self.problem = label(wrap=True), label(role="warning", wrap=True)
        self.reset = button("Use the data's own classes", lambda: experiment.edit_recipe(classes=Classes()))
        self._list = column(spacing=4)
        self._negative_row = panel(
            column(label("Tumour-free class", "muted"), self.negative, spacing=4), "plain"
        )
        advice = label(
            "Untick a class to leave it out. Type to rename it. Classes with one name merge.", "small", True
        )
        parts = advice, self._list, self.form, self._negative_row, heading("To be told apart")
        self.setLayout(column(page(*parts, self.outcome, self.problem, self.reset, spacing=10)))
        self.form.edited.connect(lambda classes: experiment.edit_recipe(classes=classes))
        self.negative.picked.connect(lambda name: self._edit(negative=name))
        experiment.state.dataset.follow(self._list_labels)
        experiment.outside.changed.connect(self._list_labels)
        experiment.recipe.changed.connect(self._show)

    def _list_labels(self) -> None:
        sets = filter(None, (self._experiment.state.dataset.value, self._experiment.outside.value))
        self._sizes = Counter(case.label for dataset in sets for case in dataset.cases if case.label)
        self.rows = {name: (QCheckBox(), QLineEdit()) for name in sorted(self._sizes)[:_MOST_ROWS]}
        for name, (tick, line) in self.rows.items():
            tick.setAccessibleName(f"Use {name}")
            line.setAccessibleName(f"Name for {name}")
            line.setToolTip(tip(f"In the data: {name}"))
            line.setPlaceholderText(name)
            tick.clicked.connect(self._read_rows)
            line.editingFinished.connect(self._read_rows)
        refill(
            self._list,
            (
                panel(row(*editors, label(f"{self._sizes[name]:,}", "muted"), spacing=6), "plain")
                for name, editors in self.rows.items()
            ),
        )
        self._show()

    def _show(self) -> None:
        choice = self._experiment.recipe.value.classes
        self.form.set_value(choice)
        self.reset.setVisible(choice != Classes())
        self._negative_row.setVisible(choice.two_stage or choice.tumour_or_none)
        try:
            names = Classes(rename=choice.rename).mapping(self._sizes)
            kept = Classes(keep=choice.keep, rename=choice.rename).mapping(self._sizes)
        except UserError:
            names = kept = {name: name for name in self._sizes}
        for name, (tick, line) in self.rows.items():
            tick.setChecked(name in kept)
            line.setText(names[name])
        self.negative.offer({"": "Found by its name"} | {name: name for name in sorted(set(kept.values()))})
        self.negative.show_value(choice.negative)
        self._show_outcome(choice)

    def _show_outcome(self, choice: Classes) -> None:
        sizes: Counter[str] = Counter()
        problem = "" if self._sizes else "Open a data set with classes first."
        try:
            if self._sizes:
                for name, merged in choice.mapping(self._sizes).items():
                    sizes[merged] += self._sizes[name]
                choice.first_stage_class(list(sizes))
        except UserError as error:
            problem = str(error)
        write(
            self.outcome, "\n".join(f"{name}: {size:,}" for name, size in sorted(sizes.items())[:_MOST_ROWS])
        )
        write(self.problem, problem or ("Learning needs two classes." if len(sizes) < 2 else ""))

    def _read_rows(self) -> None:
        names = {name: line.text().strip() or name for name, (_, line) in self.rows.items()}
        kept = [name for name, (tick, _) in self.rows.items() if tick.isChecked()]
        if not kept:
            self._show()  # An empty choice would mean all of them.
            return
        # A class that is left out sheds its new name, or it would come back in with the one that it was merged into.
        self._edit(
            keep=() if len(kept) == len(names) else tuple(dict.fromkeys(names[name] for name in kept)),
            rename=tuple(f"{name}={names[name]}" for name in kept if names[name] != name),
        )

    def _edit(self, **values: object) -> None:
        self._experiment.edit_recipe(classes=changed(self._experiment.recipe.value.classes, **values))
