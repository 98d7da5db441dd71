"""The menu bar. Every action lives in it, so Help can list the keys from here."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gui.icons import icon as named_icon
from gui.observable import Value

TITLES = ("File", "View", "Outline", "Model", "Help")


class Menus(QMenuBar):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._menus = {title: self.addMenu(f"&{title}") for title in TITLES}
        self._tails = {title: menu.addSeparator() for title, menu in self._menus.items()}
        for menu in self._menus.values():
            menu.aboutToShow.connect(partial(_underline, menu))

    def add(
        self,
        where: str,
        text: str,
        does: Callable[[], object] | Value[bool],
        key: str = "",
        *,
        icon: str = "",
        last: bool = False,
    ) -> QAction:
        """`where` is a menu, or "Menu/Sub-menu". A Value makes a switch that stays in step with it."""
        action = QAction(text, self._window)
        action.setShortcuts(QKeySequence.listFromString(key) if key else [])
        if isinstance(does, Value):
            action.setCheckable(True)
            does.follow(lambda: action.setChecked(does.value))
            action.triggered.connect(lambda: does.set(action.isChecked()))
        else:
            action.triggered.connect(lambda: does())
        if icon:
            action.setIcon(named_icon(icon))
            action.setIconVisibleInMenu(False)
            action.setToolTip(f"{action.iconText()} ({keys_of(action)})" if key else "")
        menu = self.menu(where, last)
        if last or where not in self._tails:
            menu.addAction(action)
        else:
            menu.insertAction(self._tails[where], action)
        self._window.addAction(action)
        return action

    def separate(self, where: str) -> None:
        if where in self._tails:
            self.menu(where).insertSeparator(self._tails[where])
        else:
            self.menu(where).addSeparator()

    def menu(self, where: str, last: bool = False) -> QMenu:
        title, _, inner = where.partition("/")
        if where not in self._menus:
            self._menus[where] = QMenu(inner, self)
            if last:
                self._menus[title].addMenu(self._menus[where])
            else:
                self._menus[title].insertMenu(self._tails[title], self._menus[where])
        return self._menus[where]

    def find_action(self, text: str) -> QAction:
        return next(action for _, action in self.listed() if action.iconText().rstrip("…") == text)

    def listed(self) -> Iterator[tuple[str, QAction]]:
        """Each action, after the title of its menu."""
        for where in sorted(self._menus, key=lambda where: TITLES.index(where.partition("/")[0])):
            for action in self._menus[where].actions():
                if action.parent() is self._window:
                    yield where.replace("/", " › "), action


def keys_of(action: QAction) -> str:
    return " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())


def _underline(menu: QMenu) -> None:
    """Gives a letter of its own to each item that was written without one."""
    taken = {action.text().partition("&")[2][:1].lower() for action in menu.actions()}
    for action in menu.actions():
        text = action.text()
        free = [at for at, letter in enumerate(text.lower()) if letter.isalpha() and letter not in taken]
        if free and "&" not in text:
            action.setText(f"{text[: free[0]]}&{text[free[0] :]}")
            taken.add(text[free[0]].lower())
