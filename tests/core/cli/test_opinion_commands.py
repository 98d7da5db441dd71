import csv
import shutil

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from core.datasets.synthetic import sample_scan
from tests.core.io.made_files import write_nifti, write_picture, write_series


def rows_of(path):
    with path.open(encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))


def test_predict_gives_a_row_a_case_and_declines_with_a_reason(cli, data, tmp_path):
    shutil.copy(data / "cheng-mat" / "1.mat", tmp_path)
    write_picture(tmp_path / "blank.png", np.zeros((64, 64), np.uint8))
    status, out, _ = cli("predict", tmp_path, "-o", tmp_path / "out.csv")
    lesion, blank = rows_of(tmp_path / "out.csv")
    assert status == 0 and "one of these three" in out and "Not a medical device" in out
    assert list(lesion) == ["image", "prediction", "reason", "p_glioma", "p_meningioma", "p_pituitary"]
    assert (lesion["image"], lesion["prediction"], lesion["reason"]) == ("1.mat", "meningioma", "")
    assert (blank["prediction"], blank["p_glioma"]) == ("", "") and blank["reason"]


def test_a_model_of_synthetic_data_gives_no_verdict_on_a_real_scan(cli, cohort_folder, tmp_path):
    model, out = tmp_path / "m.cxmodel", tmp_path / "out.csv"
    assert cli("train", cohort_folder, "--recipe", "nlbp", "-o", model)[0] == 0
    real = write_picture(tmp_path / "real.png", sample_scan()[0].volume.voxels[2])
    cli("predict", real, "--model", model, "-o", out)
    (row,) = rows_of(out)
    assert (row["prediction"], row["p_glioma"]) == ("", "") and "synthetic" in row["reason"]
    status, said, _ = cli(
        "predict", cohort_folder / "images" / "synthetic-01-1.png", "--model", model, "-o", out
    )
    assert status == 0 and "without its patient" in said


@pytest.mark.parametrize("method", ["auto", "threshold"])
def test_segment_names_and_places_masks_as_the_images(cli, tmp_path, method):
    voxels = sample_scan()[0].volume.voxels
    write_picture(tmp_path / "in" / "a" / "x.jpg", voxels[2])
    write_picture(tmp_path / "in" / "b" / "x.png", np.zeros((40, 30), np.uint8))
    write_nifti(tmp_path / "in" / "b" / "v.nii", voxels.T)
    assert cli("segment", tmp_path / "in", "--method", method, "-o", tmp_path / "out")[0] == 0
    written = {path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*")}
    assert written == {"a/x.png", "b/x.png", "b/v.nii.gz"}
    assert np.array_equal(Image.open(tmp_path / "out" / "b" / "x.png"), np.zeros((40, 30)))


def test_segment_prints_dice_and_overwrites_no_input(cli, data, tmp_path):
    status, out, _ = cli("segment", data / "cheng-mat", "-o", tmp_path)
    assert status == 0 and float(out.split("Mean Dice ")[1].split()[0]) > 0.7
    before = (tmp_path / "1.png").read_bytes()
    assert cli("segment", tmp_path / "1.png", "-o", tmp_path)[0] == 2
    assert (tmp_path / "1.png").read_bytes() == before


def test_the_report_is_one_page_with_its_limits_and_the_note_as_text(cli, data, tmp_path):
    note = "<b>Größe</b> & more"
    assert cli("report", data / "cheng-mat" / "1.mat", "--note", note, "-o", tmp_path / "r.pdf")[0] == 0
    (page,) = PdfReader(tmp_path / "r.pdf").pages
    text = " ".join(page.extract_text().split())
    assert page.images
    for words in ("Meningioma", "one of these three", "metastasis", "Not a medical device", " mm", note):
        assert words in text


def test_the_report_leaves_identity_out(cli, tmp_path):
    write_series(tmp_path / "Surname", sample_scan()[0].volume.voxels, StudyDate="20200101")
    assert cli("report", tmp_path / "Surname", "-o", tmp_path / "r.pdf")[0] == 0
    reader = PdfReader(tmp_path / "r.pdf")
    text = reader.pages[0].extract_text() + str(reader.metadata)
    assert [word for word in ("Surname", "ID-4711", "2020") if word in text] == []


def test_burned_in_text_is_drawn_only_when_allowed(cli, tmp_path):
    write_series(tmp_path / "in", sample_scan()[0].volume.voxels, BurnedInAnnotation="YES")
    for command, output in ("report", tmp_path / "r.pdf"), ("views", tmp_path / "v.png"):
        status, _, said = cli(command, tmp_path / "in", "-o", output)
        assert status == 2 and "burned" in said and not output.exists()
        assert cli(command, tmp_path / "in", "--allow-burned-in-text", "-o", output)[0] == 0


def test_a_report_on_the_cohort_is_a_demonstration(cli, cohort_folder, tmp_path):
    image, mask = (cohort_folder / kind / "synthetic-01-2.png" for kind in ("images", "masks"))
    assert cli("report", image, "--mask", mask, "-o", tmp_path / "r.pdf")[0] == 0
    assert "Demonstration" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()


def test_a_doubtful_outline_from_segment_stays_doubtful_in_predict(cli, data, tmp_path):
    image = data / "sartaj/Testing/no_tumor/image(97).jpg"
    cli("segment", image, "-o", tmp_path)
    cli("predict", image, "--mask", tmp_path / "image(97).png", "-o", tmp_path / "p.csv")
    assert "unsure that what it outlined" in (tmp_path / "p.csv").read_text()
