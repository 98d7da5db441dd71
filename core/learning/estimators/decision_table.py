"""Kohavi's decision table, over Fayyad and Irani's discretisation."""

import heapq
from itertools import count

import numpy as np

from core.base.kernels import kernel
from core.base.progress import checkpoint
from core.learning.estimators.base import ScoringClassifier, shares
from core.learning.estimators.entropy import n_log_n_table

MOST_BINS = 256


class DecisionTable(ScoringClassifier):
    """Looks a row up by the bins of a few features. An empty cell gives the classes' overall shares.

    A best-first search finds the features, scored by leaving one group out at a time. It ends after
    `patience` expansions that find nothing better.
    """

    _dtype = np.float32

    def __init__(self, patience: int = 5) -> None:
        self.patience = patience

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        by_group = np.argsort(groups, kind="stable")
        y = y[by_group]
        cuts, bins = [], np.empty(X.shape[::-1], np.uint8)
        for feature in range(X.shape[1]):
            checkpoint()
            values = X[by_group, feature]
            cuts.append(mdl_cuts(values, y))
            bins[feature] = np.searchsorted(cuts[-1], values)
        self.features_ = best_subset(bins, y, np.r_[0, np.bincount(groups).cumsum()], self.patience)
        self.cuts_ = [cuts[feature] for feature in self.features_]
        self.prior_ = shares(np.bincount(y))
        self.table_: dict[bytes, np.ndarray] = {}
        for key, label in zip(self._keys(X[:, self.features_][by_group]), y, strict=True):
            self.table_.setdefault(key, np.zeros(len(self.classes_)))[label] += 1

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        # One more case, shared as the classes are, breaks ties and keeps a small cell from certainty.
        return shares(
            np.array([self.table_.get(key, 0) + self.prior_ for key in self._keys(X[:, self.features_])])
        )

    def _keys(self, chosen: np.ndarray) -> list[bytes]:
        bins = np.empty(chosen.shape, np.uint8)
        for place, cuts in enumerate(self.cuts_):
            bins[:, place] = np.searchsorted(cuts, chosen[:, place])
        return [row.tobytes() for row in bins]


def mdl_cuts(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The ascending thresholds that pay for their own description."""
    order = values.argsort()
    ascending = values[order].astype(float)
    places = np.flatnonzero(_cut_places(ascending, y[order], y.max() + 1, n_log_n_table(len(y))))
    return (ascending[places - 1] + ascending[places]) / 2


def best_subset(bins: np.ndarray, y: np.ndarray, group_starts: np.ndarray, patience: int) -> list[int]:
    """Bins are shaped (features, rows), with the rows of a group together."""
    useful = np.flatnonzero(bins.max(axis=1))
    # A feature with one bin scores the subset as it is.
    candidates = np.concatenate([bins[useful], np.zeros((1, len(y)), np.uint8)])
    best: frozenset[int] = frozenset()
    arrival = count()
    frontier, seen = [(0, next(arrival), best)], {best}
    most_right = stale = 0
    while frontier and stale < patience:
        checkpoint()
        subset = heapq.heappop(frontier)[2]
        cells = np.zeros(len(y), np.int64)
        for feature in subset:
            cells = np.unique(cells * MOST_BINS + bins[feature], return_inverse=True)[1]
        *scores, unchanged = _held_out_right(cells, candidates, y, group_starts).tolist()
        most_right, stale = max(most_right, unchanged), stale + 1
        for feature, right in zip(useful.tolist(), scores, strict=True):
            if (larger := subset | {feature}) not in seen:
                seen.add(larger)
                heapq.heappush(frontier, (-right, next(arrival), larger))
                if right > most_right:
                    best, most_right, stale = larger, right, 0
    return sorted(best)


@kernel()
def _cut_places(ascending: np.ndarray, y: np.ndarray, classes: int, n_log_n: np.ndarray) -> np.ndarray:
    """Flags the first row after each cut."""
    is_cut = np.zeros(len(y), np.bool_)
    before = np.zeros((len(y) + 1, classes), np.int64)
    for row in range(len(y)):
        for label in range(classes):
            before[row + 1, label] = before[row, label] + (y[row] == label)
    spans, cuts = [(0, len(y))], 0
    while spans and cuts < MOST_BINS - 1:
        start, stop = spans.pop(0)
        least, cut = np.inf, 0
        for place in range(start + 1, stop):
            if ascending[place] > ascending[place - 1]:
                bits = _bits(before, start, place, n_log_n)[0] + _bits(before, place, stop, n_log_n)[0]
                if bits < least:
                    least, cut = bits, place
        if not cut:
            continue
        whole, present = _bits(before, start, stop, n_log_n)
        price = np.log2(stop - start - 1) + np.log2(3.0**present - 2) - present * whole / (stop - start)
        for low, high in ((start, cut), (cut, stop)):
            bits, present = _bits(before, low, high, n_log_n)
            price += present * bits / (high - low)
        if whole - least > max(price, 1e-9):
            is_cut[cut], cuts = True, cuts + 1
            spans.append((start, cut))
            spans.append((cut, stop))
    return is_cut


@kernel(inline="always")
def _bits(before: np.ndarray, start: int, stop: int, n_log_n: np.ndarray) -> tuple[float, int]:
    """The entropy of a span's classes times its length, and how many classes it has."""
    bits, present = n_log_n[stop - start], 0
    for label in range(before.shape[1]):
        cases = before[stop, label] - before[start, label]
        bits -= n_log_n[cases]
        present += cases > 0
    return bits, present


@kernel()
def _held_out_right(
    cells: np.ndarray, candidates: np.ndarray, y: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """For each candidate added to the table, the rows that the other groups' majority gets right."""
    classes, width = y.max() + 1, np.int64(candidates.max()) + 1
    prior = np.zeros(classes)
    for label in y:
        prior[label] += 1 / (len(y) + 1)
    table = np.zeros(((cells.max() + 1) * width, classes), np.int32)
    right = np.zeros(len(candidates), np.int64)
    places = np.empty(len(y), np.uint64)
    for candidate, bins in enumerate(candidates):
        for row in range(len(y)):
            places[row] = cells[row] * width + bins[row]
            table[places[row], y[row]] += 1
        for group in range(len(starts) - 1):
            for row in range(starts[group], starts[group + 1]):
                table[places[row], y[row]] -= 1
            for row in range(starts[group], starts[group + 1]):
                winner, most = 0, 0.0
                for label in range(classes):
                    votes = table[places[row], label] + prior[label]
                    winner, most = label if votes > most else winner, max(votes, most)
                right[candidate] += winner == y[row]
            for row in range(starts[group], starts[group + 1]):
                table[places[row], y[row]] += 1
        for row in range(len(y)):
            table[places[row], y[row]] = 0
    return right
