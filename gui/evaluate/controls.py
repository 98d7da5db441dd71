"""Small controls that Evaluate's panels share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

from core.evaluation.run import Run
from gui.state import State
from gui.theme import THEME
from gui.widgets.basics import ElidedLabel, Part, button, column, label, panel, row, scrolling, tip

MARGIN = 12


class Choice(QComboBox):
    """A drop-down list of values under plain names."""

    picked = Signal(object)
    """By the user alone."""

    def __init__(self, name: str, choices: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.values: list[Any] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(24)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda index: self.picked.emit(self.values[index]))
        self.offer(choices or {})

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, choices: Mapping[Any, str], tips: Iterable[str] = ()) -> None:
        """The shown value stays if it is still among them."""
        shown = self.value
        self.values = list(choices)
        self.clear()
        self.addItems(list(choices.values()))
        for index, text in enumerate(tips):
            self.setItemData(index, tip(text), Qt.ItemDataRole.ToolTipRole)
        self.show_value(shown)

    def show_value(self, value: Any) -> None:
        if value in self.values:
            self.setCurrentIndex(self.values.index(value))

    def pick(self, value: Any) -> None:
        """As the user would."""
        self.setCurrentIndex(self.values.index(value))
        self.picked.emit(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change it."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def menu_button(text: str, entries: Mapping[str, Callable[[], object]]) -> QPushButton:
    made = QPushButton(text)
    menu = QMenu(made)
    for title, slot in entries.items():
        menu.addAction(title).triggered.connect(lambda _=False, slot=slot: slot())
    made.setMenu(menu)
    return made


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def page(*parts: Part, margin: int = MARGIN, spacing: int = 8) -> QScrollArea:
    """A column that scrolls, and keeps its parts at the top."""
    area = scrolling(panel(column(*parts, None, margin=margin, spacing=spacing), "plain"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def refill(layout: QLayout, widgets: Iterable[QWidget]) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def write(target: QLabel, text: str) -> None:
    """A line that takes no room while it is empty."""
    target.setText(text)
    target.setHidden(not text)


def literal(text: str) -> str:
    """For a button or tick box, which would read & as the mark of a key."""
    return text.replace("&", "&&")


def discreet_run(state: State, run: Run) -> Run:
    """A data set's folder may be named after a person."""
    return replace(run, dataset=replace(run.dataset, name=state.name_for(run.dataset.name, "(hidden)")))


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


class Dialog(QDialog):
    """It leaves the window usable, and is gone once closed."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(QSize(THEME.scaled(width), THEME.scaled(height)).boundedTo(parent.window().size() * 0.9))
        self.finished.connect(self.deleteLater)


def show_left_out(parent: QWidget, state: State, problems: Sequence[str]) -> None:
    dialog, text = Dialog(parent, "Left out", 760, 420), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    text.setPlainText(state.discreet("\n".join(problems)))
    state.hide_identity.changed.connect(dialog.reject)
    dialog.setLayout(column(text, row(None, button("Close", dialog.accept)), margin=MARGIN))
    dialog.show()
