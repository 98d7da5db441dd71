"""How the data is split for testing."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from core.base.settings import changed
from core.base.words import counted
from core.evaluation.protocols import Protocol
from core.evaluation.wording import PAPER_WARNING
from gui.evaluate.experiment import Experiment
from gui.evaluate.filing import Filing
from gui.widgets.basics import button, column, heading, label, page, panel, row
from gui.widgets.choices import Choice
from gui.widgets.settings_form import SettingsForm


class Kind(NamedTuple):
    title: str
    about: str
    settings: tuple[str, ...] = ()


KINDS = {
    "grouped": Kind(
        "Grouped folds",
        "Every image is tested once, by a model that saw neither its patient nor a copy of it.",
        ("folds", "repeats"),
    ),
    "leave-one-out": Kind("Leave one patient out", "One fold for each patient, or for each group of copies."),
    "hold-out": Kind(
        "Hold-out", "One share of the patients is kept for testing.", ("test_fraction", "repeats")
    ),
    "table": Kind(
        "The table's folds", "From the column 'fold'. A tested patient's other images do not train."
    ),
    "given": Kind(
        "A given or outside test set",
        "Training images that share a patient or a copy with the test set are left out.",
    ),
    "paper": Kind(
        "The paper's protocol (leaks)",
        "As we read the paper of this recipe. One patient's images fall on both sides, so the score is too high.",
        ("repeats",),
    ),
}


def protocol_summary(protocol: Protocol) -> str:
    if protocol.kind == "paper":
        return PAPER_WARNING
    folds = f": {protocol.folds}" if protocol.kind == "grouped" else ""
    repeats = f" × {protocol.repeats}" if protocol.repeats > 1 else ""
    return f"{KINDS[protocol.kind].title}{folds}{repeats}"


class ProtocolPage(QWidget):
    def __init__(self, experiment: Experiment, filing: Filing) -> None:
        super().__init__()
        self._experiment = experiment
        self.kinds = Choice("Protocol", {key: kind.title for key, kind in KINDS.items()})
        self.about, self.outside = label(role="small", wrap=True), label(wrap=True)
        self.form = SettingsForm()
        self.paper = SettingsForm()
        self._clear = button("Clear", partial(experiment.outside.set, None))
        choosers = row(
            button("Folder…", filing.outside_folder), button("Table…", filing.outside_table), self._clear
        )
        self._given = panel(column(heading("Test set"), self.outside, choosers), "plain")
        self._paper = panel(column(heading("The paper's split"), self.paper), "plain")
        parts = self.kinds, self.about, self.form, self._given, self._paper
        self.setLayout(column(page(*parts, spacing=10)))
        self.kinds.picked.connect(self._pick)
        self.form.edited.connect(experiment.protocol.set)
        self.paper.edited.connect(lambda paper: experiment.edit_recipe(paper=paper))
        experiment.edited.connect(self._show)
        experiment.state.hide_identity.follow(self._show)

    def _pick(self, kind: str) -> None:
        """A setting that this kind does not show goes back to its default, so that none acts unseen."""
        shown = {
            key: getattr(self._experiment.protocol.value, key) for key in (*KINDS[kind].settings, "seed")
        }
        self._experiment.protocol.set(changed(Protocol(), kind=kind, **shown))

    def _show(self) -> None:
        protocol, outside = self._experiment.protocol.value, self._experiment.outside.value
        self.kinds.show_value(protocol.kind)
        self.about.setText(KINDS[protocol.kind].about)
        self.form.hidden = set(Protocol.__struct_fields__) - {*KINDS[protocol.kind].settings, "seed"}
        self.form.set_value(protocol)
        self.paper.set_value(self._experiment.recipe.value.paper)
        self._paper.setVisible(protocol.kind == "paper")
        self._given.setVisible(protocol.kind == "given")
        self._clear.setVisible(outside is not None)
        if outside:
            name = self._experiment.state.name_for(outside.name, "Outside data")
            self.outside.setText(f"{name}: {counted(len(outside.cases), 'image')}")
        else:
            self.outside.setText("The data set's own test part, such as Testing/. Or choose other data:")
