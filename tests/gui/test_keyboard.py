from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

from gui.focus import holds_focus
from gui.menus import TITLES
from tests.gui.tour import every_page

KINDS = QAbstractButton, QComboBox, QAbstractItemView, QAbstractSpinBox, QLineEdit, QSlider, QTabBar
# All of the toolbar is in the menus, and the others' parts answer to their owner's keys.
OWNERS = QToolBar, QAbstractSpinBox, QLineEdit, QTabBar


def controls(page):
    return [
        each
        for each in page.findChildren(QWidget)
        if isinstance(each, KINDS) and each.isVisible() and each.isEnabled()
        if not isinstance(each, QHeaderView) and not isinstance(each.parent(), OWNERS)
    ]


def has_name(control):
    return control.accessibleName() or isinstance(control, QTabBar) or getattr(control, "text", str)()


def test_on_every_page_tab_reaches_every_control_and_each_has_a_name(window, settle, qtbot, cohort_folder):
    faults = []
    for name, page in every_page(window, settle, cohort_folder):
        reached, found = set(), controls(page)
        for _ in range(len(found) + 25):
            qtbot.keyClick(QApplication.focusWidget() or page, Qt.Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        assert found, name
        faults += [(name, each) for each in found if each not in reached or not has_name(each)]
    assert faults == []


def test_one_key_goes_from_panel_to_panel(window, do, opening, cohort_folder):
    opening(cohort_folder)
    for name in window.switches:
        do(name)
        areas, visited = window.workspace(name).areas, []
        for _ in areas:
            do("Next panel")
            visited += filter(holds_focus, areas)
        assert set(visited) == set(areas), name
        do("Previous panel")
        assert holds_focus(visited[-2])


def test_the_focus_stays_in_the_results_when_their_page_turns(window, do):
    do("Run the recipe")
    results = window.workspace("Evaluate").results
    results.show_page("Matrix").matrix.setFocus()
    results.show_page("Paper")
    assert QApplication.focusWidget() is results.tabs


def test_each_menu_item_has_a_letter_of_its_own(window, settle):
    settle(window)
    for title in TITLES:
        menu = window.menus.menu(title)
        menu.aboutToShow.emit()
        letters = Counter(each.text().partition("&")[2][:1].lower() for each in menu.actions())
        assert len(letters) > 4 and [each for each, count in letters.items() if each and count > 1] == []
