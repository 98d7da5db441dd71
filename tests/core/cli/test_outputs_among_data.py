"""Outputs that are aimed at, or left inside, a data set."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.core.io.made_files import noise, write_nifti, write_picture


@pytest.fixture
def study(tmp_path):
    for number in range(12):
        pixels = np.pad(noise(number, (40, 40)), 12)
        write_picture(tmp_path / "study" / ("yes", "no")[number % 2] / f"p{number}" / "1.png", pixels)
    return tmp_path / "study"


def images_scored(cli, *arguments):
    status, out, said = cli("evaluate", *arguments, "--recipe", "nlbp", "--json")
    assert status == 0, said
    return json.loads(out)["images"]


@pytest.mark.parametrize("name", ["a.png", "a.nii.gz"])
def test_segment_replaces_only_its_own_untouched_outlines(cli, tmp_path, name):
    write = write_picture if name.endswith("png") else write_nifti
    pixels = np.pad(noise(0, (40, 40)), 12)
    pixels = pixels if write is write_picture else np.dstack([pixels] * 3)
    command = "segment", write(tmp_path / name, pixels), "--method", "threshold", "-o", tmp_path / "masks"
    assert [cli(*command)[0] for _ in range(2)] == [0, 0]
    own = write(tmp_path / "masks" / name, (pixels > 99).astype(np.uint8)).read_bytes()
    status, _, said = cli(*command)
    assert (status, (tmp_path / "masks" / name).read_bytes()) == (2, own) and "own outline" in said


def test_an_outline_that_was_corrected_elsewhere_is_kept(cli, study, tmp_path):
    from PIL.PngImagePlugin import PngInfo

    command = "segment", study / "yes/p0/1.png", "--method", "threshold", "-o", tmp_path
    cli(*command)
    outline, notes = Image.open(tmp_path / "1.png"), PngInfo()
    for key, text in outline.text.items():
        notes.add_text(key, text)
    outline.putpixel((0, 0), 255)
    outline.save(tmp_path / "1.png", pnginfo=notes)
    assert cli(*command)[0] == 2


@pytest.mark.parametrize("command", [("features", "--set", "lbp"), ("predict",)])
def test_no_table_of_labels_is_replaced(cli, study, tmp_path, command):
    (tmp_path / "cases.csv").write_text("Our cases\nFile;Diagnosis\n1.png;yes\n")
    one = command[0], study / "yes/p0/1.png", *command[1:], "-o"
    assert "table of labels" in cli(*one, tmp_path / "cases.csv")[2]
    assert [cli(*one, tmp_path / "out.csv")[0] for _ in range(2)] == [0, 0]


def test_results_inside_the_data_set_are_no_class(cli, study):
    assert [images_scored(cli, study, "-o", study / "results") for _ in range(2)] == [12, 12]


def test_outlines_inside_the_data_set_are_not_scored_as_scans(cli, study):
    assert cli("segment", study, "--method", "threshold", "-o", study / "out")[0] == 0
    assert images_scored(cli, study) == 12
    assert len(json.loads(cli("audit", study, "--json")[1])["left_out"]) == 12


def test_a_class_of_two_valued_patterns_is_kept(cli, study):
    for path in study.glob("no/*/1.png"):
        write_picture(path, (np.asarray(Image.open(path)) > 99).astype(np.uint8) * 255)
    assert images_scored(cli, study) == 12


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate --recipe nlbp -o labels.csv", "labels.csv: is a file, where the output needs a folder"),
        ("evaluate --recipe nlbp --test-fraction 0.3", "needs --protocol hold-out"),
        ("evaluate --recipe nlbp --column fold", "these can: age"),
        ("features --set lbp -o out.xlsx", "end its name in .csv"),
    ],
)
def test_the_message_names_the_cause(cli, write_study, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write_study(tmp_path))
    command, *options = arguments.split()
    status, _, said = cli(command, ".", *options)
    assert status == 2 and cause in said


def test_the_audit_counts_images_with_no_class(cli, study):
    write_picture(study / "loose.png", noise(99))
    assert "No class: 1 image." in json.loads(cli("audit", study, "--json")[1])["warnings"]
