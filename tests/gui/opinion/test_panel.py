import shutil

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt, QTimer

from core.segmentation import network_files
from gui.opinion.note import NoteDialog


@pytest.fixture
def window(new_window, settle):
    made = new_window(opinions=True)
    settle(made)
    return made


@pytest.fixture
def head(opening, cohort_folder):
    return opening(*(cohort_folder / kind / "synthetic-02-2.png" for kind in ("images", "masks")))


def test_the_limits_and_the_matrix_show_before_anything_is_open(panel):
    assert "three tumours" in panel.covers.text() and "new patients" in panel.scored_on.text()
    assert panel.matrix.isVisible()


def test_a_study_is_outlined_and_shown_at_its_lesion(panel, opening, data, window):
    study = opening(next((data / "nifti" / "brats").glob("*t1ce.nii.gz")))
    areas = np.count_nonzero(study.mask.facing(study.plane).voxels, axis=(1, 2))
    assert panel.headline.text() == "Glioma" and "one of these three" in panel.qualifier.text()
    assert areas[study.index()] >= 0.9 * areas.max()
    assert not window.read.keeper.unsaved


def test_a_synthetic_head_gets_a_labelled_demonstration_with_its_reasons(panel, head, do):
    assert panel.demonstration.isVisible() and panel.headline.text() == "Meningioma"
    assert "left its patient out" in panel.source.text()
    do("Show the zones")
    assert set(np.unique(head.zones(head.plane))) == set(range(7))
    assert panel.why.families.bars and panel.why.standings.standings


def test_hiding_identity_keeps_the_answers_condition(panel, head, do):
    do("Presentation mode")
    assert panel.qualifier.text().startswith("If it is one of these three")
    assert "synthetic-02" not in panel.source.text()
    do("Presentation mode")


def test_the_opinion_follows_a_corrected_outline(panel, head, do):
    before = panel.measurements.text()
    do("Clear this slice")
    assert panel.headline.text() == "No opinion" and not panel.probabilities.bars
    do("Undo")
    assert panel.measurements.text() == before != ""


def test_similar_cases_come_from_other_patients(panel, head, window, do, settle, cohort_folder):
    window.state.open_dataset([cohort_folder])
    settle(window)
    do("Find similar cases")
    cases = panel.similar.cases.items
    assert len({case.patient for case in cases} - {"synthetic-02"}) == 5
    assert cases[0].label == "meningioma"


def test_the_report_takes_a_note_by_keyboard(panel, head, answer, window, settle, qtbot, tmp_path):
    def write_the_note():
        dialog = panel.findChild(NoteDialog)
        qtbot.waitUntil(dialog.text.hasFocus)
        dialog.text.setPlainText("x" * 1501)
        refused.append(not dialog.save.isEnabled())
        dialog.text.clear()
        qtbot.keyClicks(dialog.text, "Seen twice.")
        qtbot.keyClick(dialog.text, Qt.Key.Key_Tab)
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        if dialog.isVisible():
            dialog.reject()

    refused = []
    QTimer.singleShot(0, write_the_note)
    path = answer(tmp_path / "opinion.pdf")
    panel.report.click()
    settle(window)
    assert refused == [True] and "Seen twice." in PdfReader(path).pages[0].extract_text()


def test_the_runs_model_gives_a_learned_slice_its_held_out_answer(panel, window, settle, cohort_folder):
    window.state.open_dataset([cohort_folder])
    settle(window)
    window.workspace("Evaluate").run()
    settle(window)
    run = window.state.run.value
    window.state.open_case(run.dataset.cases[5])
    settle(window)
    assert panel.consultation.uses_own_model and "left its patient out" in panel.source.text()
    held_out = run.probabilities[list(run.tested).index(5)]
    assert list(panel.consultation.opinion.probabilities.values()) == pytest.approx(held_out)


def test_a_damaged_model_gets_a_message_and_the_viewer_goes_on(panel, opening, window, monkeypatch, tmp_path):
    from tests.core.io.made_files import noise, write_picture

    monkeypatch.setattr(network_files, "MODELS", shutil.copytree(network_files.MODELS, tmp_path / "models"))
    network_files.bundled_path("outline").write_bytes(b"damaged")
    opening(write_picture(tmp_path / "a.png", noise(0)))
    assert "reinstall" in panel.qualifier.text()
    assert window.read.grid.panes[1].drawing
