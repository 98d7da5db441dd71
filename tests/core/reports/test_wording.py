from dataclasses import replace

import numpy as np

from core.reports.methods import run_methods
from core.reports.scored import LEVELS, ScoredRun, holds_for_new_patients


def test_the_methods_come_from_the_settings(run):
    text = run_methods(run)
    for words in (
        "36 images of 18 patients",
        "256 features",
        "variant = nlbp-1",
        "fewest = 2, most = 30",
        "neighbours = 1",
        "3-fold cross-validation, repeated 2 times",
        "No patient was on both sides",
        "72 test predictions",
        "seed 4",
    ):
        assert words in text


def test_the_methods_claim_no_patients_where_they_are_unknown(run):
    text = run_methods(replace(run, unit="group"))
    assert "Not every patient is known" in text
    assert "by patient" not in text
    assert "No patient was" not in text


def test_only_real_data_split_by_patient_holds_for_new_patients(run, paper):
    synthetic = replace(run, dataset=replace(run.dataset, synthetic=True))
    runs = run, paper, synthetic, replace(run, unit="group")
    assert list(map(holds_for_new_patients, runs)) == [True, False, False, False]


def test_a_cell_lists_each_of_its_cases_once(run):
    scored = ScoredRun.of(run)
    for level in LEVELS:
        for (truth, predicted), count in np.ndenumerate(scored.scores[level].confusion):
            cases = run.tested[scored.in_cell(level, truth, predicted)]
            assert len(cases) == len(set(cases))
            assert (run.labels[cases] == truth).all()
            if level == "group":
                assert len(set(run.groups[cases])) == count
            else:
                assert set(cases) == set(run.tested[(run.truth == truth) & (run.predicted == predicted)])
