import json
from collections import Counter

import numpy as np

from core.datasets.loading import load_scan
from core.datasets.opening import open_dataset
from core.datasets.synthetic import sample_scan


def test_the_cohort_is_marked_and_outlined(cohort_folder):
    dataset = open_dataset([cohort_folder])
    assert dataset.synthetic and not dataset.problems
    assert Counter(case.label for case in dataset.cases) == dict.fromkeys(
        ["glioma", "meningioma", "pituitary", "none"], 40
    )
    for case in dataset.cases:
        scan, mask = load_scan(case)
        assert scan.header.synthetic and mask.voxels.any() == (case.label != "none")


def test_a_split_by_slice_scores_well_above_a_split_by_patient(cli, cohort_folder, tmp_path):
    rows = [line.split(",") for line in (cohort_folder / "labels.csv").read_text().splitlines()[1:]]
    cli("features", cohort_folder, "--set", "lbp:variant=nlbp-1", "-o", tmp_path / "f.csv")
    values = np.loadtxt(tmp_path / "f.csv", delimiter=",", skiprows=1, usecols=range(1, 257))
    values /= values.std(axis=0) + 1e-12
    apart = np.linalg.norm(values[:, None] - values, axis=2) + np.diag([np.inf] * len(rows))
    labels = np.array([row[2] for row in rows])
    by_slice = np.mean(labels[apart.argmin(axis=1)] == labels)
    by_patient = json.loads(cli("evaluate", cohort_folder, "--recipe", "nlbp", "--json")[1])["accuracy"]
    assert by_patient > 0.55 and by_slice > by_patient + 0.15


def test_the_sample_is_the_same_each_time():
    (scan, mask), (again, _) = sample_scan(), sample_scan()
    assert scan.header.synthetic and mask.voxels.any()
    assert np.array_equal(scan.volume.voxels, again.volume.voxels)
