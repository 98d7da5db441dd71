"""The Read workspace."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gui.widgets.basics import EmptyState

if TYPE_CHECKING:
    from gui.window import MainWindow


class ReadWorkspace(EmptyState):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("Nothing is open")
        self._state = window.state

    def start(self, paths: Sequence[Path]) -> None:
        if paths:
            self.open_paths(paths)
        else:
            self._state.open_cohort()

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._state.open_dataset(paths)

    def may_close(self) -> bool:
        return True
