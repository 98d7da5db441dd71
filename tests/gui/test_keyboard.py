import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QToolBar, QWidget


def controls(workspace):
    """The toolbar is left out: all of it is in the menus."""
    kinds = (QAbstractButton, QComboBox, QAbstractItemView)
    return [
        each
        for each in workspace.findChildren(QWidget)
        if isinstance(each, kinds) and each.isVisible() and each.isEnabled()
        if not isinstance(each, QHeaderView) and not isinstance(each.parent(), QToolBar)
    ]


@pytest.mark.parametrize("name", ["Read", "Evaluate", "Learn"])
def test_tab_reaches_every_control_and_each_has_a_name(window, settle, qtbot, opening, cohort_folder, name):
    opening(cohort_folder)
    window.workspace("Evaluate").run()
    settle(window)
    window.show_workspace(name)
    settle(window)
    reached = set()
    for _ in range(120):
        qtbot.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    found = controls(window.workspace(name))
    assert found and [each for each in found if each not in reached] == []
    assert [each for each in found if not (each.accessibleName() or getattr(each, "text", str)())] == []
