import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import UserError
from core.learning.splits import grouped_folds, inner_folds, stratified_sample

cases = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 11)), min_size=1, max_size=60).map(np.array)


def with_enough_groups(rows, folds):
    """Adds rows until each class is in as many groups as there are folds."""
    added = []
    for label in set(rows[:, 0]):
        own = set(rows[rows[:, 0] == label, 1])
        others = [group for group in range(12) if group not in own]
        added += [(label, group) for group in others[: max(0, folds - len(own))]]
    return np.array([*rows, *added])


@settings(max_examples=200)
@given(cases, st.integers(2, 4), st.integers(-5, 5))
def test_groups_stay_whole_and_every_training_part_has_every_class(rows, folds, seed):
    y, groups = with_enough_groups(rows, folds).T
    fold = grouped_folds(y, groups, folds, seed)
    assert set(fold) == set(range(folds))
    assert all(len(set(fold[groups == group])) == 1 for group in groups)
    assert all(set(y[fold != each]) == set(y) for each in range(folds))


@settings(max_examples=100)
@given(cases)
def test_inner_folds_cope_with_any_classes(rows):
    y, groups = rows.T
    for held in inner_folds(y, groups, 0):
        assert held.any()
        assert set(y[~held]) == set(y)
        assert not set(groups[held]) & set(groups[~held])


def test_a_lone_patient_of_a_class_is_never_held_out():
    y, groups = np.repeat([0, 1], [10, 2]), np.r_[np.arange(10), 10, 10]
    assert np.sum(inner_folds(y, groups, 0), axis=0).tolist() == [1] * 10 + [0, 0]


def test_folds_are_stratified_and_follow_the_seed():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(150), random.integers(1, 30, 150))
    y = random.choice(3, 150, p=[0.6, 0.25, 0.15])[groups]
    fold = grouped_folds(y, groups, 5, 0)
    counts = np.array([np.bincount(y[fold == each]) for each in range(5)])
    assert np.abs(counts / counts.sum(axis=0) - 0.2).max() < 0.02
    assert (fold == grouped_folds(y, groups, 5, 0)).all()
    assert (fold == grouped_folds(y, groups, 5, 1)).mean() < 0.5


def test_rows_are_dealt_evenly_without_groups():
    fold = grouped_folds(np.repeat(["a", "b", "c"], [10_001, 10_001, 9_998]), None, 5, 0)
    assert np.bincount(fold).tolist() == [6000] * 5


def test_a_class_with_too_few_groups_is_named():
    labels = ["glioma"] * 5 + ["pituitary"] * 5
    with pytest.raises(UserError, match=r"class 'pituitary' has 2 groups .* 3 folds; use 2 folds"):
        grouped_folds(labels, list("abcdeffggg"), 3, 0)
    with pytest.raises(UserError, match="at least 2 folds"):
        grouped_folds(labels, None, 1, 0)


def test_a_sample_keeps_small_classes():
    y = np.repeat([0, 1, 2], [9000, 990, 10])
    assert np.bincount(y[stratified_sample(y, 1000, 0)]).tolist() == [900, 99, 10]
    assert len(stratified_sample(y, 10_000, 0)) == 10_000


@pytest.mark.parametrize("seed", range(8))
def test_a_patient_with_two_classes_leaves_both_in_every_training_part(seed):
    fold = grouped_folds([0, 1, 0, 1], [0, 0, 1, 2], 2, seed)
    assert fold[0] == fold[1] != fold[2] == fold[3]
