import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import entropy
from sklearn.datasets import load_iris

from core.learning.estimators.c45 import C45, LEAF, estimated_errors, grow_tree
from core.learning.estimators.optimized_forest import OptimizedForest, search
from core.learning.estimators.rotation_forest import RotationForest, random_rotation


def rules(tree, node=0):
    if tree.feature[node] == LEAF:
        return tree.counts[node].tolist()
    branches = (rules(tree, child) for child in tree.children[node])
    return (tree.feature[node], round(float(tree.threshold[node]), 4), *branches)


def test_c45_grows_the_well_known_tree_of_the_irises():
    tree = C45().fit(*load_iris(return_X_y=True)).tree_
    assert rules(tree) == (
        3,
        0.6,
        [50, 0, 0],
        (3, 1.7, (2, 4.9, [0, 47, 1], (3, 1.5, [0, 0, 3], [0, 2, 1])), [0, 1, 45]),
    )


@pytest.mark.parametrize(("cases", "limit"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_error_estimates_are_quinlans(cases, limit):
    assert estimated_errors(np.array([cases, 0]), 0.25) / cases == pytest.approx(limit, abs=1e-3)


def test_a_lower_confidence_prunes_more_and_leaves_keep_two_cases(patients):
    X, y, _ = patients((60, 60, 60), gap=1.2)
    sizes = []
    for confidence in (0.5, 0.001):
        tree = grow_tree(X.T.astype(np.float32, order="C"), y, 2, confidence)
        leaves, cases = np.unique(
            tree.leaves(X.T.astype(np.float32, order="C"), np.arange(len(y))), return_counts=True
        )
        assert tree.counts[leaves].sum(axis=1).tolist() == cases.tolist()
        assert cases.min() >= 2
        sizes.append(len(leaves))
    assert sizes[0] > 1.5 * sizes[1]


def test_a_long_chain_of_splits_needs_no_recursion():
    X = np.arange(40_000)[:, None]
    y = X[:, 0] // 30 % 2
    assert C45().fit(X, y).score(X, y) == 1


@given(st.integers(0, 1000))
def test_one_feature_is_first_cut_where_it_gains_most(seed):
    random = np.random.default_rng(seed)
    y = np.arange(40) % 2
    values = (random.normal(size=40) + 5 * y).round()

    def remaining(threshold):
        sides = y[values <= threshold], y[values > threshold]
        return sum(len(side) * entropy(np.bincount(side)) for side in sides)

    threshold = C45().fit(values[:, None], y).tree_.threshold[0]
    assert remaining(threshold) == pytest.approx(min(map(remaining, np.unique(values)[:-1])))


def test_a_rotation_keeps_distances_and_finds_the_principal_axes():
    random = np.random.default_rng(0)
    columns = (random.normal(size=(6, 4000)) + 2 * random.normal(size=4000)).astype(np.float32)
    rotated = random_rotation(columns, np.arange(4000) % 2, 3, random).apply(columns)
    assert_allclose(np.linalg.norm(rotated, axis=0), np.linalg.norm(columns, axis=0), rtol=1e-5)
    assert_allclose(rotated.var(axis=1), [1, 1, 13] * 2, rtol=0.1)


def test_rotation_beats_one_tree_on_a_slanted_boundary():
    X = np.random.default_rng(0).normal(size=(1200, 7))
    y = X.sum(axis=1) > 0
    tree, forest = (
        model.fit(X[:200], y[:200]).score(X[200:], y[200:]) for model in (C45(), RotationForest())
    )
    assert forest > tree + 0.08


def test_the_genetic_search_escapes_where_single_changes_cannot():
    random = np.random.default_rng(0)
    wanted = np.repeat(np.arange(8) % 2 == 0, 2)

    def pairs_right(chromosomes):
        return (chromosomes == wanted).reshape(-1, 8, 2).all(axis=2).mean(axis=1)

    population = random.random((20, 16)) < 0.5
    # Each starts with a pair that is wholly wrong, which no single change improves.
    for number, chromosome in enumerate(population):
        pair = slice(number % 8 * 2, number % 8 * 2 + 2)
        chromosome[pair] = ~wanted[pair]
    assert (search(pairs_right, population, 0, random) != wanted).any()
    assert (search(pairs_right, population, 100, random) == wanted).all()


def test_the_optimized_forest_is_a_proper_part(patients):
    assert 1 < len(OptimizedForest(40, 20).fit(*patients(gap=1.5)).trees_) < 40
