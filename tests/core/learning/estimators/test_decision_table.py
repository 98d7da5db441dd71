import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from core.learning.estimators.decision_table import DecisionTable, _held_out_right, mdl_cuts


def test_the_irises_are_cut_where_fayyad_and_irani_cut_them():
    X, y = load_iris(return_X_y=True)
    cuts = [mdl_cuts(values, y) for values in X.T]
    assert_allclose(cuts, [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]])


@given(st.integers(0, 1000))
def test_scores_equal_leaving_each_group_out(seed):
    random = np.random.default_rng(seed)
    y, cells, groups = random.integers(3, size=40), random.integers(3, size=40), np.arange(40) // 4
    candidates = random.integers(3, size=(4, 40), dtype=np.uint8)

    def right(bins, row):
        others = (cells == cells[row]) & (bins == bins[row]) & (groups != groups[row])
        return (np.bincount(y[others], minlength=3) + np.bincount(y, minlength=3) / 41).argmax() == y[row]

    expected = [sum(right(bins, row) for row in range(40)) for bins in candidates]
    assert _held_out_right(cells, candidates, y, np.arange(0, 41, 4)).tolist() == expected


def test_the_search_finds_the_features_of_a_rule():
    X = np.random.default_rng(0).integers(2, size=(400, 10))
    y = X[:, 2] + X[:, 5] + X[:, 7] >= 2
    table = DecisionTable().fit(X, y)
    assert table.features_ == [2, 5, 7]
    assert table.score(X, y) == 1


def test_an_unseen_cell_gives_the_classes_shares():
    X, y = np.repeat([[0, 0], [0, 1], [1, 0]], [20, 20, 60], axis=0), np.repeat([0, 1, 2], [20, 20, 60])
    assert_allclose(DecisionTable().fit(X, y).predict_proba([[1, 1]]), [[0.2, 0.2, 0.6]])
