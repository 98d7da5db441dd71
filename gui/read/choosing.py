"""Choosing a pane's view, and changing its settings while it shows."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from msgspec.inspect import LiteralType
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from core.base.errors import UserError
from core.base.settings import changed, options_of
from core.views.catalogue import VIEWS, View
from gui.theme import THEME
from gui.widgets.basics import column, label, styled, tip
from gui.widgets.settings_form import SettingsForm

_LONGEST_GROUP = 14


@cache
def variants(declared: type[View]) -> tuple[View, ...]:
    """One for each choice of the first setting that gives each another heading."""
    usual = declared()
    for option in options_of(declared):
        if isinstance(option.kind, LiteralType):
            with suppress(UserError):
                views = tuple(changed(usual, **{option.key: value}) for value in option.kind.values)
                if len({view.caption() for view in views}) == len(views):
                    return views
    return (usual,)


def view_menu(parent: QWidget, current: View, choose: Callable[[View], object]) -> QMenu:
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    groups: dict[str, QMenu] = {}
    for declared in VIEWS:
        if declared.group not in groups:
            groups[declared.group] = menu.addMenu(declared.group) if groups else menu
        group, views = groups[declared.group], variants(declared)
        if len(views) > _LONGEST_GROUP:
            group = group.addMenu(declared.title)
        elif group is not menu:
            group.addSeparator()
        group.setToolTipsVisible(True)
        for view in views:
            action = group.addAction(view.caption(), partial(choose, view))
            action.setToolTip(tip(_summary(view)))
            action.setCheckable(True)
            action.setChecked(view.caption() == current.caption())
    return menu


class SettingsPopup(QFrame):
    """It opens beside the pane, so that the picture stays in sight as it changes."""

    def __init__(self, pane: QWidget, view: View, change: Callable[[View], object]) -> None:
        super().__init__(pane, Qt.WindowType.Popup)
        self.form = SettingsForm(view)
        self.form.edited.connect(change)
        text = label(_summary(view), "small", wrap=True)
        styled(self, "popup").setLayout(column(label(view.title, "strong"), text, self.form, margin=12))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(THEME.scaled(280))
        self.adjustSize()
        screen, corner = pane.screen().availableGeometry(), pane.mapToGlobal(QPoint(pane.width(), 0))
        left = (
            corner.x()
            if corner.x() + self.width() <= screen.right()
            else corner.x() - pane.width() - self.width()
        )
        self.move(max(left, screen.left()), min(corner.y(), screen.bottom() - self.height()))
        self.show()
        self.focusNextChild()


def _summary(view: View) -> str:
    return " ".join((inspect.getdoc(type(view)) or "").split())
