"""Selectors that train no classifier."""

import numpy as np

from core.learning.blocks import blocks
from core.learning.estimators.base import one_hot
from core.learning.scaling import Standardiser
from core.learning.selection.base import ColumnSelector, varying_columns

# Columns that agree this closely, as a share of their range, differ by rounding alone.
SAME_WITHIN = 1e-6
_PROBE_ROWS = 16


class Anova(ColumnSelector):
    """The columns with the highest one-way F."""

    def __init__(self, keep: int = 3) -> None:
        self.keep = keep

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        # F rises with the share of variance between classes, which stays finite where F does not.
        members = one_hot(y, y.max() + 1).astype(X.dtype)
        sums = members.T @ Standardiser().fit_transform(X)
        self.explained_ = (sums**2 / members.sum(axis=0)[:, None]).sum(axis=0) / len(X)
        varying = varying_columns(X)
        return varying[np.argsort(-self.explained_[varying], kind="stable")[: self.keep]]


class Distinct(ColumnSelector):
    """Drops constant columns, and those that repeat an earlier one."""

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        tolerances = SAME_WITHIN * np.ptp(X, axis=0)
        # Means over a few stripes of rows rule out nearly every pair cheaply.
        stripes = min(_PROBE_ROWS, len(X))
        probes = np.array([X[start::stripes].mean(axis=0, dtype=float) for start in range(stripes)])
        kept = np.zeros(X.shape[1], bool)
        for column in varying_columns(X):
            suspects = np.flatnonzero(kept)
            for probe in probes:
                suspects = suspects[np.abs(probe[suspects] - probe[column]) <= tolerances[column]]
                if not len(suspects):
                    break
            gaps = (np.abs(X[:, other] - X[:, column]).max() for other in suspects)
            kept[column] = all(gap > tolerances[column] for gap in gaps)
        return np.flatnonzero(kept)


class Uncorrelated(ColumnSelector):
    """Drops constant columns, and each whose Pearson |r| with an earlier kept one is over the limit."""

    def __init__(self, limit: float = 0.85) -> None:
        self.limit = limit

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        standard = Standardiser().fit_transform(X)
        kept = np.isin(np.arange(X.shape[1]), varying_columns(X))
        for part in blocks(X.shape[1], X.shape[1]):
            correlations = np.minimum(np.abs(standard[:, part].T @ standard[:, : part.stop]) / len(X), 1)
            for column, too_close in enumerate(correlations > self.limit, part.start):
                kept[column] &= not (too_close[:column] & kept[:column]).any()
        return np.flatnonzero(kept)
