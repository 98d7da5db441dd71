"""The scaling step in front of each classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from core.learning.blocks import blocks
from core.learning.catalogue import Scaling

FLOATS = (np.float64, np.float32)


def scaler(scaling: Scaling, columns: Sequence[str] = ()) -> BaseEstimator:
    if scaling == "none":
        return FunctionTransformer()
    if scaling == "min-max":
        return MinMaxScaler()
    return Standardiser(tuple(name.partition("_")[0] for name in columns) if scaling == "families" else ())


class Standardiser(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Zero mean and unit variance. Given each column's family, every family gets the same total variance."""

    def __init__(self, families: tuple[str, ...] = ()) -> None:
        self.families = families

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        X = validate_data(self, X, dtype=FLOATS)
        parts = [StandardScaler().fit(X[:, part]) for part in blocks(X.shape[1], len(X))]
        self.mean_ = np.concatenate([part.mean_ for part in parts])
        self.scale_ = np.concatenate([part.scale_ for part in parts])
        if self.families:
            _, family, sizes = np.unique(self.families, return_inverse=True, return_counts=True)
            self.scale_ *= np.sqrt(sizes / sizes.mean())[family]
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=FLOATS, order="C", copy=True, reset=False)
        X -= self.mean_.astype(X.dtype)
        X /= self.scale_.astype(X.dtype)
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
