"""Iterative chi-squared selection: rank the columns, then keep the count with the fewest kNN errors."""

import numpy as np
from scipy.special import chdtrc
from sklearn.feature_selection import chi2
from sklearn.preprocessing import minmax_scale

from core.base.kernels import kernel
from core.base.threads import parallel_map
from core.learning.blocks import blocks
from core.learning.estimators.neighbours import LEAST_DISTANCE, WEIGHT_POWERS
from core.learning.selection.base import ColumnSelector
from core.learning.splits import inner_folds

BINS = 10
# So many bytes of training columns stay in the cache while the queries pass over them.
_TILE_BYTES = 2**18


class IterativeChi2(ColumnSelector):
    """`error_curve_` has the counts tried and their errors. Of equally good counts, the smallest wins."""

    def __init__(
        self,
        fewest: int = 50,
        most: int = 1000,
        statistic: str = "sums",
        neighbours: int = 1,
        weights: str = "equal",
        folds: int = 10,
        random_state: int = 0,
    ) -> None:
        self.fewest = fewest
        self.most = most
        self.statistic = statistic
        self.neighbours = neighbours
        self.weights = weights
        self.folds = folds
        self.random_state = random_state

    def _choose(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        rank = rank_by_bins if self.statistic == "bins" else rank_by_sums
        ranked = rank(X, y)[: self.most]
        fewest = min(self.fewest, len(ranked))
        held_out = inner_folds(y, groups, self.random_state, self.folds)
        if not held_out:
            return ranked
        scaled = minmax_scale(X.take(ranked, axis=1), copy=False)
        errors = sweep(scaled, y, held_out, fewest, self.neighbours, WEIGHT_POWERS[self.weights])
        self.error_curve_ = np.arange(fewest, len(ranked) + 1), errors
        return ranked[: fewest + errors.argmin()]


def rank_by_sums(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Columns, best first, by scikit-learn's statistic: each class's sum of the min-max scaled values."""
    scores = [chi2(minmax_scale(X[:, part]), y)[0] for part in blocks(X.shape[1], len(X))]
    # A constant column scores NaN, which sorts last.
    return np.argsort(-np.concatenate(scores), kind="stable")


def rank_by_bins(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Columns, best first, by the p-value of a test of their deciles against the class."""
    sizes = np.bincount(y)
    observed = np.concatenate([_decile_counts(X[:, part].T, y) for part in blocks(X.shape[1], len(X))])
    in_bin = observed.sum(axis=2, keepdims=True)
    expected = np.maximum(in_bin, 1) * sizes / len(y)
    statistics = np.where(in_bin > 0, (observed - expected) ** 2 / expected, 0).sum(axis=(1, 2))
    freedom = (np.count_nonzero(in_bin, axis=(1, 2)) - 1) * (len(sizes) - 1)
    # The statistic orders the p-values that are too small for a float.
    return np.lexsort((-statistics, chdtrc(np.maximum(freedom, 1), statistics)))


def _decile_counts(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Shaped (columns, bins, classes)."""
    columns = np.ascontiguousarray(columns)
    edges = np.sort(columns, axis=1)[:, (len(y) - 1) * np.arange(1, BINS) // BINS]
    bins = np.zeros(columns.shape, np.uint8)
    for edge in edges.T:
        bins += columns > edge[:, None]
    classes = y.max() + 1
    cells = (np.arange(len(columns))[:, None] * BINS + bins) * classes + y
    return np.bincount(cells.ravel(), minlength=len(columns) * BINS * classes).reshape(-1, BINS, classes)


def sweep(
    X: np.ndarray, y: np.ndarray, held_out: list[np.ndarray], fewest: int, neighbours: int = 1, power: int = 0
) -> np.ndarray:
    """The share of held-out rows that Manhattan kNN gets wrong with the first `fewest`, ..., all columns."""
    X = np.asarray(X, np.float32)
    by_column = np.ascontiguousarray(X.T)

    def fold_errors(held: np.ndarray) -> np.ndarray:
        columns, labels = by_column.compress(~held, axis=1), y[~held]
        queries, truth = X[held], y[held]
        count = min(neighbours, len(labels))
        errors = np.zeros(X.shape[1], np.int64)
        for part in blocks(len(queries), len(labels)):
            _count_errors(queries[part], truth[part], columns, labels, fewest, count, power, errors)
        return errors[fewest - 1 :]

    return np.sum(list(parallel_map(fold_errors, held_out)), axis=0) / np.sum(held_out)


@kernel()
def _count_errors(
    queries: np.ndarray,
    truth: np.ndarray,
    columns: np.ndarray,
    labels: np.ndarray,
    fewest: int,
    neighbours: int,
    power: int,
    errors: np.ndarray,
) -> None:
    """Each column adds to running distances. Neighbours seldom change, and are sought only when they do."""
    all_distances = np.zeros((len(queries), len(labels)), np.float32)
    all_nearest = np.empty((len(queries), neighbours), np.int64)
    for query in range(len(queries)):
        for place in range(neighbours):
            all_nearest[query, place] = place
    votes = np.zeros(labels.max() + 1)
    tile = max(1, _TILE_BYTES // (4 * len(labels)))
    for start in range(0, len(columns), tile):
        for query in range(len(queries)):
            distances, nearest = all_distances[query], all_nearest[query]
            for column in range(start, min(start + tile, len(columns))):
                values, value = columns[column], queries[query, column]
                reach = np.float32(0)
                for row in nearest:
                    reach = max(reach, distances[row] + abs(values[row] - value))
                within = _add_column(distances, values, value, reach)
                if column + 1 < fewest:
                    continue
                if within > neighbours:
                    _find_nearest(distances, reach, nearest)
                votes[:] = 0
                for row in nearest:
                    votes[labels[row]] += 1 / max(distances[row], LEAST_DISTANCE) ** power
                errors[column] += votes.argmax() != truth[query]


@kernel(inline="always")
def _add_column(distances: np.ndarray, values: np.ndarray, value: np.float32, reach: np.float32) -> np.int32:
    """Gives the number of rows then within reach. The casts keep the count as wide as the floats."""
    within = np.int32(0)
    for row in range(len(distances)):
        distance = distances[row] + abs(values[row] - value)
        distances[row] = distance
        within = np.int32(within + np.int32(distance <= reach))
    return within


@kernel(inline="always")
def _find_nearest(distances: np.ndarray, reach: np.float32, nearest: np.ndarray) -> None:
    """An insertion sort of the rows within reach. The earlier of two equal rows wins."""
    found = 0
    for row in range(len(distances)):
        distance = distances[row]
        if distance > reach or (found == len(nearest) and distance >= distances[nearest[-1]]):
            continue
        found = min(found + 1, len(nearest))
        place = found - 1
        while place and distances[nearest[place - 1]] > distance:
            nearest[place] = nearest[place - 1]
            place -= 1
        nearest[place] = row
