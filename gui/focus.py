"""Moving the keyboard's focus a whole panel at a time."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget


def holds_focus(area: QWidget) -> bool:
    focused = QApplication.focusWidget()
    return focused is not None and area.isAncestorOf(focused)


def step_focus(areas: Sequence[QWidget], step: int) -> None:
    """To where it last was in the next area, or else to that area's first control."""
    usable = [(area, controls) for area in areas if (controls := list(_controls(area)))]
    if usable:
        here = next((place for place, (area, _) in enumerate(usable) if holds_focus(area)), -1)
        area, controls = usable[(here + step) % len(usable)]
        last = area.focusWidget()
        (last if last in controls else controls[0]).setFocus(Qt.FocusReason.TabFocusReason)


def _controls(area: QWidget) -> Iterator[QWidget]:
    each = start = area.window()
    while (each := each.nextInFocusChain() or start) is not start:
        takes_tab = each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        if takes_tab and area.isAncestorOf(each) and each.isVisible() and each.isEnabled():
            yield each
