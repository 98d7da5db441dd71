import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.core.io.made_files import write_series


@pytest.fixture
def voxels():
    """Nine noisy slices, with a bright block of 20 × 12 pixels on the middle three."""
    values = np.random.default_rng(0).integers(90, 110, (9, 96, 64)).astype(np.uint16)
    values[3:6, 30:50, 20:32] += 500
    return values


@pytest.fixture
def folder(tmp_path, voxels):
    """They lie 2 mm apart, with pixels 0.5 mm high and 0.75 mm wide."""
    write_series(tmp_path / "Surname", voxels, StudyDate="20200101", SeriesDescription="T1")
    return tmp_path / "Surname"


@pytest.fixture
def study(opening, folder, do):
    opened = opening(folder)
    do("One pane")
    return opened


@pytest.fixture
def drag(window, qtbot, settle):
    """`drag(*points)` presses at the first (row, column) of the active pane, and releases at the last."""

    def stroke(*points, button=Qt.MouseButton.LeftButton):
        pane = window.read.grid.active
        places = [pane.to_widget(point).toPoint() for point in points]
        qtbot.mousePress(pane, button, pos=places[0])
        for place in places[1:]:
            qtbot.mouseMove(pane, place)
        qtbot.mouseRelease(pane, button, pos=places[-1])
        settle(window)

    return stroke


@pytest.fixture
def outlined(study, do, drag):
    """The block, grown from one click on the middle slice."""
    do("Click to grow")
    drag((40, 25))
    return study


@pytest.fixture
def reply(monkeypatch):
    """`reply(text)` answers the next questions, and gives the list of their titles."""

    def give(text):
        asked = []
        for module in "keeping", "exports":
            monkeypatch.setattr(f"gui.read.{module}.ask", lambda _, title, *__: asked.append(title) or text)
        return asked

    return give
