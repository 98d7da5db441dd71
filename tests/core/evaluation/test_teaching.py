import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from core.datasets.opening import open_dataset
from core.evaluation.teaching import (
    MAP_SIDE,
    Giveaway,
    confusion_at,
    decision_map,
    example_run,
    first_columns,
    rerun_on,
    three_splits,
)
from core.learning.catalogue import CLASSIFIERS


@pytest.fixture(scope="module")
def cohort(cohort_folder):
    return open_dataset([cohort_folder])


def test_the_gap_shows_and_each_answer_is_traced_to_its_source(cohort):
    resampled, by_slice, by_patient = splits = three_splits(cohort, random_labels=False)
    assert min(resampled.accuracy, by_slice.accuracy) > by_patient.accuracy + 0.12
    for traced in splits:
        assert (traced.run.labels[traced.nearest] == traced.run.predicted).all()
    # A draw has another copy among the nine training folds with a chance of 1 − e^−0.9.
    assert np.mean(resampled.giveaways == Giveaway.SAME_IMAGE) == pytest.approx(0.59, abs=0.1)
    assert Giveaway.SAME_IMAGE not in by_slice.giveaways
    assert set(by_patient.giveaways) == {Giveaway.STRANGER}


def test_only_the_grouped_split_notices_random_diagnoses(cohort):
    resampled, by_slice, by_patient = three_splits(cohort, random_labels=True)
    assert min(resampled.accuracy, by_slice.accuracy) > 0.7
    assert by_patient.accuracy < 0.45


def test_maps_and_thresholds_agree_with_the_run(cohort):
    run = example_run(cohort)
    again = rerun_on(run, range(len(run.columns)), run.recipe.classifier)
    np.testing.assert_allclose(again.probabilities, run.probabilities, atol=1e-3)

    found = decision_map(run, tuple(first_columns(run)), CLASSIFIERS["knn"]())
    assert found.learned_accuracy == 1 > found.held_out_accuracy
    across, up = ((found.points - found.low) / (found.high - found.low) * MAP_SIDE).astype(int).T
    assert np.mean(found.regions[up, across] == run.labels) > 0.95

    weak = rerun_on(run, first_columns(run)[:1], run.recipe.classifier)
    expected = confusion_matrix(weak.truth == 1, weak.probabilities[:, 1] >= 0.3, labels=[True, False])
    assert confusion_at(weak, 1, 0.3).tolist() == expected.tolist()
