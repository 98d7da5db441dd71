"""Linear discriminant analysis.

scikit-learn's solvers keep the GIL for seconds on thousands of features, which would stall the window.
"""

import numpy as np
from scipy.special import softmax

from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier, shares
from core.learning.estimators.cholesky import solve_positive
from core.learning.estimators.gram import squared_norms

LEAST_SHRINKAGE = 1e-4


class LinearDiscriminant(ScoringClassifier):
    """The pooled covariance is shrunk towards a multiple of the identity, by Ledoit and Wolf's rule."""

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        rows, features = X.shape
        means = np.array([X[y == label].mean(axis=0, dtype=float) for label in range(len(self.classes_))])
        covariance, fourth_moment = np.zeros((features, features)), 0.0
        for part in blocks(rows, features):
            residuals = X[part] - means[y[part]]
            covariance += residuals.T @ residuals / rows
            fourth_moment += (squared_norms(residuals) ** 2).sum() / rows
        variance, squared_size = np.trace(covariance) / features, np.vdot(covariance, covariance)
        noise, distance = (fourth_moment - squared_size) / rows, squared_size - features * variance**2
        self.shrinkage_ = float(np.clip(noise / distance, LEAST_SHRINKAGE, 1)) if distance > 0 else 1.0
        covariance *= 1 - self.shrinkage_
        covariance[np.diag_indices(features)] += self.shrinkage_ * (variance or 1)
        self.coef_ = solve_positive(lambda strip: covariance[strip, : strip.stop].copy(), means.T).T
        self.intercept_ = np.log(shares(np.bincount(y))) - (self.coef_ * means).sum(axis=1) / 2

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return softmax(X @ self.coef_.T + self.intercept_, axis=1)
