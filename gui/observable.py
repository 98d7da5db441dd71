"""A value that says when it changes."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

Held = TypeVar("Held")


class Value(QObject, Generic[Held]):
    changed = Signal()

    def __init__(self, value: Held) -> None:
        super().__init__()
        self.value = value

    def set(self, value: Held) -> None:
        # Identity, not equality: comparing two data sets would walk every case.
        if value is not self.value:
            self.value = value
            self.changed.emit()

    def follow(self, slot: Callable[[], object]) -> None:
        """Call the slot now and after every change."""
        self.changed.connect(slot)
        slot()
