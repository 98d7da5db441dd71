import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, log_softmax

from core.learning.estimators.bilstm import BiLSTM, Network
from core.learning.estimators.perceptrons import BackPropagation, QuasiNewton, layers, squared_error
from core.learning.estimators.rbf_network import RbfNetwork


def numerical_gradient(loss, flat, places):
    slopes = []
    for place in places:
        kept, losses = flat[place], []
        for change in (1e-6, -1e-6):
            flat[place] = kept + change
            losses.append(loss())
        flat[place] = kept
        slopes.append((losses[0] - losses[1]) / 2e-6)
    return slopes


@pytest.mark.parametrize(("features", "beta"), [(1, 1.0), (4, 1.7), (35, 0.5)])
def test_bilstm_gradients_pass_a_numerical_check(features, beta):
    random = np.random.default_rng(0)
    network = Network(features, 2, 3, beta, random, float)
    flat = network.weights.flat
    flat += random.normal(0, 0.2, len(flat))
    X, targets = random.normal(size=(5, features)), np.eye(3)[[0, 1, 2, 0, 1]] * random.random((5, 1))
    # Every weight of the cells and the last layers, and some of the many between.
    places = np.r_[:80, 80 : len(flat) : 23, -131:0]
    expected = numerical_gradient(
        lambda: -(targets * log_softmax(network.scores(X), axis=1)).sum(), flat, places
    )
    assert_allclose(network.gradient(X, targets).flat[places], expected, atol=1e-7)


def test_bilstm_equals_the_textbook_equations():
    random = np.random.default_rng(0)
    network = Network(4, 3, 2, 1.5, random, float)
    weights, row = network.weights, random.normal(size=4)

    def read(matrix, sequence):
        output = cell = np.zeros(3)
        for value in sequence:
            i, f, o, g = np.split(matrix @ np.r_[output, value, 1], 4)
            cell = expit(f) * cell + expit(i) * np.tanh(g)
            yield (output := expit(o) * np.tanh(cell))

    both = np.ravel(
        list(zip(read(weights["cells"][0], row), read(weights["cells"][1], row[::-1]), strict=True))
    )
    sums = weights["dense"] @ both
    assert_allclose(network.scores(row[None])[0], weights["output"] @ (sums * expit(1.5 * sums)))


def test_bilstm_stops_before_it_learns_patients_by_heart(lookalikes):
    X, y, groups = lookalikes
    grouped, leaky = (
        BiLSTM(4, most_epochs=20).fit(X, y, known).chosen_["epochs"] for known in (groups, None)
    )
    assert grouped < 10 < leaky


def test_perceptron_gradients_pass_a_numerical_check():
    random = np.random.default_rng(0)
    weights = layers(4, 3, 2, float).randomise(random)
    X, targets, slopes = random.normal(size=(6, 4)), np.eye(2)[[0, 1] * 3], weights.like()
    squared_error(weights, X, targets, slopes)
    places = range(len(weights.flat))
    expected = numerical_gradient(
        lambda: squared_error(weights, X, targets, weights.like()), weights.flat, places
    )
    assert_allclose(slopes.flat, expected, atol=1e-8)


@pytest.mark.parametrize("network", [BackPropagation(4), QuasiNewton(4), RbfNetwork()], ids=repr)
def test_networks_learn_exclusive_or(network):
    random = np.random.default_rng(0)
    corners = random.choice([-1, 1], (200, 2))
    X, y = corners + random.normal(0, 0.2, (200, 2)), corners.prod(axis=1)
    assert network.fit(X[:100], y[:100]).score(X[100:], y[100:]) == 1


def test_the_default_hidden_layer_is_half_of_features_plus_classes(patients):
    assert BackPropagation(epochs=1).fit(*patients(columns=21)).weights_["hidden"].shape == (21, 12)
