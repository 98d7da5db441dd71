import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import nibabel
import numpy as np
import pytest
from nibabel.affines import apply_affine

from tests.core.io.made_files import noise, ramp, write_picture, write_series

PUBLISHED = {
    "enhanced-philips": ["enhanced-philips-fieldmap.nii", "enhanced-philips-magnitude.nii"],
    "enhanced-siemens": ["enhanced-siemens.nii"],
    "rtstruct": ["rtstruct-image.nii.gz", "rtstruct-mask.nii.gz"],
    **{
        f"mosaic/{name}": [f"mosaic-{name}.nii"] for name in ("ax", "cor", "sag", "jpeg-lossless", "jpeg2000")
    },
}


# This one was published in Philips' private floating-point values: DICOM's over Rescale Slope × Scale Slope.
PUBLISHERS_FACTOR = {"enhanced-philips-magnitude.nii": 1 / (1.27985347985347 * 8.448640073766e-06)}


def agreement(ours, theirs, factor):
    """The share of their voxels whose value we have at the same place in the patient."""
    to_ours = np.linalg.inv(ours.affine) @ theirs.affine
    corners = apply_affine(to_ours, np.argwhere(np.ones((2, 2, 2))) * (np.array(theirs.shape[:3]) - 1))
    if sorted(ours.shape) != sorted(theirs.shape) or np.abs(corners - corners.round()).max() > 0.02:
        return 0
    turned = ours.as_reoriented(nibabel.orientations.io_orientation(np.linalg.inv(to_ours)))
    if not np.allclose(turned.affine, theirs.affine, atol=0.05):
        return 0
    return np.isclose(turned.get_fdata(), theirs.get_fdata() / factor, rtol=1e-5, atol=0.01).mean()


@pytest.mark.parametrize("folder", PUBLISHED)
def test_convert_matches_the_publishers_own_conversions(cli, data, tmp_path, folder):
    assert cli("convert", data / "dicom" / folder, "-o", tmp_path)[0] == 0
    written = [nibabel.load(path) for path in tmp_path.iterdir()]
    assert len(written) == len(PUBLISHED[folder])
    for name in PUBLISHED[folder]:
        theirs = nibabel.load(data / "dicom/expected" / name)
        assert max(agreement(ours, theirs, PUBLISHERS_FACTOR.get(name, 1)) for ours in written) == 1


def test_convert_leaves_identity_out_and_asks_about_burned_in_text(cli, tmp_path):
    write_series(tmp_path / "in", ramp(3, 4, 5), SeriesDescription="Surname T1", BurnedInAnnotation="YES")
    status, _, error = cli("convert", tmp_path / "in", "-o", tmp_path / "out")
    assert status == 2 and "burned" in error and not (tmp_path / "out").exists()
    assert cli("convert", tmp_path / "in", "-o", tmp_path / "out", "--allow-burned-in-text")[0] == 0
    (path,) = (tmp_path / "out").iterdir()
    everything = path.name.encode() + path.read_bytes() + gzip.decompress(path.read_bytes())
    assert b"Surname" not in everything and b"4711" not in everything
    assert np.array_equal(nibabel.load(path).get_fdata().T, ramp(3, 4, 5))


def test_info_lists_series_and_what_was_left_out(cli, tmp_path):
    write_series(tmp_path, ramp(3, 4, 5), SeriesDescription="T1")
    (tmp_path / "broken.dcm").write_text("no")
    document = json.loads(cli("info", tmp_path, "--json")[1])
    (series,) = document["series"]
    assert [series[key] for key in ("name", "columns", "rows", "slices", "spacing")] == [
        "1 T1",
        5,
        4,
        3,
        [0.75, 0.5, 2],
    ]
    assert "broken.dcm" in document["problems"][0]
    assert "5 × 4 × 3" in cli("info", tmp_path)[1]


@pytest.mark.parametrize("command", [["info"], ["audit"], ["convert", "-o", "out"]])
def test_a_mistake_is_one_line_and_status_two(cli, tmp_path, command):
    (tmp_path / "empty.png").touch()
    status, output, error = cli(*command, tmp_path / "empty.png")
    assert (status, output, error.count("\n")) == (2, "", 1) and "empty.png: is empty" in error


def test_demo_never_overwrites_a_users_table(cli, tmp_path):
    (tmp_path / "labels.csv").write_text("image,label\na.png,x\n")
    assert cli("demo", tmp_path)[0] == 2
    assert [path.name for path in tmp_path.iterdir()] == ["labels.csv"]


def test_json_is_utf_8_whatever_the_code_page(tmp_path):
    write_picture(tmp_path / "影像.png", noise(0))
    command = [sys.executable, Path(__file__).parents[3] / "main.py", "info", tmp_path, "--json"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "影像.png" in str(json.loads(printed))
