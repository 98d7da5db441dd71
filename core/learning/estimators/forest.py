"""scikit-learn's random forest, grown so that it can be cancelled."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from core.base.threads import parallel_map
from core.learning.estimators.base import ScoringClassifier

TREES_AT_A_TIME = 10


class RandomForest(ScoringClassifier):
    _dtype = np.float32

    def __init__(self, trees: int = 100, random_state: int = 0) -> None:
        self.trees = trees
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        sizes = [min(TREES_AT_A_TIME, self.trees - start) for start in range(0, self.trees, TREES_AT_A_TIME)]
        seeds = np.random.default_rng(self.random_state).integers(2**32, size=len(sizes))
        parts = [
            RandomForestClassifier(size, random_state=seed) for size, seed in zip(sizes, seeds, strict=True)
        ]
        by_column = np.asfortranarray(X)
        self.parts_ = list(parallel_map(lambda part: part.fit(by_column, y), parts))

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return (
            np.sum([part.predict_proba(X) * part.n_estimators for part in self.parts_], axis=0) / self.trees
        )
