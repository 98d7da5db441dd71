"""The rotation forest of Rodríguez, Kuncheva and Alonso."""

from dataclasses import dataclass

import numpy as np

from core.base.threads import parallel_map
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier
from core.learning.estimators.c45 import Tree, grow_tree, leaf_shares

SAMPLE_SHARE = 0.75


@dataclass(frozen=True)
class Rotation:
    features: np.ndarray
    """Shaped (sets, size). Random features fill up the last set."""
    axes: np.ndarray
    """Each set's principal axes, shaped (sets, axis, feature)."""

    def apply(self, columns: np.ndarray) -> np.ndarray:
        sets, size = self.features.shape
        rotated = np.zeros((sets, size, columns.shape[1]), np.float32)
        # Not a matrix product, whose rounding depends on a row's place: equal rows must stay equal.
        for part in blocks(sets, size * columns.shape[1]):
            for place in range(size):
                rotated[part] += self.axes[part, :, place, None] * columns[self.features[part, place], None]
        return rotated.reshape(sets * size, -1)


class RotationForest(ScoringClassifier):
    """Each C4.5 tree sees all the principal components of its own random sets of features."""

    _dtype = np.float32

    def __init__(self, trees: int = 10, set_size: int = 3, random_state: int = 0) -> None:
        self.trees = trees
        self.set_size = set_size
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        columns = np.ascontiguousarray(X.T)

        def grow(random: np.random.Generator) -> tuple[Rotation, Tree]:
            rotation = random_rotation(columns, y, min(self.set_size, len(columns)), random)
            return rotation, grow_tree(rotation.apply(columns), y)

        self.members_ = list(parallel_map(grow, np.random.default_rng(self.random_state).spawn(self.trees)))

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        columns = np.ascontiguousarray(X.T)
        return np.mean(
            [leaf_shares(tree, rotation.apply(columns)) for rotation, tree in self.members_], axis=0
        )


def random_rotation(columns: np.ndarray, y: np.ndarray, size: int, random: np.random.Generator) -> Rotation:
    """Each set's axes come from a bootstrap sample of a random, non-empty choice of the classes."""
    shuffled = random.permutation(len(columns))
    features = np.r_[shuffled, shuffled[: -len(columns) % size]].reshape(-1, size)
    classes = y.max() + 1
    covariances = np.empty((len(features), size, size))
    for index, members in enumerate(features):
        while not (chosen := random.random(classes) < 0.5).any():
            pass
        rows = np.flatnonzero(chosen[y])
        sample = rows[random.integers(len(rows), size=int(np.ceil(SAMPLE_SHARE * len(rows))))]
        values = columns[members].take(sample, axis=1).astype(float)
        values -= values.mean(axis=1, keepdims=True)
        covariances[index] = values @ values.T
    return Rotation(features, np.linalg.eigh(covariances)[1].transpose(0, 2, 1).astype(np.float32))
