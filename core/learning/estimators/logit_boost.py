"""Simple logistic regression (Landwehr, Hall and Frank): LogitBoost over one-feature regressions."""

import numpy as np
from scipy.special import softmax

from core.base.progress import checkpoint
from core.learning.estimators.base import ScoringClassifier, one_hot
from core.learning.splits import inner_folds

PATIENCE = 50
# Working responses are clipped, as Friedman, Hastie and Tibshirani advise.
LARGEST_RESPONSE = 3
UNTUNED_ITERATIONS = 10


class SimpleLogistic(ScoringClassifier):
    """Unless given, `iterations` is the number with the fewest errors on inner folds."""

    def __init__(
        self, most_iterations: int = 500, iterations: int | None = None, random_state: int = 0
    ) -> None:
        self.most_iterations = most_iterations
        self.iterations = iterations
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        iterations = self.iterations or self._best_iterations(X, y, groups)
        booster = _Booster(X, y, np.ones((1, len(y)), bool))
        for _ in range(iterations):
            booster.step()
        self.coef_, self.intercept_ = booster.coefficients[0], booster.intercepts[0]
        self.chosen_ = {"iterations": iterations}

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return softmax(X @ self.coef_.T + self.intercept_, axis=1)

    def _best_iterations(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> int:
        held_out = np.array(inner_folds(y, groups, self.random_state))
        if not len(held_out):
            return min(UNTUNED_ITERATIONS, self.most_iterations)
        booster = _Booster(X, y, ~held_out)
        best, fewest = 0, np.inf
        for iteration in range(1, self.most_iterations + 1):
            booster.step()
            errors = int(np.count_nonzero((booster.scores.argmax(axis=1) != y) & held_out))
            if errors < fewest:
                best, fewest = iteration, errors
            if iteration - best >= PATIENCE:
                break
        return best


class _Booster:
    """Several models boosted side by side, each on its own rows, so that they share the passes over X."""

    def __init__(self, X: np.ndarray, y: np.ndarray, training: np.ndarray) -> None:
        models, classes = len(training), y.max() + 1
        self.columns = np.ascontiguousarray(X.T)
        self.squares = self.columns**2
        self.truth = one_hot(y, classes).T.astype(X.dtype)
        self.training = training[:, None, :]
        self.scores = np.zeros((models, classes, len(y)), X.dtype)
        self.coefficients = np.zeros((models, classes, X.shape[1]))
        self.intercepts = np.zeros((models, classes))

    def step(self) -> None:
        checkpoint()
        classes, rows = self.scores.shape[1:]
        # The floor keeps weights from becoming subnormal, and slow.
        probabilities = np.maximum(softmax(self.scores, axis=1), 1e-12)
        residuals = self.truth - probabilities
        # A clipped response keeps its residual, by a larger weight.
        weights = np.maximum(probabilities * (1 - probabilities), np.abs(residuals) / LARGEST_RESPONSE)
        weights = (np.maximum(weights, 1e-12) * self.training).reshape(-1, rows)
        residuals = (residuals * self.training).reshape(-1, rows)
        total = weights.sum(axis=1, keepdims=True)
        means, products = np.split(np.concatenate([weights / total, residuals / total]) @ self.columns.T, 2)
        mean_squares = (weights / total) @ self.squares.T
        mean_response = residuals.sum(axis=1, keepdims=True) / total
        variances, covariances = mean_squares - means**2, products - means * mean_response
        slopes = covariances / np.where(variances > 1e-5 * mean_squares, variances, np.inf)

        each, best = np.arange(len(slopes)), (slopes * covariances).argmax(axis=1)
        slope = slopes[each, best]
        intercept = mean_response[:, 0] - slope * means[each, best]
        added = np.zeros_like(slopes)
        added[each, best] = slope
        for totals, change in (
            (self.coefficients, added),
            (self.intercepts, intercept),
            (self.scores, slope[:, None] * self.columns[best] + intercept[:, None]),
        ):
            change = change.reshape(totals.shape)
            totals += (classes - 1) / classes * (change - change.mean(axis=1, keepdims=True))
