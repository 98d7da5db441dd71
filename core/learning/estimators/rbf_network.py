"""A normalised Gaussian radial basis function network."""

import numpy as np
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

from core.base.progress import checkpoint
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier

LEAST_DEVIATION = 0.1
OUTPUT_COST = 100


class RbfNetwork(ScoringClassifier):
    """k-means finds each class's units, each with its own spread in every feature.

    A logistic regression reads the units' shares of the total activation.
    """

    def __init__(self, units_per_class: int = 2, random_state: int = 0) -> None:
        self.units_per_class = units_per_class
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        centres, deviations, sizes = [], [], []
        for label in range(len(self.classes_)):
            checkpoint()
            rows = X[y == label]
            units = min(self.units_per_class, len({hash(row.tobytes()) for row in rows}))
            unit = KMeans(units, n_init=1, random_state=self.random_state).fit_predict(rows)
            for members in (rows[unit == each] for each in np.unique(unit)):
                centres.append(members.mean(axis=0))
                deviations.append(np.maximum(members.std(axis=0), LEAST_DEVIATION))
                sizes.append(len(members))
        self.centres_, self.precisions_ = np.array(centres, float), np.array(deviations, float) ** -2
        self.log_heights_ = np.log(sizes) + np.log(self.precisions_).sum(axis=1) / 2
        self.output_ = LogisticRegression(C=OUTPUT_COST, max_iter=5000).fit(self._activations(X), y)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return self.output_.predict_proba(self._activations(X))

    def _activations(self, X: np.ndarray) -> np.ndarray:
        pulls = self.centres_ * self.precisions_
        exponents = [
            X[part] @ pulls.T - X[part].astype(float) ** 2 @ self.precisions_.T / 2
            for part in blocks(len(X), X.shape[1])
        ]
        offsets = self.log_heights_ - (pulls * self.centres_).sum(axis=1) / 2
        return softmax(np.concatenate(exponents) + offsets, axis=1)
