from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.evaluation.protocols import Protocol, make_splits
from core.recipes.recipe import PaperProtocol


def study(seed):
    """Patients of uneven size, some with two classes, under folds and parts that ignore them."""
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(90), random.integers(1, 4, 90))
    labels = np.array(list("abc"))[(groups + (random.random(len(groups)) < 0.1)) % 3]
    cases = [
        Case(
            f"{row}.png",
            Path(),
            fold=str(random.integers(5)),
            part="test" if random.random() < 0.2 else "train",
        )
        for row in range(len(groups))
    ]
    return cases, labels, groups


@pytest.mark.parametrize("kind", ["grouped", "leave-one-out", "hold-out", "table", "given"])
@given(seed=st.integers(0, 1000))
def test_no_patient_is_on_both_sides(kind, seed):
    cases, labels, groups = study(seed)
    splits = make_splits(Protocol(kind, seed=seed), PaperProtocol(), cases, labels, groups)
    for split in splits:
        assert set(labels[split.train]) == set("abc")
        assert len(split.test)
        assert not set(groups[split.train]) & set(groups[split.test])
    if len(splits) > 1:
        assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(cases)))


@pytest.mark.parametrize("fraction", [0.1, 0.3, 0.54])
def test_a_hold_out_takes_its_share_of_each_class(fraction):
    cases, labels, groups = study(1)
    (split,) = make_splits(
        Protocol("hold-out", test_fraction=fraction), PaperProtocol(), cases, labels, groups
    )
    for name in "abc":
        assert (labels[split.test] == name).sum() / (labels == name).sum() == pytest.approx(
            fraction, abs=0.06
        )


def test_repeats_are_dealt_afresh():
    splits = make_splits(Protocol(folds=3, repeats=2), PaperProtocol(), *study(0))
    assert len({split.test.tobytes() for split in splits}) == 6


def test_resampling_puts_copies_of_test_images_in_training():
    splits = make_splits(Protocol("paper"), PaperProtocol(resample=True), *study(0))
    leaked = np.concatenate([np.isin(split.test, split.train) for split in splits])
    assert leaked.mean() == pytest.approx(1 - np.exp(-0.9), abs=0.1)


@pytest.mark.parametrize("kind", ["grouped", "leave-one-out", "hold-out"])
def test_a_class_of_one_patient_is_named(kind):
    cases, labels, groups = study(0)
    with pytest.raises(UserError, match="rare"):
        make_splits(Protocol(kind), PaperProtocol(), cases, np.where(groups == 0, "rare", labels), groups)
