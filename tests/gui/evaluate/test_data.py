import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import nibabel
import numpy as np
import pytest
from PIL import Image, ImageOps
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

from core.datasets import download
from gui.evaluate.copies_dialog import CopiesDialog
from gui.evaluate.public_data import PublicDataDialog


def card(workspace, words):
    return next(each for each in workspace.data.audit.cards if words in each.findChild(QLabel).text())


def test_cases_are_listed_by_class(evaluate):
    evaluate.data.filter.pick("none")
    assert [case.label for case in evaluate.data.cases.items] == ["none"] * 12


def test_a_second_data_set_merges_in(evaluate, write_study, answer, use, tmp_path):
    answer(write_study(tmp_path / "more", seed=1) / "labels.csv")
    use(evaluate.data.open, "Merge a table")
    assert evaluate.data.name.text() == "study + more"
    assert evaluate.data.summary.text() == "60 images, 30 patients"


def test_an_outside_test_set_is_the_only_part_tested(
    window, settle, evaluate, write_study, answer, run, tmp_path
):
    evaluate.recipe.protocol.kinds.pick("given")
    answer(write_study(tmp_path / "elsewhere", ("coarse", "fine", "none"), patients=2, seed=1))
    evaluate.filing.outside_folder()
    settle(window)
    assert evaluate.recipe.protocol.outside.text() == "elsewhere: 12 images"
    shown = run()
    assert [shown.case(row).image.parent.name for row in range(len(shown.tested))] == ["elsewhere"] * 12
    evaluate.recipe.protocol.kinds.pick("grouped")
    assert len(run().labels) == 36


def test_the_volume_choice_reads_the_data_again(window, settle, empty, tmp_path):
    voxels = np.random.default_rng(0).integers(1, 200, (24, 24, 9)).astype(np.uint8)
    lesion = np.zeros_like(voxels)
    lesion[8:16, 8:16, 2:5] = 1
    for name, values in ("head", voxels), ("lesion", lesion):
        nibabel.save(nibabel.Nifti1Image(values, np.eye(4)), tmp_path / f"{name}.nii.gz")
    (tmp_path / "labels.csv").write_text("image,mask,label\nhead.nii.gz,lesion.nii.gz,glioma")
    window.state.open_dataset([tmp_path])
    settle(window)
    assert empty.data.volumes.isVisible()
    empty.data.volumes.pick("every")
    settle(window)
    assert [case.slice_index for case in empty.data.cases.items] == [2, 3, 4]


def test_the_audit_shows_copies_side_by_side_and_lists_what_is_broken(
    window, settle, empty, study, run, tmp_path
):
    for grain, label in enumerate(["coarse", "fine"]):
        (tmp_path / "set" / label).mkdir(parents=True)
        for number in range(6):
            shutil.copy(study / f"s0-{grain}-{number}-0.png", tmp_path / "set" / label / f"{number}.png")
    ImageOps.mirror(Image.open(tmp_path / "set/coarse/0.png")).save(tmp_path / "set/fine/mirrored.png")
    (tmp_path / "set/fine/broken.png").write_bytes(b"\x89PNG and no more")
    window.state.open_dataset([tmp_path / "set"])
    settle(window)
    empty.data.warnings.click()
    assert empty.data.audit.isVisible()

    card(empty, "different labels").findChild(QPushButton).click()
    dialog = empty.findChild(CopiesDialog)
    assert [case.name for case in dialog.images.items] == ["coarse/0.png", "fine/mirrored.png"]
    dialog.accept()
    card(empty, "Left out").findChild(QPushButton).click()
    assert "broken.png" in empty.findChild(QPlainTextEdit).toPlainText()

    run()
    assert empty.results.heading.text() == "5 folds, copies kept together; patients unknown"
    assert empty.results.level.itemText(1) == "Count groups"
    assert "1 left out" in empty.results.left_out.text()


def test_hidden_identity_hides_the_folders_name(window, settle, empty, study, run, tmp_path):
    window.state.open_dataset([shutil.copytree(study, tmp_path / "Doe family")])
    settle(window)
    run()
    window.state.hide_identity.set(True)
    for title in empty.results.makers:
        empty.results.show_page(title)
        shown = [each.text() for each in empty.findChildren(QLabel) if each.isVisible()]
        assert "Doe" not in " ".join([*shown, empty.results.runs.currentText()])
    window.state.hide_identity.set(False)
    assert "Doe family" in empty.results.source.text()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder on a local server, whose `cheng.zip` stands in for the public address."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "ADDRESS", f"http://127.0.0.1:{server.server_port}/cheng.zip")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


def test_public_data_is_credited_downloaded_and_opened(window, settle, evaluate, use, served, warnings):
    import h5py

    with h5py.File(served / "1.mat", "w", userblock_size=512) as file:
        file["cjdata/image"] = np.random.default_rng(0).integers(0, 900, (32, 32)).astype(np.int16)
        file["cjdata/tumorMask"] = np.eye(32, dtype=np.uint8)
        file["cjdata/label"] = [[2.0]]
        file["cjdata/PID"] = np.array([[49], [50]], np.uint16)
    with (served / "1.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")

    def get():
        use(evaluate.data.open, "Get public data")
        dialog = next(each for each in window.findChildren(PublicDataDialog) if each.isVisible())
        assert any(download.CREDIT in each.text() for each in dialog.findChildren(QLabel))
        dialog.get.click()
        settle(window)

    get()
    assert "404" in warnings[0]
    assert evaluate.data.name.text() == "study"
    with ZipFile(served / "cheng.zip", "w") as archive:
        archive.write(served / "1.mat", "1.mat")
    get()
    assert [case.label for case in evaluate.data.cases.items] == ["glioma"]
