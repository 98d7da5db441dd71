import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from tests.core.io.made_files import noise, write_picture, write_series


def test_a_first_start_shows_a_labelled_synthetic_head_and_one_click_gives_a_matrix(
    new_window, settle, monkeypatch, cohort_folder
):
    monkeypatch.setattr("core.datasets.synthetic.ensure_cohort", lambda: cohort_folder)
    window = new_window([])
    settle(window)
    assert "Synthetic" in window.windowTitle()
    assert all(pane.drawing for pane in window.read.grid.panes)
    window.read.sidebar.evaluate.click()
    settle(window)
    assert window.current.value == "Evaluate"
    assert len(window.state.run.value.dataset.cases) == 160


def test_a_dropped_folder_opens_with_its_values(window, folder, voxels, settle, qtbot):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(folder)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, *buttons))
    qtbot.waitUntil(lambda: window.state.study.whole, timeout=60_000)
    assert np.array_equal(window.state.study.volume.voxels, voxels)


def test_an_image_and_its_mask_open_together_as_arguments(new_window, settle, tmp_path):
    region = np.pad(np.full((8, 8), 255, np.uint8), 20)
    paths = [write_picture(tmp_path / "a.png", noise(1)), write_picture(tmp_path / "a_mask.png", region)]
    window = new_window(paths)
    settle(window)
    assert np.array_equal(window.state.study.mask.voxels[0] > 0, region > 0)


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\nbroken", b"plain words"])
def test_a_broken_file_is_named_and_what_was_open_stays(study, opening, warnings, tmp_path, content):
    scan = study.scan
    (tmp_path / "bad.png").write_bytes(content)
    assert opening(tmp_path / "bad.png").scan is scan
    assert len(warnings) == 1 and "bad.png" in warnings[0]


def test_a_truncated_slice_is_named_and_shown_as_a_gap(window, opening, folder, warnings):
    middle = folder / "IM005"
    middle.write_bytes(middle.read_bytes()[:-3000])
    study = opening(folder)
    assert "IM005" in warnings[0]
    assert study.gaps() == [4]
    study.go_to(4)
    assert "missing" in window.read.grid.panes[0].message


def test_the_series_list_switches_series(window, opening, folder, voxels, do):
    tags = {"SeriesInstanceUID": "1.2.3.9", "SeriesNumber": 2, "StudyDate": "20200101"}
    write_series(folder, voxels[:3] + 1, name="B", **tags)
    study = opening(folder)
    assert (len(window.read.sidebar.series.items), study.depth()) == (2, 9)
    do("Next series or case")
    assert np.array_equal(study.volume.voxels, voxels[:3] + 1)


def test_a_mask_that_misses_the_image_says_so(study, answer, do, warnings, tmp_path):
    from tests.core.io.made_files import write_nifti

    far = np.diag([-1.0, -1, 2, 1])
    far[:3, 3] = 900
    answer(write_nifti(tmp_path / "far.nii.gz", np.ones((5, 5, 5), np.uint8), far))
    do("Open a mask")
    assert "does not overlap" in warnings[0] and study.mask is None


def test_a_slice_of_a_long_series_shows_before_the_rest_is_read(window, opening, tmp_path):
    write_series(tmp_path / "long", np.tile(noise(0), (40, 1, 1)))
    study, shown = window.state.study, []
    study.opened.connect(lambda: shown.append((study.partial, study.depth())))
    opening(tmp_path / "long")
    assert (shown[0], shown[-1]) == ((True, 1), (False, 40))
