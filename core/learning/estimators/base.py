"""What our classifiers share."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from core.learning.scaling import FLOATS
from core.learning.splits import group_codes


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """Checks the input, and predicts the most probable class. A subclass sees classes and groups from 0."""

    _dtype: object = FLOATS

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        raise NotImplementedError

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, labels = validate_data(self, X, y, dtype=self._dtype, order="C")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("cannot learn from one class")
        self._fit(values, codes, group_codes(groups, len(codes)))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, dtype=self._dtype, order="C", reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]


def one_hot(y: np.ndarray, classes: int) -> np.ndarray:
    return np.eye(classes)[y]


def row_weights(y: np.ndarray, balanced: bool) -> np.ndarray:
    """Weights with a mean of 1. Balanced ones give each class the same total."""
    sizes = np.bincount(y)
    return len(y) / (np.count_nonzero(sizes) * sizes[y]) if balanced else np.ones(len(y))


def shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)
