"""Distances between cases, in which every feature family counts alike and no single feature can dominate."""

from collections.abc import Sequence

import numpy as np

from core.learning.estimators.gram import squared_distances

_MOST_DEVIATIONS = 5


class FeatureSpace:
    def __init__(self, values: np.ndarray, columns: Sequence[str]) -> None:
        from core.learning.scaling import Standardiser

        self._standard = Standardiser().fit(values)
        _, family, sizes = np.unique(
            [name.partition("_")[0] for name in columns], return_inverse=True, return_counts=True
        )
        self._weights = (sizes[family] * len(sizes)).astype(np.float32) ** -0.5
        self._points = self._placed(values)

    def distances(self, values: np.ndarray) -> np.ndarray:
        """From each row to each case. Two unrelated cases lie about 1.4 apart."""
        return np.sqrt(squared_distances(self._placed(values), self._points))

    def _placed(self, values: np.ndarray) -> np.ndarray:
        deviations = self._standard.transform(values).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        return deviations.astype(np.float32, copy=False) * self._weights
