"""Recursive feature elimination."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.base.progress import checkpoint
from core.learning.scaling import Standardiser
from core.learning.selection.base import ColumnSelector, varying_columns

ONE_BY_ONE_BELOW = 100


class RecursiveElimination(ColumnSelector):
    """Drops the column with the smallest weights in a logistic regression, and refits.

    While there are many columns, it drops a fifth of them at a time.
    """

    def __init__(self, keep: int = 20) -> None:
        self.keep = keep

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        standard = Standardiser().fit_transform(X)
        kept = varying_columns(X)
        while len(kept) > self.keep:
            checkpoint()
            weights = LogisticRegression(max_iter=5000).fit(standard[:, kept], y).coef_
            count = max(self.keep, len(kept) - 1 if len(kept) <= ONE_BY_ONE_BELOW else len(kept) * 4 // 5)
            kept = np.sort(kept[np.argsort(-(weights**2).sum(axis=0), kind="stable")[:count]])
        return kept
