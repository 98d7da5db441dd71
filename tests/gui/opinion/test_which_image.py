"""An opinion, an outline and a note stay with the image that they belong to."""

import os
import shutil

import numpy as np
import pytest
from pypdf import PdfReader

from core.imaging.volume import Mask
from core.opinion.outlining import Outline
from core.segmentation.network_outline import SURE
from gui.opinion.note import NoteDialog
from tests.core.io.made_files import write_nifti, write_picture, write_series


@pytest.fixture
def window(new_window, settle, monkeypatch):
    """Its networks take every image for contrast T1, and outline what is brightest, with little certainty."""

    def brightest(scan, _screening):
        mask = Mask((scan.volume.voxels > 240).astype(np.uint8), scan.volume.geometry)
        return Outline(mask, SURE / 2)

    for module in "core.opinion.opinion", "gui.opinion.consultation":
        monkeypatch.setattr(f"{module}.outline_scan", brightest)
    monkeypatch.setattr("core.opinion.opinion.unlike", lambda *_: "")
    monkeypatch.setattr("gui.read.keeping.ask", lambda *_: "Discard")
    made = new_window(opinions=True)
    settle(made)
    return made


def head(seed, slices=9, lesion=slice(1, 3)):
    voxels = np.random.default_rng(seed).integers(20, 200, (slices, 64, 64)).astype(np.uint16)
    voxels[lesion, 20:36, 20 + seed : 40] = 250
    return voxels


def write_head(folder, seed, name="T1 post", **tags):
    tags = {"SeriesInstanceUID": f"1.{seed}", "SeriesDescription": name, "StudyDate": "20240101"} | tags
    write_series(folder, head(seed), **tags)
    return folder


def paint(study, value=1):
    labels = np.zeros((64, 64), np.uint8) if study.mask is None else study.slice().labels.copy()
    labels[36:42, 30:38] = value
    study.set_labels(labels, study.index(), study.plane)


@pytest.mark.parametrize(("action", "name"), [("Save the workspace", "w.cortexture"), ("As PNG", "r.png")])
def test_saving_a_doubtful_outline_does_not_make_it_sure(
    panel, opening, do, answer, settle, window, tmp_path, action, name
):
    image = write_picture(tmp_path / "a.png", head(0)[1].astype(np.uint8))
    opening(image)
    path = answer(tmp_path / name)
    do(action)
    opening(image)
    study = opening(path)
    assert study.case.image == image
    assert "unsure that what it outlined" in panel.qualifier.text() and "automatic" in panel.source.text()
    paint(study)
    settle(window)
    assert "as given or corrected" in panel.source.text()


def test_a_moved_workspace_opens_its_own_image_and_no_other(window, opening, do, answer, warnings, tmp_path):
    today, archive = tmp_path / "today", tmp_path / "archive"
    first = opening(write_nifti(today / "t1.nii", head(0).T)).volume.voxels.copy()
    answer(today / "w.cortexture")
    do("Save the workspace")
    today.rename(archive)
    other = write_nifti(today / "t1.nii", head(1).T)
    assert np.array_equal(opening(archive / "w.cortexture").volume.voxels, first) and not warnings
    shutil.copy(other, archive)
    assert np.array_equal(opening(archive / "w.cortexture").volume.voxels, first)
    assert "no longer the image" in warnings[0]


def test_in_a_comparison_the_chosen_pane_is_outlined_and_judged(window, panel, opening, do, settle, tmp_path):
    left = opening(write_head(tmp_path / "a", 0))
    paint(left)
    corrected = left.mask.voxels.copy()
    do("Compare two series")
    opening(write_head(tmp_path / "b", 8, StudyDate="20240601"))
    right = window.read.library.compared.study
    do("Outline automatically")
    assert np.array_equal(left.mask.voxels, corrected) and np.array_equal(right.mask.voxels, head(8) > 240)
    assert panel.source.text().startswith("Right pane")
    window.read.grid.activate(window.read.grid.panes[0])
    settle(window)
    assert panel.source.text().startswith("Left pane") and "corrected" in panel.source.text()


def test_the_newest_seg_opens_on_the_contrast_t1(window, opening, do, answer, settle, warnings, tmp_path):
    write_head(tmp_path / "s" / "1", 1, "T2 FLAIR")
    write_head(tmp_path / "s" / "2", 0)
    study = opening(tmp_path / "s")
    for age, name in (2000, "a.dcm"), (1000, "b.dcm"):
        path = answer(tmp_path / "s" / name)
        do("As DICOM SEG")
        os.utime(path, (0, path.stat().st_mtime - age))
        saved = study.mask.voxels.copy()
        paint(study)
    opening(tmp_path / "s")
    assert study.scan.header.description == "T1 post" and np.array_equal(study.mask.voxels, saved)
    assert "2 outline files" in warnings[-1]


def test_a_series_that_the_user_chooses_stays(window, opening, settle, tmp_path):
    for seed, name in enumerate(["T1 post", "T2 FLAIR"] * 2):
        write_head(tmp_path / f"IM{seed}", seed, name, PatientID=f"X{seed // 2}")
    study = opening(tmp_path)
    for series in window.read.library.listed.value[::-1]:
        window.read.show_series(series)
        settle(window)
        assert study.series is series


def test_undoing_every_stroke_leaves_them_to_redo(window, panel, opening, do, tmp_path):
    panel.consultation.automatic.set(False)
    study = opening(write_head(tmp_path, 0))
    paint(study)
    do("Second opinion")
    do("Undo")
    assert study.mask is None
    do("Redo")
    assert np.count_nonzero(study.mask.voxels) == 48


def test_a_model_of_lesions_judges_no_slice_without_one(
    window, panel, opening, do, settle, write_study, tmp_path
):
    opening(write_study(tmp_path / "set"))
    do("Run the recipe")
    mask = write_nifti(tmp_path / "v" / "a_mask.nii", (head(0) > 240).astype(np.uint8).T)
    study = opening(write_nifti(tmp_path / "v" / "a.nii", head(0).T), mask)
    study.go_to(6)
    do("Second opinion")
    assert panel.consultation.uses_own_model and panel.consultation.opinion.index in (1, 2)
    do("Go to the lesion")
    assert study.slice().labels.any()


def test_the_report_keeps_its_note_and_names_the_patient_when_asked(
    window, opening, do, answer, monkeypatch, tmp_path
):
    write_head(tmp_path / "s" / "1", 0)
    write_head(tmp_path / "s" / "2", 1, "T2 FLAIR")
    opening(tmp_path / "s")
    monkeypatch.setattr(NoteDialog, "exec", lambda dialog: dialog.text.insertPlainText("Seen.") or 1)
    pages = []
    for steps in (), ("Next series or case", "Previous series or case", "Name the patient in exports"):
        path = answer(tmp_path / "r.pdf")
        for step in *steps, "Save the opinion as PDF":
            do(step)
        pages.append(PdfReader(path).pages[0].extract_text())
    assert ["ID-4711" in page and "2024-01-01" in page for page in pages] == [False, True]
    assert "Seen.Seen." in pages[1]
