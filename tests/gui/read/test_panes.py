import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QSpinBox

from core.imaging.geometry import Plane
from core.views.presets import PRESETS
from gui.read.choosing import SettingsPopup
from tests.core.io.made_files import write_nifti, write_series

Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


def wheel(pane, notches, modifier=Modifier.NoModifier):
    at = QPointF(pane.rect().center())
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(
        at, at, QPoint(), turn, Button.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(pane, event)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_fills_every_pane(window, opening, do, cohort_folder, preset):
    name = "synthetic-01-2.png"
    opening(cohort_folder / "images" / name, cohort_folder / "masks" / name)
    do(preset)
    assert [(pane.view, pane.message) for pane in window.read.grid.panes] == [
        (view, "") for view in PRESETS[preset]
    ]
    assert all(pane.drawing for pane in window.read.grid.panes)


def test_the_patients_left_is_painted_on_the_screens_right(window, opening, do, tmp_path):
    ijk = np.zeros((40, 40, 5), np.uint8)
    # NIfTI's x runs to the patient's right and its y forward, so this is left and in front.
    ijk[2:14, 26:38] = 255
    opening(write_nifti(tmp_path / "marked.nii", ijk, np.eye(4)))
    do("One pane")
    do("Text over the image")
    pane = window.read.grid.active
    picture, centre = pane.grab().toImage(), pane.image_area().center().toPoint()
    reach = int(12 * pane.magnification())
    bright = {
        (right, down)
        for right in (-1, 1)
        for down in (-1, 1)
        if picture.pixelColor(centre + QPoint(right, down) * reach).value() > 200
    }
    assert bright == {(1, -1)}


def test_oblong_pixels_keep_their_proportions(window, study):
    pane = window.read.grid.active
    size = pane.to_widget((10, 10)) - pane.to_widget((0, 0))
    assert size.x() / size.y() == pytest.approx(0.75 / 0.5)


def test_wheel_zoom_pan_and_window_are_linked(window, study, do, drag, settle):
    do("Overview")
    first, second, *_ = window.read.grid.panes
    wheel(first, 2)
    assert study.index() == 6
    scale, (low, high) = first.magnification(), study.window
    wheel(first, 1, Modifier.ControlModifier)
    settle(window)
    assert second.viewport.zoom == pytest.approx(1.2) and first.magnification() > scale
    before = second.to_widget((0, 0))
    drag((40, 30), (40, 40), button=Button.MiddleButton)
    assert second.to_widget((0, 0)).x() > before.x()
    drag((40, 20), (40, 50), button=Button.RightButton)
    assert study.window[1] - study.window[0] > high - low


def test_the_read_out_gives_every_panes_value(window, study, do, voxels):
    do("Overview")
    window.read.grid.panes[0].hover((40, 25))
    ring = voxels[4][[39, 39, 39, 40, 41, 41, 41, 40], [24, 25, 26, 26, 26, 25, 24, 24]]
    code = int("".join(str(int(voxels[4, 40, 25] > each)) for each in ring), 2)
    text = window.status.readout.text()
    assert f"= {voxels[4, 40, 25]} " in text and f"LBP = {code} " in text
    assert text.count(" = ") >= 7


def test_a_double_click_maximises_and_restores(window, study, do, qtbot):
    do("Overview")
    panes = window.read.grid.panes
    for shown in (1, 8):
        qtbot.mouseClick(panes[2], Button.LeftButton)
        qtbot.mouseDClick(panes[2], Button.LeftButton)
        assert sum(pane.isVisible() for pane in panes) == shown


def test_a_panes_view_is_chosen_and_its_settings_act_live(window, study, do, settle):
    pane = window.read.grid.active
    do("Choose its view")
    menu = pane.findChild(QMenu)
    wanted = PRESETS["Neutrosophic"][1].caption()
    offered = [action for inner in menu.findChildren(QMenu) for action in inner.actions()]
    next(action for action in offered if action.text() == wanted).trigger()
    menu.close()
    settle(window)
    before = pane.drawing.picture.values
    do("Its settings")
    popup = pane.findChild(SettingsPopup)
    popup.findChild(QSpinBox).setValue(15)
    popup.close()
    settle(window)
    assert np.abs(np.diff(pane.drawing.picture.values)).mean() < np.abs(np.diff(before)).mean()


def test_the_crosshair_carries_the_other_planes(window, study, do, drag):
    do("Three planes")
    drag((35, 22))
    assert study.voxel == (4, 35, 22)
    for pane in window.read.grid.panes[1:]:
        assert pane.image.pixels.max() > 500
    drag((5, 5))
    assert {pane.plane for pane in window.read.grid.panes if pane.image.pixels.max() > 500} == {Plane.AXIAL}


def test_two_dates_are_linked_by_position_and_give_the_change(window, outlined, opening, do, drag, tmp_path):
    later = np.full((5, 96, 64), 100, np.uint16)
    later[2, 30:70, 20:32] = 600
    positions = [(0, 0, 4 * index) for index in range(5)]
    write_series(tmp_path / "later", later, positions, SeriesInstanceUID="1.2.9", StudyDate="20210101")
    do("Compare two series")
    opening(tmp_path / "later")
    compared = window.read.library.compared.study
    outlined.go_to(8)
    assert compared.index() == 4
    outlined.go_to(4)
    window.read.show_panel("Measure")
    drag((40, 25))
    change = next(row for row in window.read.measurements.change.rows if "Area" in row[0])[-1]
    assert float(change.rstrip("%")) == pytest.approx(100, abs=3)


def test_the_sheet_is_saved(study, do, answer, tmp_path):
    do("LBP")
    answer(tmp_path / "sheet.png")
    do("Save the sheet of views")
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert sheet.width > sheet.height > 300
