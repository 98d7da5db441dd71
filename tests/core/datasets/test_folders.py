"""Folders as people lay them out."""

import os
import sys

import numpy as np
import pytest

from core.base.errors import UserError
from core.datasets.dataset import Reading
from core.datasets.labels import labelled
from core.datasets.loading import load_sample
from core.datasets.opening import looks_like_dataset, open_dataset
from tests.core.io.made_files import noise, ramp, write_cheng, write_nifti, write_picture, write_series


def lay_out(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return open_dataset([root])


# Each line: a file, then its class, patient and part.
LAYOUTS = [
    "yes/1.jpg yes - -; no/1 no.JPEG no - -",
    "Training/glioma/a.png glioma - train; Testing/glioma/a.png glioma - test; Training/x/b.png x - train",
    "archive/Brain Data/train/α/1.png α - train; archive/Brain Data/val/β/1.png β - test",
    "a/Training/1.png a - train; a/Testing/2.png a - test; b/Training/1.png b - train",
    "glioma/p1/1.png glioma p1 -; glioma/p2/1.png glioma p2 -; none/p1/2.png none p1 -",
    "sick/Smith/axial/1.png sick Smith -; sick/Smith/coronal/1.png sick Smith -; well/Jones/1.png well Jones -",
    "case 1/tumor/1.png tumor case_1 -; case 1/normal/2.png normal case_1 -; case 2/tumor/1.png tumor case_2 -",
    "patient01/1.png - patient01 -; patient02/1.png - patient02 -",
    "0/a.png 0 - -; 0/b.png 0 - -; 1/a.png 1 - -; 1/b.png 1 - -",
    "grade 2/a.png grade_2 - -; grade 2/b.png grade_2 - -; grade 4/a.png grade_4 - -",
    "p53 mutant/a.png p53_mutant - -; p53 wild/a.png p53_wild - -",
    "T1/a.png T1 - -; FLAIR/a.png FLAIR - -",
    "tumor/glioma/1.png glioma - -; tumor/meningioma/1.png meningioma - -; healthy/1.png healthy - -",
    "site-a/yes/1.png yes - -; site-a/no/1.png no - -; site-b/yes/1.png yes - -; site-b/no/1.png no - -",
    "yes/1.png yes - -; no/1.png no - -; brain_tumor_dataset/yes/1.png yes - -; pred/1.png - - -",
    "train/Glioma/1.png Glioma - train; train/Glioma/2.png Glioma - train; test/glioma_tumor/1.png Glioma - test",
    "IDH+/a.png IDH+ - -; IDH-/a.png IDH- - -",
    "Training set/Klasse A/1.png Klasse_A - train; Test set/Klasse B/1.png Klasse_B - test",
    "class_001/a.png class_001 - -; class_001/b.png class_001 - -; class_002/a.png class_002 - -",
    "seg_train/a/1.png a - train; seg_train/b/1.png b - train; seg_test/a/1.png a - test",
    "a/batch1/patient01/1.png a patient01 -; a/batch2/patient01/2.png a patient01 -; b/Part 1/Lee/1.png b Lee -",
    "a/2019/10234/1.png a 10234 -; a/2020/10234/1.png a 10234 -; b/2020/Lee/1.png b Lee -",
    "a/siemens/X1/1.png a X1 -; a/GE/X1/1.png a X1 -; b/Berlin/P002/1.png b P002 -",
    "a/2001/visit 1/1.png a 2001 -; a/2002/20190304/1.png a 2002 -; b/2003/1.2.840.1/1.png b 2003 -",
    "a/Lee/20190304/1.png a Lee -; a/Lee/p1/1.png a Lee -; b/Kim/series001/1.png b Kim -",
    "a/Ge/1.png a Ge -; a/Day/1.png a Day -; a/study01/1.png a study01 -; b/10234/p01/1.png b 10234 -",
    "a/pre/1.png a - -; a/follow-up/1.png a - -; b/baseline/Lee/1.png b Lee -",
    "a/sub-01_ses-1.png a sub-01 -; a/sub-01_ses-2.png a sub-01 -; b/Patient2-1.png b Patient2 -",
    "a/case1_x.png a - -; a/case2_x.png a - -; b/case3_x.png b - -",
    "a/batch1/1.png a - -; a/batch2/1.png a - -; b/site-a/1.png b - -",
    "a/P001_pre/1.png a P001 -; a/P001 second look/1.png a P001 -; b/sub-02_ses-1/1.png b sub-02 -",
    "a/CS_4901_19960901/1.png a CS_4901 -; a/CS_4901_19970102/1.png a CS_4901 -; b/Lee post-op/1.png b Lee -",
    "P01 baseline/yes/1.png yes P01 -; P01 follow-up 2/no/1.png no P01 -; P02/no/1.png no P02 -",
    "a/MR_20190304/1.png a MR_20190304 -; a/MR_20190305/1.png a MR_20190305 -; b/101_1/1.png b 101_1 -",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_classes_patients_and_parts_come_from_folders(tmp_path, layout):
    expected = {name: facts for name, *facts in (line.rsplit(" ", 3) for line in layout.split("; "))}
    dataset = lay_out(tmp_path, expected)
    found = {
        case.name: [each.replace(" ", "_") or "-" for each in (case.label, case.patient, case.part)]
        for case in dataset.cases
    }
    assert (found, dataset.problems) == (expected, ())
    assert looks_like_dataset(tmp_path)


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("a/{}.png", "a/{}_mask.png"),
        ("a/{}.jpg", "a/mask_{}.png"),
        ("a/img{}.png", "a/gt{}.png"),
        ("a/image_00{}.png", "a/{}-Seg.png"),
        ("a/images/{}.jpg", "a/masks/{}.png"),
        ("images/a/{}.jpg", "masks/a/{}.png"),
        ("train/a/{}.png", "train_masks/a/{}.png"),
        ("a/{}.png", "Ground Truth/{}.png"),
        ("a/P{}/scan.png", "a/P{}/tumour outline.png"),
        ("lgg-mri-segmentation/P{}/1.png", "lgg-mri-segmentation/P{}/1_mask.png"),
        ("segmentation/train/images/{}.jpg", "segmentation/train/masks/{}.png"),
        ("imagesTr/b_{}_0000.png", "labelsTr/b_{}.png"),
    ],
)
def test_masks_are_matched_by_the_usual_names(tmp_path, image, mask):
    expected = {image.format(number): tmp_path / mask.format(number) for number in (1, 2, 12)}
    dataset = lay_out(tmp_path, [*expected, *expected.values()])
    assert {case.name: case.mask for case in dataset.cases} == expected


def test_a_mask_never_outlines_another_class(tmp_path):
    dataset = lay_out(tmp_path, ["a/1.png", "a/2.png", "b/3.png", "b/4.png", "b/1_mask.png"])
    assert not any(case.mask for case in dataset.cases)
    assert len(dataset.problems) == 1 and "1_mask.png" in dataset.problems[0]


def test_files_that_cannot_be_read_are_listed_and_clutter_is_not(tmp_path):
    names = ["a/1.png", "a/2.nii", "a/3.dcm", "b/4.heic", "b/IM5", "b/Thumbs.db", "b/._1.png", "README"]
    problems = lay_out(tmp_path, names).problems
    assert sorted(problems) == sorted(f"{tmp_path / name}: is empty" for name in names[1:5])


@pytest.mark.skipif(sys.platform != "linux", reason="needs links and names of any bytes")
def test_a_broken_link_is_listed_and_any_name_is_text(tmp_path):
    write_picture(tmp_path / "a" / os.fsdecode(b"\xe9.png"), noise(0))
    (tmp_path / "a" / "lost.nii").symlink_to("nowhere")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    dataset = open_dataset([tmp_path])
    assert [case.name.encode()[:2] for case in dataset.cases] == [b"a/"]
    assert dataset.problems == (f"{tmp_path / 'a' / 'lost.nii'}: no such file or folder",)


def test_a_dicom_series_is_one_case_of_its_headers_patient(tmp_path):
    for number, folder in enumerate(["a/first/DICOM", "a/second/2020/T1", "b/third", "b/fourth"]):
        write_series(
            tmp_path / folder,
            ramp(3, 4, 5) + number,
            SeriesInstanceUID=f"1.{number}",
            PatientID=f"X{number % 3}",
        )
    write_nifti(tmp_path / "b/third/mask.nii.gz", np.ones((5, 4, 3), np.uint8), np.diag([-0.75, -0.5, 2, 1]))
    dataset = open_dataset([tmp_path])
    assert [(case.name, case.label, case.patient, bool(case.mask)) for case in dataset.cases] == [
        ("a/first/DICOM", "a", "X0", False),
        ("a/second/2020/T1", "a", "X1", False),
        ("b/fourth", "b", "X0", False),
        ("b/third", "b", "X2", True),
    ]
    sample = load_sample(dataset.cases[3], Reading(), volumes_allowed=True)
    assert np.array_equal(sample.image, ramp(3, 4, 5) + 2) and sample.region.all()


def test_folders_tell_patients_whom_anonymising_gave_one_id(tmp_path):
    for number, folder in enumerate(["a/x", "a/y", "b/z"]):
        write_series(tmp_path / folder, ramp(2, 4, 5), SeriesInstanceUID=f"1.{number}", PatientID="0")
    assert [case.patient for case in open_dataset([tmp_path]).cases] == ["x", "y", "z"]


def test_a_folder_of_many_header_ids_joins_none_of_them(tmp_path):
    for number in range(10):
        folder = tmp_path / "ab"[number % 2] / "from Lee" / f"IM{number}"
        write_series(folder, ramp(2, 4, 5), SeriesInstanceUID=f"1.{number}", PatientID=f"X{number}")
    assert len({case.patient for case in open_dataset([tmp_path]).cases}) == 10


def test_a_series_with_its_middle_missing_gives_the_nearest_slice(tmp_path):
    write_series(tmp_path, ramp(5, 4, 4))[2].unlink()
    (case,) = open_dataset([tmp_path]).cases
    assert np.array_equal(load_sample(case, Reading(), volumes_allowed=False).image, ramp(5, 4, 4)[1])
    assert not looks_like_dataset(tmp_path)


def test_mat_files_know_their_class_patient_and_mask(tmp_path):
    write_cheng(tmp_path / "brainTumorDataPublic_1-766/2.mat", noise(0), 2, "MR1")
    write_cheng(tmp_path / "brainTumorDataPublic_767-1532/800.mat", noise(1), 3, "MR1B")
    cases = open_dataset([tmp_path]).cases
    assert [(case.label, case.patient) for case in cases] == [("glioma", "MR1"), ("pituitary", "MR1")]
    assert np.array_equal(load_sample(cases[1], Reading(), volumes_allowed=True).region, noise(1) > 200)


@pytest.mark.parametrize(
    ("study", "endings", "label", "patient"),
    [
        ("HGG/Brats17_2013_2_1", "_t1 _t1ce _t2 _flair _seg", "HGG", "Brats17_2013_2_1"),
        ("TrainingData/BraTS20_Training_001", "_t1 _t1ce _seg", "LGG", "BraTS20_Training_001"),
        ("BraTS-MEN-00004-001", "-t1n -t1c -t2f -t2w -seg", "meningioma", "BraTS-MEN-00004"),
    ],
)
def test_a_brats_study_is_its_contrast_t1(tmp_path, study, endings, label, patient):
    (tmp_path / "name_mapping.csv").write_text("Grade,BraTS_2020_subject_ID\nLGG,BraTS20_Training_001\n")
    for ending in endings.split():
        write_nifti(tmp_path / study / f"{study.split('/')[-1]}{ending}.nii.gz", ramp(3, 3, 3))
    (case,) = open_dataset([tmp_path]).cases
    assert "t1c" in case.image.name and case.mask.name.endswith("seg.nii.gz")
    assert (case.label, case.patient) == (label, patient)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        (Reading("middle"), [3]),
        (Reading("largest"), [5]),
        (Reading("largest", (1,)), [1]),
        (Reading("every"), [1, 5]),
        (Reading("every", (4,)), [5]),
        (Reading("3d"), [slice(None)]),
    ],
)
def test_what_a_volume_gives(tmp_path, reading, expected):
    voxels, labels = ramp(7, 6, 5), np.zeros((7, 6, 5), np.uint8)
    labels[1, :2, :2], labels[5, :3, :3] = 1, 4
    image, mask = write_nifti(tmp_path / "a.nii", voxels.T), write_nifti(tmp_path / "b.nii", labels.T)
    cases = open_dataset([image], reading, mask=mask).cases
    for case, index in zip(cases, expected, strict=True):
        sample = load_sample(case, reading, volumes_allowed=True)
        assert np.array_equal(sample.image, voxels[index])
        assert np.array_equal(sample.region, np.isin(labels[index], reading.mask_labels or (1, 4)))


def test_merged_sets_keep_their_names_apart_and_no_file_twice(tmp_path):
    lay_out(tmp_path, ["one/yes/1.png", "one/no/1.png", "two/Yes/1.png", "two/no/1.png"])
    cases = open_dataset([tmp_path / "one", tmp_path / "two", tmp_path / "two" / ".." / "one"]).cases
    assert [case.name for case in cases] == ["one/no/1.png", "one/yes/1.png", "two/no/1.png", "two/Yes/1.png"]
    assert {case.label for case in cases} == {"yes", "no"}


@pytest.mark.parametrize(
    ("names", "cause"), [(["1.png"], "has no classes"), (["glioma/1.png"], "every label is 'glioma'")]
)
def test_learning_needs_two_classes(tmp_path, names, cause):
    with pytest.raises(UserError, match=cause):
        labelled(lay_out(tmp_path, names))


def test_the_public_sets_open_as_described(data):
    for folder, cases, masks in [
        ("cheng-mat", 12, 12),
        ("nifti/brats", 1, 1),
        ("nifti/progression", 2, 2),
        ("dicom/rtstruct", 1, 1),
        ("dicom/seg", 1, 1),
        ("lgg-flair/images", 109, 0),
    ]:
        dataset = open_dataset([data / folder])
        assert (len(dataset.cases), sum(bool(case.mask) for case in dataset.cases)) == (cases, masks)
        assert not dataset.problems
