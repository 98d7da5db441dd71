import numpy as np
import pytest


@pytest.fixture
def patients():
    """Makes features, classes and groups: four rows a patient, and class c stands out in column c."""

    def make(sizes=(8, 8, 8), columns=6, gap=4.0, seed=0):
        y = np.repeat(np.arange(len(sizes)), np.array(sizes) * 4)
        X = np.random.default_rng(seed).normal(size=(len(y), columns))
        X[np.arange(len(y)), y] += gap
        return X, y, np.arange(len(y)) // 4

    return make


@pytest.fixture
def lookalikes():
    """Each patient's rows are near copies, and classes are dealt by patient at random."""
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 4)
    X = random.normal(size=(60, 20))[groups] + 0.01 * random.normal(size=(240, 20))
    return X, random.permutation(np.arange(60) % 2)[groups], groups
