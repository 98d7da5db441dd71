import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.io.masks import read_mask
from tests.core.io.made_files import noise, write_picture


def test_a_click_grows_the_block_and_measures_it(window, outlined, voxels):
    # Growing works on a smoothed slice, which rounds the four corners.
    assert np.count_nonzero((outlined.mask.voxels > 0)[4] != (voxels[4] > 500)) <= 4
    lesion = window.read.desk.sizes[outlined].survey.lesion
    assert lesion.section.area == pytest.approx(10 * 9, rel=0.02)
    assert lesion.volume == pytest.approx(10 * 9 * 2, rel=0.02)


def test_brush_eraser_undo_and_redo(study, do, drag):
    do("Brush")
    drag((20, 10), (20, 50))
    painted = study.mask.voxels.copy()
    assert painted[4, 20, 10:51].all() and not painted[4, 40:].any() and not painted[3].any()
    do("Eraser")
    drag((20, 30))
    erased = study.mask.voxels.copy()
    assert not erased[4, 20, 30] and erased[4, 20, 10]
    do("Undo")
    assert np.array_equal(study.mask.voxels, painted)
    do("Redo")
    assert np.array_equal(study.mask.voxels, erased)


def test_a_polygon_closes_on_its_first_corner(study, do, drag):
    do("Polygon")
    for corner in (10, 10), (10, 40), (50, 40), (50, 10), (10, 10):
        drag(corner)
    assert study.mask.voxels[4, 11:50, 11:40].all()
    assert study.mask.voxels.sum() == pytest.approx(40 * 30, rel=0.07)


def test_the_ruler_measures_millimetres(study, do, drag):
    do("Ruler")
    drag((10, 10), (70, 10 + 40 / 0.75))
    assert study.work.rulers[0].length == pytest.approx(50, abs=0.2)


def test_unknown_spacing_gives_pixels(window, opening, do, drag, tmp_path):
    opening(write_picture(tmp_path / "a.png", noise(0)))
    do("One pane")
    window.read.show_panel("Measure")
    do("Ruler")
    drag((4, 4), (34, 44))
    assert window.read.measurements.rulers.item(0).text().endswith("px")


def test_the_keyboard_alone_draws_and_hides_the_mask(window, study, qtbot):
    pane = window.read.grid.active
    qtbot.keyClick(pane, Qt.Key.Key_B)
    qtbot.keyClick(pane, Qt.Key.Key_Space)
    for _ in range(20):
        qtbot.keyClick(pane, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(pane, Qt.Key.Key_Space)
    assert study.mask.voxels[4, 48:68, 32].all() and pane.labels is not None
    qtbot.keyClick(pane, Qt.Key.Key_S)
    assert pane.labels is None


@pytest.mark.parametrize(("kind", "name"), [("NIfTI", "m.nii.gz"), ("PNG", "m.png"), ("DICOM SEG", "m.dcm")])
def test_a_saved_mask_lands_on_the_same_voxels(outlined, do, answer, tmp_path, kind, name):
    answer(tmp_path / name)
    do(f"As {kind}")
    assert np.array_equal(read_mask(tmp_path / name, outlined.scan).voxels, outlined.mask.voxels)


def test_the_lesions_features_are_a_table(window, outlined, settle, voxels):
    window.read.show_panel("Features")
    settle(window)
    values = dict(zip(*window.read.features.measured, strict=True))
    assert len(window.read.features.table.rows) == 102
    assert values["firstorder_Mean"] == pytest.approx(voxels[outlined.mask.voxels > 0].mean())
