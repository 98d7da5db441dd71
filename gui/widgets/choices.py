"""Controls that offer a list: of values, or of things to do."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from gui.widgets.basics import tip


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
