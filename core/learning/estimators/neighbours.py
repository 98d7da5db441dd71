"""k nearest neighbours."""

from collections.abc import Callable, Sequence

import numpy as np

from core.base.kernels import kernel
from core.base.threads import parallel_map
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier, one_hot, row_weights, shares
from core.learning.estimators.calibration import calibrate, calibrated
from core.learning.splits import stratified_sample

WEIGHT_POWERS = {"equal": 0, "inverse": 1, "squared-inverse": 2}
LEAST_DISTANCE = 1e-12
CALIBRATION_ROWS = 300
# Lifts the class of the earliest nearest row over those that tie with it.
_TIE_BREAK = 1e-9
# A tile of training rows stays in the cache while the queries pass over it.
_TILE_ROWS = 32


class NearestNeighbours(ScoringClassifier):
    """Probabilities are shares of the vote; equally near neighbours count in the order of their rows.

    One neighbour's vote cannot show doubt. Its probabilities come from the distance to the nearest row of
    each class, calibrated on training rows with their own group left out.
    """

    _dtype = np.float32

    def __init__(
        self,
        neighbours: int = 1,
        metric: str = "euclidean",
        weights: str = "equal",
        balanced: bool = False,
        calibration: Sequence[float] | None = None,
        random_state: int = 0,
    ) -> None:
        self.neighbours = neighbours
        self.metric = metric
        self.weights = weights
        self.balanced = balanced
        self.calibration = calibration
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.rows_, self.labels_ = X, y
        if self.neighbours == 1:
            self.chosen_ = {"calibration": self.calibration or self._calibrate(groups)}

    def _calibrate(self, groups: np.ndarray) -> list[float]:
        sample = stratified_sample(self.labels_, CALIBRATION_ROWS, self.random_state)
        distances = self._by_blocks(self.rows_[sample], lambda block: block)
        distances[groups[sample, None] == groups] = np.inf
        scores = self._nearness(distances)
        usable = np.isfinite(scores).all(axis=1)
        return calibrate(scores[usable], self.labels_[sample[usable]], self.balanced)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        if self.neighbours == 1:
            return calibrated(self._by_blocks(X, self._nearness), self.chosen_["calibration"])
        return shares(self._by_blocks(X, self._votes))

    def _nearness(self, distances: np.ndarray) -> np.ndarray:
        nearest = [distances[:, self.labels_ == label].min(axis=1) for label in range(len(self.classes_))]
        scores = -np.log(np.maximum(np.column_stack(nearest).astype(float), LEAST_DISTANCE))
        scores[np.arange(len(scores)), self.labels_[distances.argmin(axis=1)]] += _TIE_BREAK
        return scores

    def _votes(self, distances: np.ndarray) -> np.ndarray:
        count = min(self.neighbours, distances.shape[1])
        # Distances order as their bits do, so one integer holds a distance and, to break ties, its row.
        keys = distances.view(np.int32).astype(np.int64) << 32 | np.arange(distances.shape[1])
        nearest = np.partition(keys, count - 1, axis=1)[:, :count] & 0xFFFFFFFF
        near = np.maximum(np.take_along_axis(distances, nearest, axis=1).astype(float), LEAST_DISTANCE)
        weights = near ** -WEIGHT_POWERS[self.weights] * row_weights(self.labels_, self.balanced)[nearest]
        return np.einsum("qn,qnc->qc", weights, one_hot(self.labels_[nearest], len(self.classes_)))

    def _by_blocks(self, X: np.ndarray, reduce: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        def reduced(part: slice) -> np.ndarray:
            return reduce(_distances(X[part], self.rows_, self.metric == "euclidean"))

        return np.concatenate(list(parallel_map(reduced, blocks(len(X), len(self.rows_)))))


@kernel(fastmath={"reassoc", "contract"})
def _distances(queries: np.ndarray, rows: np.ndarray, euclidean: bool) -> np.ndarray:
    """Four queries at a time, which share each load of a row."""
    distances = np.empty((len(queries), len(rows)), np.float32)
    last = len(queries) - 1
    for tile in range(0, len(rows), _TILE_ROWS):
        for a in range(0, len(queries), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            for row in range(tile, min(tile + _TILE_ROWS, len(rows))):
                to_a = to_b = to_c = to_d = np.float32(0)
                for column in range(rows.shape[1]):
                    value = rows[row, column]
                    to_a += _term(queries[a, column] - value, euclidean)
                    to_b += _term(queries[b, column] - value, euclidean)
                    to_c += _term(queries[c, column] - value, euclidean)
                    to_d += _term(queries[d, column] - value, euclidean)
                distances[a, row], distances[b, row] = to_a, to_b
                distances[c, row], distances[d, row] = to_c, to_d
    return np.sqrt(distances) if euclidean else distances


@kernel(inline="always")
def _term(difference: np.float32, euclidean: bool) -> np.float32:
    return difference * difference if euclidean else abs(difference)
