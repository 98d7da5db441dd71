import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.metrics.pairwise import rbf_kernel

from core.base.errors import UserError
from core.learning.estimators.cholesky import solve_positive
from core.learning.estimators.least_squares import MOST_ROWS, LeastSquaresSVM
from core.learning.splits import inner_folds


def bordered(kernel, ridge):
    ones = np.ones((len(kernel), 1))
    return np.block([[0, ones.T], [ones, kernel + np.diag(ridge)]])


def targets(y):
    return np.vstack([np.zeros(3), 2 * np.eye(3)[y] - 1])


@pytest.mark.parametrize("balanced", [False, True])
def test_the_bordered_system_is_satisfied(balanced, patients):
    X, y, groups = patients((50, 20, 10), gap=1)
    model = LeastSquaresSVM(balanced=balanced, c=30, width=0.7).fit(X, y, groups)
    kernel = rbf_kernel(X, gamma=1 / (0.7**2 * X.var(axis=0).sum()))
    ridge = (3 * np.bincount(y)[y] / len(y) if balanced else np.ones(len(y))) / 30
    assert_allclose(bordered(kernel, ridge) @ np.vstack([model.bias_, model.alpha_]), targets(y), atol=1e-6)
    # Balancing also shifts each class's output, by what held-out patients ask for.
    sharpness, *offsets = model.chosen_["calibration"]
    assert any(offsets) == balanced
    expected = softmax(sharpness * (kernel @ model.alpha_ + model.bias_) + offsets, axis=1)
    assert_allclose(model.predict_proba(X), expected, atol=1e-6)


def test_the_search_finds_the_cell_that_plain_refitting_does(patients):
    X, y, groups = patients((20, 15, 15), gap=1.5)
    model = LeastSquaresSVM().fit(X, y, groups)

    def errors(c, width):
        kernel = rbf_kernel(X, gamma=1 / (width**2 * X.var(axis=0).sum()))
        outputs = np.empty((len(y), 3))
        for held in inner_folds(y, groups, 0):
            system = bordered(kernel[~held][:, ~held], np.full((~held).sum(), 1 / c))
            solved = np.linalg.solve(system, targets(y[~held]))
            outputs[held] = solved[0] + kernel[held][:, ~held] @ solved[1:]
        return (outputs.argmax(axis=1) != y).sum(), ((outputs - targets(y)[1:]) ** 2).sum()

    best = min(((c, width) for c in model.costs for width in model.widths), key=lambda cell: errors(*cell))
    assert (model.chosen_["c"], model.chosen_["width"]) == best


def test_too_many_rows_are_refused():
    rows = np.arange(MOST_ROWS + 1)
    with pytest.raises(UserError, match="at most 30,000"):
        LeastSquaresSVM().fit(rows[:, None], rows % 2)


@given(st.integers(1, 400))
def test_strips_solve_as_lapack_does(size):
    root = np.random.default_rng(size).normal(size=(size, 10))
    matrix = root @ root.T + np.eye(size)
    solved = solve_positive(lambda rows: matrix[rows, : rows.stop].copy(), root)
    assert_allclose(solved, np.linalg.solve(matrix, root), atol=1e-10)


def test_an_indefinite_matrix_is_noticed():
    with pytest.raises(np.linalg.LinAlgError):
        solve_positive(lambda rows: np.array([[1.0, 2], [2, 1]]), np.ones((2, 1)))
