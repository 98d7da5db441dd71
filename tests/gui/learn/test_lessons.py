import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.datasets.opening import open_dataset
from core.imaging.geometry import Geometry
from core.imaging.scan import Scan
from core.imaging.volume import Volume
from core.transforms.lbp import lbp_codes
from gui.learn.workspace import LESSONS


@pytest.fixture
def lesson(window, settle, monkeypatch, cohort_folder):
    monkeypatch.setattr("core.datasets.synthetic.ensure_cohort", lambda: cohort_folder)

    def show(module):
        window.show_workspace("Learn")
        settle(window)
        learn = window.workspace("Learn")
        learn.contents.setCurrentRow(
            next(n for n, each in enumerate(LESSONS) if f".{module}:" in each["stage"])
        )
        settle(window)
        return learn.stage

    return show


def open_pixels(window, pixels):
    window.state.study.open(Scan((Volume(pixels[None], Geometry.unoriented()),)))


def test_every_lesson_works_with_nothing_open_and_fits_a_projector(window, lesson):
    window.presenting.set(True)
    for each in LESSONS:
        stage = lesson(each["stage"].split(":")[0].rpartition(".")[2])
        assert stage.result is not None, stage.notice.advice.text()
        needed = window.workspace("Learn").minimumSizeHint()
        assert needed.width() <= 1366 and needed.height() <= 640, each["title"]
    assert window.state.hide_identity.value


def test_hovering_shows_the_papers_worked_codes(window, lesson, settle, qtbot):
    pixels = np.zeros((20, 20), np.uint8)
    pixels[4:7, 12:15] = [[36, 221, 129], [168, 180, 80], [219, 190, 145]]
    open_pixels(window, pixels)
    stage = lesson("lbp")
    qtbot.mouseMove(stage.slice_pane, stage.slice_pane.to_widget((5, 13)).toPoint())
    codes = []
    for variant in range(9):
        stage.variant.setCurrentIndex(variant)
        settle(window)
        codes.append(int(stage.code.text().split()[-1]))
        assert codes[-1] == lbp_codes(pixels, stage.variant.currentData())[5, 13]
    assert codes[:5] == [185, 99, 70, 69, 75]
    qtbot.keyClick(stage.code_pane, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert stage.slice_pane.cell == (0, 13)
    assert "edge" in stage.code.text()


def test_a_wider_window_smooths_truth(window, lesson, settle):
    stage = lesson("neutrosophic")
    before = np.abs(np.diff(stage.panes[1].drawing.picture.values)).sum()
    stage.reach.setValue(10)
    settle(window)
    assert np.abs(np.diff(stage.panes[1].drawing.picture.values)).sum() < 0.8 * before


def test_a_matrix_cell_lights_up_as_many_pixels_as_it_counts(window, lesson, settle, qtbot):
    stage = lesson("matrices")
    qtbot.mouseClick(
        stage.matrix_pane, Qt.MouseButton.LeftButton, pos=stage.matrix_pane.to_widget((3, 2)).toPoint()
    )
    settle(window)
    count = stage.matrix_pane.drawing.picture.values[3, 2]
    assert np.count_nonzero(stage.slice_pane.labels == 1) == count > 0
    assert stage.reading.text().startswith(f"{count:,} pixels of level 4")
    stage.kind.setCurrentIndex(1)
    settle(window)
    qtbot.mouseClick(
        stage.matrix_pane, Qt.MouseButton.LeftButton, pos=stage.matrix_pane.to_widget((2, 2)).toPoint()
    )
    settle(window)
    assert np.count_nonzero(stage.slice_pane.labels) == 3 * stage.matrix_pane.drawing.picture.values[2, 2] > 0


def test_a_hog_cell_votes_for_the_edge_under_it(window, lesson, qtbot):
    pixels = np.zeros((112, 112), np.uint8)
    pixels[68:] = 255
    open_pixels(window, pixels)
    stage = lesson("hog")
    for row, wanted in ((68, [4]), (10, [])):
        at = stage.level_pane.to_widget((4 * row, 4 * 40)).toPoint()
        qtbot.mouseClick(stage.level_pane, Qt.MouseButton.LeftButton, pos=at)
        assert np.flatnonzero(stage.bars.opts["height"]).tolist() == wanted


def test_the_threshold_steps_to_rest_and_says_when_there_is_no_head(window, lesson, settle):
    stage = lesson("threshold")
    _, (_, found) = stage.result
    stage.step.setValue(len(found.thresholds) - 1)
    assert stage.reading.text() == f"Threshold {found.thresholds[-1]:.1f}, at rest"
    stage.step.setValue(stage.step.maximum())
    assert (stage.brain_pane.labels == found.region).all()
    open_pixels(window, np.zeros((64, 64), np.uint8))
    settle(window)
    assert stage.notice.isVisible() and "No head" in stage.notice.advice.text()


def test_only_the_nearest_neighbour_remembers_every_image(window, lesson, settle):
    stage = lesson("regions")
    assert stage.learned.text() == "100%"
    stage.classifier.setCurrentIndex(stage.classifier.findData("logistic"))
    settle(window)
    assert stage.learned.text() != "100%"


def test_dragging_the_threshold_moves_the_matrix_and_the_roc_point(lesson):
    stage = lesson("confusion")
    assert stage.matrix.counts[:, 1].all()
    stage.line.setValue(0)
    stage.line.sigDragged.emit(stage.line)
    assert not stage.matrix.counts[:, 1].any()
    assert [list(each) for each in stage.point.getData()] == [[1], [1]]


def test_the_leak_lesson_shows_the_copy_and_runs_on_the_open_data(
    window, lesson, settle, write_study, tmp_path
):
    stage = lesson("leaks")
    stage.answer.setValue(int(np.flatnonzero(stage.result[0].giveaways == 0)[0]))
    settle(window)
    assert "the very same image" in stage.reading.text()
    assert (stage.tested_pane.drawing.indices == stage.learned_pane.drawing.indices).all()
    stage.cards[2].button.click()
    settle(window)
    assert "another patient" in stage.reading.text()

    window.state.dataset.set(open_dataset([write_study(tmp_path, patients=10)]))
    stage.data.setCurrentIndex(1)
    settle(window)
    assert stage.result[2].run.classes == ("coarse", "fine")
    assert "ID-" not in stage.tested_pane.caption
