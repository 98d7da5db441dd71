import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab
from sklearn.feature_selection import chi2
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale

from core.learning.estimators.neighbours import WEIGHT_POWERS, NearestNeighbours
from core.learning.selection.ichi2 import IterativeChi2, rank_by_bins, rank_by_sums, sweep
from core.learning.splits import inner_folds


def plain_errors(model, X, y, held_out, counts):
    return [
        sum((model.fit(X[~held, :n], y[~held]).predict(X[held, :n]) != y[held]).sum() for held in held_out)
        / len(y)
        for n in counts
    ]


def decile_p_value(values, y):
    bins = np.searchsorted(np.quantile(values, np.arange(1, 10) / 10, method="lower"), values)
    return chi2_contingency(crosstab(bins, y).count, correction=False).pvalue


@pytest.mark.parametrize("statistic", ["sums", "bins"])
@pytest.mark.parametrize(
    ("neighbours", "weights", "theirs"), [(1, "equal", "uniform"), (10, "squared-inverse", lambda d: d**-2)]
)
def test_equals_the_plain_loop(statistic, neighbours, weights, theirs, patients):
    X, y, groups = patients((12, 10, 8), columns=25, gap=1.5)
    X[:, 5] = (X[:, 0] > 1).astype(float)
    scaled = minmax_scale(X)
    badness = -chi2(scaled, y)[0] if statistic == "sums" else [decile_p_value(values, y) for values in X.T]
    ranked = np.argsort(badness, kind="stable")
    model = KNeighborsClassifier(neighbours, metric="manhattan", weights=theirs)
    errors = plain_errors(model, scaled[:, ranked], y, inner_folds(y, groups, 7, 4), range(3, 16))

    selector = IterativeChi2(3, 15, statistic, neighbours, weights, 4, 7).fit(X, y, groups)
    assert_allclose(selector.error_curve_, [range(3, 16), errors])
    assert_array_equal(selector.get_support(indices=True), np.sort(ranked[: 3 + np.argmin(errors)]))


@given(st.integers(0, 1000), st.integers(1, 5))
def test_ties_fall_as_they_do_in_the_classifier(seed, neighbours):
    random = np.random.default_rng(seed)
    X, y = random.integers(3, size=(90, 5)).astype(float), random.permutation(90) % 3
    held_out = inner_folds(y, None, 0, 2)
    model = NearestNeighbours(neighbours, "manhattan", calibration=[1, 0, 0, 0])
    assert_allclose(
        sweep(X, y, held_out, 2, neighbours, WEIGHT_POWERS["equal"]),
        plain_errors(model, X, y, held_out, range(2, 6)),
    )


def test_a_sweep_over_many_tiles_equals_the_classifier():
    random = np.random.default_rng(0)
    X, y = random.integers(256, size=(1500, 200)).astype(float), np.arange(1500) % 3
    held_out = inner_folds(y, None, 0, 2)
    expected = plain_errors(NearestNeighbours(3, "manhattan"), X, y, held_out, [90, 200])
    assert_allclose(sweep(X, y, held_out, 90, 3)[[0, -1]], expected)


def test_errors_are_counted_on_unseen_patients(lookalikes):
    X, y, groups = lookalikes
    grouped, leaky = (IterativeChi2(10).fit(X, y, known).error_curve_[1].min() for known in (groups, None))
    assert leaky < 0.02 < 0.25 < grouped


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rank", [rank_by_sums, rank_by_bins])
def test_a_constant_column_ranks_last(rank, patients):
    X, y, _ = patients()
    X[:, 1] = 3
    assert rank(X, y)[-1] == 1
