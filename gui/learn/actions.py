"""Learn's menu items."""

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gui.window import MainWindow


def add_actions(window: "MainWindow") -> None:
    def turn(pages: int) -> None:
        window.workspace("Learn").turn(pages)

    def claim_keys() -> None:
        """In Read the same keys go to the next series."""
        for action in actions:
            action.setEnabled(window.current.value == "Learn")

    actions = [
        window.menus.add("View/Lesson", "&Next lesson", partial(turn, 1), "Ctrl+PgDown"),
        window.menus.add("View/Lesson", "&Previous lesson", partial(turn, -1), "Ctrl+PgUp"),
    ]
    window.current.follow(claim_keys)
