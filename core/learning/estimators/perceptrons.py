"""Perceptrons with one hidden layer, sigmoid units throughout, and squared error.

scikit-learn's has a softmax output with cross-entropy, and its L-BFGS cannot be cancelled.
"""

import numpy as np
from scipy.optimize import minimize

from core.base.progress import checkpoint
from core.learning.estimators.base import ScoringClassifier, one_hot, shares
from core.learning.estimators.networks import Parameters, sigmoid

MOST_DEFAULT_UNITS = 256
# Rows between updates: few enough to learn as one row at a time does, with the speed of matrix products.
BATCH_ROWS = 16
# Training stops when the mean squared error is this small.
FITTED_ERROR = 1e-3


class _Perceptron(ScoringClassifier):
    weights_: Parameters

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return shares(forward(self.weights_, X.astype(float))[1] + 1e-12)


class BackPropagation(_Perceptron):
    """Gradient descent with momentum. With 0 `hidden_units`, it has (features + classes) / 2, up to 256."""

    _dtype = np.float32

    def __init__(
        self,
        hidden_units: int = 0,
        epochs: int = 500,
        learning_rate: float = 0.3,
        momentum: float = 0.2,
        random_state: int = 0,
    ) -> None:
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        random = np.random.default_rng(self.random_state)
        classes = len(self.classes_)
        units = self.hidden_units or min((X.shape[1] + classes) // 2, MOST_DEFAULT_UNITS)
        self.weights_ = weights = layers(X.shape[1], units, classes, np.float32).randomise(random)
        slopes, velocity = weights.like(), np.zeros_like(weights.flat)
        targets = one_hot(y, classes).astype(np.float32)
        for _ in range(self.epochs):
            error = 0.0
            for rows in np.array_split(random.permutation(len(y)), -(-len(y) // BATCH_ROWS)):
                checkpoint()
                error += squared_error(
                    weights, X[rows], targets[rows], slopes, self.learning_rate / len(rows) ** 0.5
                )
                velocity *= self.momentum
                velocity += slopes.flat
                weights.flat -= velocity
            if error < FITTED_ERROR * len(y):
                break


class QuasiNewton(_Perceptron):
    """Minimises the squared error, plus a ridge on the weights, by L-BFGS."""

    _dtype = np.float64

    def __init__(
        self, hidden_units: int = 2, ridge: float = 0.01, iterations: int = 500, random_state: int = 0
    ) -> None:
        self.hidden_units = hidden_units
        self.ridge = ridge
        self.iterations = iterations
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        weights = layers(X.shape[1], self.hidden_units, len(self.classes_), float)
        weights.randomise(np.random.default_rng(self.random_state))
        slopes, ridges = weights.like(), weights.like()
        ridges["hidden"][:] = ridges["output"][:] = self.ridge
        targets = one_hot(y, len(self.classes_))

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            checkpoint()
            weights.flat[:] = flat
            error = squared_error(weights, X, targets, slopes)
            return error + ridges.flat @ flat**2, slopes.flat + 2 * ridges.flat * flat

        options = {"maxiter": self.iterations}
        weights.flat[:] = minimize(loss, weights.flat.copy(), jac=True, method="L-BFGS-B", options=options).x
        self.weights_ = weights


def layers(features: int, units: int, classes: int, dtype: type) -> Parameters:
    return Parameters(
        {
            "hidden": (features, units),
            "hidden_bias": (units,),
            "output": (units, classes),
            "output_bias": (classes,),
        },
        dtype,
    )


def forward(weights: Parameters, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hidden = sigmoid(X @ weights["hidden"] + weights["hidden_bias"])
    return hidden, sigmoid(hidden @ weights["output"] + weights["output_bias"])


def squared_error(
    weights: Parameters, X: np.ndarray, targets: np.ndarray, slopes: Parameters, scale: float = 1.0
) -> float:
    """Half the sum of squares. Its gradient, times `scale`, goes into `slopes`."""
    hidden, outputs = forward(weights, X)
    errors = outputs - targets
    at_output = scale * errors * outputs * (1 - outputs)
    at_hidden = at_output @ weights["output"].T * hidden * (1 - hidden)
    for name, inputs, slope in (("hidden", X, at_hidden), ("output", hidden, at_output)):
        np.matmul(inputs.T, slope, out=slopes[name])
        slope.sum(axis=0, out=slopes[f"{name}_bias"])
    return float(np.vdot(errors, errors)) / 2
