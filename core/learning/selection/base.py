"""What our selectors share."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from core.learning.scaling import FLOATS
from core.learning.splits import group_codes


class ColumnSelector(SelectorMixin, BaseEstimator):
    """Checks the input. A subclass sees classes and groups from 0, and gives the columns to keep."""

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, labels = validate_data(self, X, y, dtype=FLOATS, ensure_min_samples=2)
        codes = np.unique(labels, return_inverse=True)[1]
        self.kept_ = self._choose(values, codes, group_codes(groups, len(codes)))
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.kept_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def varying_columns(X: np.ndarray) -> np.ndarray:
    """Or the first, if none varies: a selector always keeps something."""
    varying = np.flatnonzero(X.max(axis=0) > X.min(axis=0))
    return varying if len(varying) else np.zeros(1, int)
