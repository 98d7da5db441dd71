import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2
from sklearn import metrics as reference

from core.evaluation.comparison import holm, paired_p_value
from core.evaluation.insights import calibration
from core.evaluation.metrics import RankedScores
from core.evaluation.scores import Predictions, score


def guesses(seed, classes="abc", count=90):
    random = np.random.default_rng(seed)
    truth = np.arange(count) % len(classes)
    votes = random.integers(1, 4, (count, len(classes))) + np.eye(len(classes))[truth]
    return Predictions(classes, truth, votes / votes.sum(axis=1, keepdims=True), np.arange(count))


@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_scikit_learns(seed):
    made = guesses(seed)
    pair = made.truth, made.predicted
    scores = score(made)
    expected = {
        "accuracy": reference.accuracy_score(*pair),
        "balanced_accuracy": reference.balanced_accuracy_score(*pair),
        "kappa": reference.cohen_kappa_score(*pair),
        "precision": reference.precision_score(*pair, average="macro"),
        "f1": reference.f1_score(*pair, average="macro"),
        "specificity": np.mean([reference.recall_score(pair[0] != c, pair[1] != c) for c in range(3)]),
        "auc": reference.roc_auc_score(made.truth, made.probabilities, multi_class="ovr"),
    }
    assert {name: scores.overall[name].value for name in expected} == pytest.approx(expected)
    assert scores.confusion == reference.confusion_matrix(*pair).tolist()


def test_tumour_against_none_describes_the_tumour():
    # The LS-SVM paper's test: 20 normal and 119 abnormal, with one miss.
    truth = np.repeat([1, 0], [20, 119])
    predicted = np.repeat([1, 0], [21, 118])
    scores = score(Predictions(("abnormal", "normal"), truth, np.eye(2)[predicted], np.arange(139)))
    found = [scores.overall[name].value for name in ("accuracy", "sensitivity", "specificity")]
    assert scores.positive == "abnormal"
    assert found == pytest.approx([138 / 139, 118 / 119, 1])
    assert scores.baseline == pytest.approx(119 / 139)


@given(seed=st.integers(0, 1000))
def test_weighted_auc_equals_scikit_learns(seed):
    made = guesses(seed)
    weights = np.random.default_rng(seed).integers(0, 4, (1, 90))
    scores, is_class = made.probabilities[:, 0], made.truth == 0
    expected = reference.roc_auc_score(is_class, scores, sample_weight=weights[0])
    assert RankedScores(scores, is_class).auc(weights)[0] == pytest.approx(expected)


def test_intervals_count_patients_not_slices():
    truth = np.repeat(np.arange(100) % 2, 10)
    right = np.repeat(np.arange(100) < 80, 10)
    probabilities = np.eye(2)[np.where(right, truth, 1 - truth)]
    accuracy = score(Predictions("ab", truth, probabilities, np.repeat(np.arange(100), 10))).overall[
        "accuracy"
    ]
    assert (accuracy.high - accuracy.low) / 2 == pytest.approx(1.96 * np.sqrt(0.8 * 0.2 / 100), rel=0.15)


def test_a_class_that_was_never_tested_has_no_sensitivity():
    scores = score(Predictions("abc", np.array([0, 1]), np.eye(3)[[0, 2]], np.arange(2)))
    assert scores.by_class["c"]["sensitivity"].value is None
    assert scores.overall["balanced_accuracy"].value == 0.5


def test_calibration_bins():
    probabilities = np.array([[0.62, 0.38], [0.32, 0.68], [1, 0]])
    curve = calibration(Predictions("ab", np.zeros(3, int), probabilities, np.arange(3)))
    assert np.allclose(curve, [[0.65, 1], [0.5, 1], [2, 1]])


def test_the_paired_test_is_mcnemars_and_is_not_swayed_by_repeated_slices():
    differences = np.repeat([1.0, -1.0, 0.0], [15, 5, 30])
    mcnemar = chi2.sf((15 - 5) ** 2 / (15 + 5), 1)
    assert paired_p_value(differences, np.arange(50)) == pytest.approx(mcnemar)
    assert paired_p_value(differences.repeat(9), np.arange(50).repeat(9)) == pytest.approx(mcnemar)


def test_holm():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
