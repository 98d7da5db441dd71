import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QWidget

from gui.widgets.basics import ElidedLabel
from tests.gui.tour import every_page


def is_clipped(widget):
    if isinstance(widget, QScrollArea):
        return widget.widget().width() > widget.viewport().width()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    has_text = isinstance(widget, QLabel | QAbstractButton) and widget.text()
    return has_text and not isinstance(widget, ElidedLabel) and widget.sizeHint().width() > widget.width() + 2


# What a title bar and a task bar leave of 1366 × 768, and of 2560 × 1440 at 200%.
@pytest.mark.parametrize(("size", "large"), [((1366, 700), True), ((1280, 650), False)])
def test_every_page_fits_a_small_screen(window, settle, cohort_folder, size, large):
    window.resize(*size)
    settle(window)
    window.large_type.set(large)
    faults = []
    for name, page in every_page(window, settle, cohort_folder):
        shown = [each for each in page.findChildren(QWidget) if each.isVisible()]
        faults += [(name, getattr(each, "text", each.size)()) for each in shown if is_clipped(each)]
        if page.window().minimumSizeHint().expandedTo(QSize(*size)) != QSize(*size):
            faults.append((name, page.window().minimumSizeHint()))
    assert faults == []


@pytest.mark.parametrize(
    ("screen", "fills"), [((1366, 768), True), ((1280, 720), True), ((1920, 1080), False)]
)
def test_a_first_start_fills_a_small_screen(new_window, monkeypatch, screen, fills):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(*screen))
    assert new_window().isMaximized() is fills


def test_panel_widths_are_remembered_only_once_dragged(new_window, settle):
    def widths(window):
        window.show_workspace("Evaluate")
        settle(window)
        return [area.width() for area in window.workspace("Evaluate").areas]

    first, unseen = new_window(), new_window()
    usual = widths(first)
    unseen.workspace("Evaluate")
    unseen.close()
    settle(unseen)
    assert widths(new_window()) == usual
    first.workspace("Evaluate").data.parent().moveSplitter(330, 1)
    first.close()
    settle(first)
    assert widths(new_window())[0] == 330
