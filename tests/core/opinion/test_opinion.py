import shutil
from dataclasses import replace

import numpy as np
import pytest
from skimage import data as photographs

from core.base.errors import UserError
from core.datasets.synthetic import sample_scan
from core.imaging.geometry import Geometry
from core.imaging.scan import Header, Scan
from core.imaging.volume import Mask, Volume
from core.io.reading import read_scan
from core.opinion import wording
from core.opinion.bundled import BundledJudge, bundled_version
from core.opinion.opinion import form_opinion
from core.opinion.outlining import Outline, largest_lesion
from core.opinion.trained import demonstration_judge
from core.opinion.type_model import CLASSES
from core.reports.opinion_pictures import key_picture
from core.segmentation import network_files
from core.segmentation.network_outline import agreed_lesions
from core.segmentation.overlap import dice
from tests.core.io.made_files import write_cheng, write_nifti, write_picture, write_series


def judged(pixels, region=None, **header):
    geometry = Geometry.unoriented(None)
    scan = Scan((Volume(pixels[None], geometry),), header=Header(**header))
    outline = None if region is None else Outline(Mask(region[None].astype(np.uint8), geometry))
    return form_opinion(scan, outline, BundledJudge())


def test_the_scores_on_show_are_those_of_the_bundled_weights():
    assert BundledJudge().about.version == bundled_version()
    assert sum(path.stat().st_size for path in network_files.MODELS.iterdir()) < 25e6


@pytest.mark.parametrize("label", CLASSES)
def test_a_clear_lesion_is_outlined_and_named_with_its_condition(cheng, label):
    pixels, region = cheng[label]
    own = judged(pixels)
    assert own.answer == judged(pixels, region).answer == label
    assert dice(own.outline.mask.voxels[0], region) > 0.7
    assert "one of these three" in own.qualifier
    assert sum(own.probabilities.values()) == pytest.approx(1)


def test_every_format_gives_the_same_answer(cheng, tmp_path):
    pixels = cheng["meningioma"][0]
    deep = pixels.astype(np.uint16) * 11
    paths = [
        write_picture(tmp_path / "a.jpg", pixels, quality=90),
        write_cheng(tmp_path / "a.mat", deep),
        write_series(tmp_path, deep[None], PixelSpacing=(0.49, 0.49))[0],
        write_nifti(tmp_path / "a.nii", deep.T[..., None]),
    ]
    opinions = [form_opinion(replace(read_scan(path), mask=None), None, BundledJudge()) for path in paths]
    assert {each.answer for each in opinions} == {"meningioma"}
    assert np.ptp([each.probabilities["meningioma"] for each in opinions]) < 0.03


@pytest.mark.parametrize(
    "change",
    [np.rot90, np.fliplr, lambda one: one[::2, ::2], lambda one: np.pad(one, ((0, 200), (150, 0)))],
    ids=["turned", "mirrored", "coarser", "wider"],
)
def test_the_answer_holds_when_the_image_changes(cheng, change):
    for label, (pixels, region) in cheng.items():
        assert judged(change(pixels), change(region)).ranked[0][0] == label


@pytest.mark.parametrize(
    "pixels",
    [
        np.zeros((64, 64)),
        np.random.default_rng(0).random((200, 200)),
        photographs.camera(),
        photographs.coins(),
    ],
    ids=["blank", "noise", "camera", "coins"],
)
def test_what_is_no_brain_gets_no_type_and_no_outline(pixels):
    opinion = judged(pixels)
    assert (opinion.answer, opinion.lesion) == ("", None) and opinion.reason in wording.UNLIKE.values()


@pytest.mark.parametrize(
    ("header", "named"),
    [
        ({"modality": "CT"}, "CT"),
        ({"description": "AX FLAIR"}, "sequence"),
        ({"description": "T1 pre"}, "contrast"),
    ],
)
def test_a_header_that_rules_contrast_t1_out_is_believed(header, named):
    scan, mask = sample_scan()
    opinion = judged(scan.volume.voxels[2], mask.voxels[2], **header)
    assert not opinion.answer and named in opinion.reason


def test_several_lesions_or_none_are_declined(cheng):
    pixels, region = cheng["meningioma"]
    twice = np.zeros_like(region)
    twice[150:200, 150:200] = twice[320:370, 300:350] = True
    assert "several" in judged(pixels, twice).reason
    assert judged(pixels, np.zeros_like(region)).reason == wording.EMPTY_OUTLINE


@pytest.mark.parametrize("contrast", [None, True])
def test_a_study_with_no_lesion_gets_no_type_and_no_outline(data, contrast):
    scan = read_scan(data / "dicom" / "brain-t1")
    opinion = form_opinion(
        replace(scan, header=replace(scan.header, contrast=contrast)), None, BundledJudge()
    )
    assert (opinion.answer, opinion.lesion) == ("", None)
    assert "healthy" not in f"{opinion.headline} {opinion.qualifier}".lower()


def test_another_hospitals_glioblastoma_is_found(data):
    scan = read_scan(next((data / "nifti" / "brats").glob("*t1ce.nii.gz")))
    assert form_opinion(scan, None, BundledJudge()).answer == "glioma"


def test_a_finding_needs_its_neighbouring_slices_and_one_that_does_not_graze_the_skull():
    chances = np.zeros((12, 32, 32))
    chances[2, 2:20, 2:20] = chances[6:9, 24:28, 24:28] = chances[10:, 2:20, 2:20] = 0.95
    found, _ = agreed_lesions(chances, 0.5, np.arange(12) < 8)
    assert np.flatnonzero(found.any(axis=(1, 2))).tolist() == [6, 7, 8]


def test_a_speck_is_no_second_lesion():
    region = np.zeros((1, 200, 200), bool)
    region[0, 20:60, 20:60] = region[0, 150:152, 150:152] = True
    lesion, count = largest_lesion(region)
    assert (lesion.sum(), count) == (1600, 1)


@pytest.mark.parametrize("name", ["outline", "types"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"PK")])
def test_a_missing_or_damaged_model_is_named(tmp_path, monkeypatch, name, damage):
    monkeypatch.setattr(network_files, "MODELS", shutil.copytree(network_files.MODELS, tmp_path / "models"))
    damage(network_files.bundled_path(name))
    with pytest.raises(UserError, match=f"{name}.cxnet.*reinstall"):
        judged(photographs.camera())


def test_a_model_of_synthetic_heads_gives_no_verdict_on_a_real_scan():
    (scan, mask), judge = sample_scan(), demonstration_judge()
    assert form_opinion(scan, Outline(mask), judge).probabilities
    real = form_opinion(replace(scan, header=Header()), Outline(mask), judge)
    assert (real.reason, real.probabilities) == (wording.SYNTHETIC_ONLY, {})


def test_the_reports_picture_of_an_inverted_file_has_dark_air():
    head = np.pad(np.random.default_rng(0).integers(100, 255, (32, 32), np.uint8), 16)
    for pixels, inverted in (head, False), (255 - head, True):
        assert key_picture(judged(pixels, head > 0, inverted=inverted)).getpixel((0, 0)) == (0, 0, 0)
