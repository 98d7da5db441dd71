"""The middle of Evaluate: what to run, and the buttons that run it."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from gui.evaluate.captions import ProtocolLine
from gui.evaluate.classes_page import ClassesPage
from gui.evaluate.experiment import Experiment
from gui.evaluate.filing import Filing
from gui.evaluate.method_page import MethodPage
from gui.evaluate.protocol_page import ProtocolPage, protocol_summary
from gui.widgets.basics import MARGIN, button, column, panel, styled
from gui.widgets.settings_form import SettingsForm


class RecipePanel(QWidget):
    def __init__(self, experiment: Experiment, filing: Filing, run: Callable[[bool], None]) -> None:
        """`run` is told whether to add the paper's protocol."""
        super().__init__()
        self._experiment = experiment
        self.method, self.classes = MethodPage(experiment, filing), ClassesPage(experiment)
        self.protocol = ProtocolPage(experiment, filing)
        self.tabs = QTabWidget()
        for title, widget in ("Recipe", self.method), ("Classes", self.classes), ("Protocol", self.protocol):
            self.tabs.addTab(widget, title)
        self.summary = ProtocolLine()
        self.run = button(
            "Run", lambda: experiment.cancel() if experiment.busy.value else run(False), "primary"
        )
        self.beside = button("Beside the paper's protocol", lambda: run(True))
        self.run.setToolTip("Ctrl+R")
        self.beside.setToolTip("Run both protocols, and show them side by side (Ctrl+Shift+R)")
        footer = panel(column(self.summary, self.run, self.beside, margin=MARGIN, spacing=6), "plain")
        tabs = column(self.tabs)
        tabs.setContentsMargins(0, 0, 0, 1)
        styled(self, "panel").setLayout(column(panel(tabs, "header"), footer, spacing=0))
        experiment.busy.follow(self._show)
        experiment.protocol.changed.connect(self._show)

    def problem(self) -> str:
        """Why the forms do not say what would run: an entry that one of them refused."""
        pages = self.method, self.protocol
        problems = (
            form.problem
            for page in pages
            for form in page.findChildren(SettingsForm)
            if form.isVisibleTo(page)
        )
        return next((problem.text() for problem in problems if not problem.isHidden()), "")

    def _show(self) -> None:
        protocol, busy = self._experiment.protocol.value, self._experiment.busy.value
        self.summary.say(protocol_summary(protocol), protocol.kind != "paper")
        self.run.setText("Cancel" if busy else "Run")
        self.beside.setEnabled(not busy)
