import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from core.learning.selection.elimination import RecursiveElimination
from core.learning.selection.filters import Anova, Distinct, Uncorrelated


def kept(selector, X, y):
    return selector.fit(X, y).get_support(indices=True).tolist()


def test_anova_ranks_as_scikit_learn_does(patients):
    X, y, _ = patients((12, 5, 3), columns=30, gap=0.5)
    for keep in (1, 3, 10, 30):
        assert kept(Anova(keep), X, y) == kept(SelectKBest(k=keep), X, y)


def test_anova_takes_a_perfect_column_and_never_a_constant(patients):
    X, y, _ = patients()
    X[:, 4], X[:, 5] = y, 0.1
    assert kept(Anova(1), X, y) == [4]
    assert kept(Anova(99), X, y) == [0, 1, 2, 3, 4]


def test_distinct_drops_repeats_even_with_rounding_and_keeps_tiny_columns(patients):
    X, y, _ = patients()
    a, b = X[:, 0], X[:, 1]
    swapped = a.copy()
    swapped[[0, 16]] = a[[16, 0]]
    columns = [a, np.ones(len(y)), a, a * 0.1 * 10, 1e-12 * a, 1e-12 * b, swapped]
    assert kept(Distinct(), np.column_stack(columns), y) == [0, 4, 5, 6]


@given(st.integers(0, 1000), st.floats(0.3, 0.95))
def test_kept_columns_are_uncorrelated_and_stand_for_the_rest(seed, limit):
    random = np.random.default_rng(seed)
    X = random.normal(size=(50, 3)) @ random.normal(size=(3, 15))
    mask = Uncorrelated(limit).fit(X, np.arange(50) % 2).get_support()
    close_to_earlier_kept = np.tril(np.abs(np.corrcoef(X.T)) > limit, -1)[:, mask].any(axis=1)
    assert_array_equal(mask, ~close_to_earlier_kept)


def test_elimination_equals_scikit_learns(patients):
    X, y, _ = patients(columns=20, gap=1)
    assert kept(RecursiveElimination(6), X, y) == kept(
        RFE(LogisticRegression(), n_features_to_select=6), scale(X), y
    )


def test_elimination_finds_the_signal_among_many_columns(patients):
    X, y, _ = patients(columns=500)
    assert kept(RecursiveElimination(3), X, y) == [0, 1, 2]
