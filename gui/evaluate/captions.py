"""What stands above a result: its scores in large type, and how far to trust them."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from core.evaluation.run import Run
from gui.state import State
from gui.widgets.basics import ElidedLabel, column, label, write


def discreet_run(state: State, run: Run) -> Run:
    """A data set's folder may be named after a person."""
    return replace(run, dataset=replace(run.dataset, name=state.name_for(run.dataset.name, "Data set")))


class ProtocolLine(QWidget):
    """How a result's data was split: a warning unless it was real data, split by patient."""

    def __init__(self) -> None:
        super().__init__()
        self._plain, self._warning = label(role="strong", wrap=True), label(role="badge", wrap=True)
        self.setLayout(column(self._plain, self._warning, spacing=0))

    def say(self, text: str, trusted: bool) -> None:
        write(self._plain, text if trusted else "")
        write(self._warning, "" if trusted else text)

    def text(self) -> str:
        return self._plain.text() or self._warning.text()


class Figure(QWidget):
    """A score in large type, under its name and over its interval."""

    def __init__(self, role: str = "title") -> None:
        super().__init__()
        self.title, self.value, self.interval = (
            label(role="small"),
            label(role=role),
            ElidedLabel(role="small"),
        )
        self.setLayout(column(self.title, None, self.value, self.interval, spacing=0))

    def say(self, title: str, value: str, interval: str = "") -> None:
        self.title.setText(title)
        self.value.setText(value)
        self.interval.setText(interval or " ")
