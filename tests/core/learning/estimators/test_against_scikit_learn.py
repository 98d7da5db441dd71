import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.covariance import ledoit_wolf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from core.learning import blocks
from core.learning.estimators.calibration import calibrate
from core.learning.estimators.discriminant import LinearDiscriminant
from core.learning.estimators.gram import kernel_matrix
from core.learning.estimators.logit_boost import SimpleLogistic
from core.learning.estimators.neighbours import NearestNeighbours
from core.learning.estimators.svm import SupportVectorMachine


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 700)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(
    ("neighbours", "weights", "theirs"),
    [
        (1, "equal", "uniform"),
        (4, "equal", "uniform"),
        (3, "inverse", "distance"),
        (10, "squared-inverse", lambda d: d**-2),
    ],
)
def test_nearest_neighbours(metric, neighbours, weights, theirs, patients):
    (X, y, _), new = patients(columns=37, gap=1), patients(columns=37, seed=1)[0]
    ours = NearestNeighbours(neighbours, metric, weights).fit(X, y)
    reference = KNeighborsClassifier(neighbours, metric=metric, weights=theirs).fit(X, y)
    assert_array_equal(ours.predict(new), reference.predict(new))
    if neighbours > 1:
        assert_allclose(ours.predict_proba(new), reference.predict_proba(new), atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("columns", [4, 30])
@pytest.mark.parametrize("sizes", [(12, 12), (8, 8, 8)])
def test_support_vector_machine(kernel, columns, sizes, patients):
    (X, y, groups), new = patients(sizes, columns, gap=1.5), patients(sizes, columns, gap=1.5, seed=1)[0]
    reference = SVC(kernel=kernel, C=2, gamma=1 / X.var(axis=0).sum()).fit(X, y)
    # Three classes can beat each other in a circle, where the two break the tie differently.
    clear = reference.decision_function(new).max(axis=1) > 1.5 if len(sizes) == 3 else slice(None)
    ours = SupportVectorMachine(kernel, 2).fit(X, y, groups)
    assert_array_equal(ours.predict(new)[clear], reference.predict(new)[clear])


def test_a_mirrored_kernel_matrix(patients):
    X = patients()[0]
    assert_allclose(kernel_matrix(X, X, 0.1, float), rbf_kernel(X, gamma=0.1), atol=1e-12)


def test_linear_discriminant(patients):
    X, y, _ = patients((10, 5, 5), columns=30, gap=1)
    X[:, 10:] += X[:, :1]
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    precision = np.linalg.inv(ledoit_wolf(X - means[y], assume_centered=True)[0])
    gaps = X[:, None] - means
    expected = softmax(
        np.log([0.5, 0.25, 0.25]) - np.einsum("rci,ij,rcj->rc", gaps, precision, gaps) / 2, axis=1
    )
    assert_allclose(LinearDiscriminant().fit(X, y).predict_proba(X), expected, atol=1e-9)


def test_logit_boost_converges_to_logistic_regression(patients):
    X, y, _ = patients((20, 20, 20), columns=4, gap=1)
    expected = LogisticRegression(C=np.inf, tol=1e-9).fit(X, y).predict_proba(X)
    assert_allclose(SimpleLogistic(iterations=300).fit(X, y).predict_proba(X), expected, atol=1e-4)


def test_logit_boost_stops_before_it_uses_noise(patients):
    model = SimpleLogistic().fit(*patients(columns=40, gap=6))
    assert np.flatnonzero(model.coef_.any(axis=0)).tolist() == [0, 1, 2]


def test_calibration_recovers_a_known_sharpness():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 3))
    y = (2.5 * scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    assert calibrate(scores, y, False) == pytest.approx([2.5, 0, 0, 0], abs=0.08)
