"""Quinlan's C4.5 for numeric features, with the threshold penalty of its eighth release."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from core.base.kernels import kernel
from core.base.progress import checkpoint
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier, shares
from core.learning.estimators.entropy import n_log_n_table

LEAF = -1
# Each side of a cut needs a tenth of the mean cases of a class, but never more than this.
MOST_NEEDED_CASES = 25
# Estimated errors by which a simpler tree may be worse and still win.
PRUNING_SLACK = 0.1


@dataclass
class Tree:
    """Node 0 is the root. A row goes to the first child if its value is at most the threshold."""

    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    counts: np.ndarray

    def leaves(self, columns: np.ndarray, rows: np.ndarray, node: int = 0) -> np.ndarray:
        return _descend(self.feature, self.threshold, self.children, columns, rows, node)


class C45(ScoringClassifier):
    """Splits by gain ratio, then prunes by estimated error, with subtree raising."""

    _dtype = np.float32

    def __init__(self, confidence: float = 0.25, leaf_cases: int = 2) -> None:
        self.confidence = confidence
        self.leaf_cases = leaf_cases

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.tree_ = grow_tree(np.array(X.T, order="C"), y, self.leaf_cases, self.confidence)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        return leaf_shares(self.tree_, np.array(X.T, order="C"))


def grow_tree(columns: np.ndarray, y: np.ndarray, leaf_cases: int = 2, confidence: float = 0.25) -> Tree:
    """A pruned tree, from float32 values shaped (features, rows)."""
    rows, classes = len(y), y.max() + 1
    most_nodes = 2 * rows
    tree = Tree(
        np.full(most_nodes, LEAF),
        np.zeros(most_nodes, np.float32),
        np.zeros((most_nodes, 2), np.int64),
        np.zeros((most_nodes, classes), np.int64),
    )
    # Sorted once. A node is a span of every feature's order, which each split partitions in place.
    order = np.empty(columns.shape, np.uint32)
    for part in blocks(len(columns), rows):
        order[part] = columns[part].argsort(axis=1)
    n_log_n = n_log_n_table(rows)
    labels = y.astype(np.uint32)
    waiting, nodes = [(0, 0, rows)], 1
    while waiting:
        checkpoint()
        node, start, stop = waiting.pop()
        tree.counts[node] = counts = np.bincount(y[order[0, start:stop]], minlength=classes)
        if counts.max() == stop - start:
            continue
        fewest = max(leaf_cases, int(np.ceil(min(0.1 * (stop - start) / classes, MOST_NEEDED_CASES))))
        feature, middle = _best_split(columns, order, labels, start, stop, counts, fewest, n_log_n)
        if feature == LEAF:
            continue
        values = columns[feature]
        below, above = values[order[feature, middle - 1 : middle + 1]].astype(float)
        # A threshold is a value that occurs: the largest that is not over the midpoint.
        tree.threshold[node] = threshold = values[values <= (below + above) / 2].max()
        tree.feature[node], tree.children[node] = feature, (nodes, nodes + 1)
        _partition(order, start, stop, values <= threshold)
        waiting += [(nodes, start, middle), (nodes + 1, middle, stop)]
        nodes += 2
    _prune(tree, columns, y, confidence)
    return Tree(*(array[:nodes].copy() for array in vars(tree).values()))


def leaf_shares(tree: Tree, columns: np.ndarray) -> np.ndarray:
    return shares(tree.counts[tree.leaves(columns, np.arange(columns.shape[1]))])


def estimated_errors(counts: np.ndarray, confidence: float) -> float:
    """The sum over leaves of the upper confidence limit of the errors; a row of counts is a leaf."""
    cases, right = counts.sum(axis=-1), counts.max(axis=-1)
    return float(np.sum(cases * betaincinv(cases - right + 1, right, 1 - confidence)))


def _prune(tree: Tree, columns: np.ndarray, y: np.ndarray, confidence: float) -> None:
    """From the leaves up, a node becomes a leaf, or its larger branch, where that is estimated no worse."""
    classes = tree.counts.shape[1]
    errors = np.zeros(len(tree.feature))
    # A node's rows are a span of this order, with its first child's in front.
    order = np.arange(len(y))
    waiting = [(0, 0, len(y), False)]
    while waiting:
        checkpoint()
        node, start, stop, children_done = waiting.pop()
        rows, children = order[start:stop], tree.children[node]
        if not children_done:
            tree.counts[node] = np.bincount(y[rows], minlength=classes)
            errors[node] = estimated_errors(tree.counts[node], confidence)
            if tree.feature[node] != LEAF:
                first = columns[tree.feature[node], rows] <= tree.threshold[node]
                middle = start + int(np.count_nonzero(first))
                rows[:] = np.concatenate([rows[first], rows[~first]])
                waiting += [
                    (node, start, stop, True),
                    (children[0], start, middle, False),
                    (children[1], middle, stop, False),
                ]
            continue
        in_first = tree.counts[children[0]].sum()
        larger, moved = (
            (children[0], rows[in_first:]) if 2 * in_first >= len(rows) else (children[1], rows[:in_first])
        )
        # Only the leaves that the smaller branch's rows would join need estimating again.
        leaves, leaf = np.unique(tree.leaves(columns, moved, larger), return_inverse=True)
        added = np.bincount(leaf * classes + y[moved], minlength=len(leaves) * classes).reshape(-1, classes)
        joined = estimated_errors(tree.counts[leaves] + added, confidence)
        as_tree, as_branch = errors[children].sum(), errors[larger] - errors[leaves].sum() + joined
        if errors[node] <= min(as_tree, as_branch) + PRUNING_SLACK:
            tree.feature[node] = LEAF
        elif as_branch <= as_tree + PRUNING_SLACK:
            for array in (tree.feature, tree.threshold, tree.children):
                array[node] = array[larger]
            waiting.append((node, start, stop, False))
        else:
            errors[node] = as_tree


@kernel()
def _best_split(
    columns: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    start: int,
    stop: int,
    counts: np.ndarray,
    fewest: int,
    n_log_n: np.ndarray,
) -> tuple[int, int]:
    """The feature with the best gain ratio among those of at least mean gain, and where its order is cut."""
    size = stop - start
    gains = np.zeros(len(columns))
    left_sizes = np.zeros(len(columns), np.int64)
    left = np.zeros(len(counts), np.uint32)
    # Moving the next row of a class to the left changes the two sides' sum of n·log(n) by this.
    changes = np.empty((len(counts), counts.max()))
    for label, count in enumerate(counts):
        for n in range(count):
            changes[label, n] = n_log_n[n + 1] - n_log_n[n] + n_log_n[count - n - 1] - n_log_n[count - n]
    split_costs = np.empty(size)
    for n in range(size):
        split_costs[n] = n_log_n[n] + n_log_n[size - n] - n_log_n[size]

    for feature in range(len(columns)):
        rows, values = order[feature, start:stop], columns[feature]
        left[:] = 0
        purity, best, cuts, best_size = 0.0, 0.0, 0, 0
        previous = values[rows[0]]
        for n in range(size - fewest + 1):
            value, label = values[rows[n]], labels[rows[n]]
            allowed = (value > previous) & (n >= fewest)
            cuts += allowed
            gain = purity - split_costs[n]
            if allowed & (gain > best + 1e-9):
                best, best_size = gain, n
            purity += changes[label, left[label]]
            left[label] += 1
            previous = value
        if best_size:
            gains[feature], left_sizes[feature] = best - np.log2(cuts), best_size

    total, useful = 0.0, 0
    for gain in gains:
        if gain > 0:
            total, useful = total + gain, useful + 1
    chosen, best = LEAF, 0.0
    for feature, gain in enumerate(gains):
        if gain > 0 and gain >= total / useful - 1e-3 * size:
            ratio = gain / -split_costs[left_sizes[feature]]
            if ratio > best + 1e-9:
                chosen, best = feature, ratio
    return chosen, start + left_sizes[chosen]


@kernel()
def _partition(order: np.ndarray, start: int, stop: int, goes_first: np.ndarray) -> None:
    later = np.empty(stop - start, np.uint32)
    for feature in range(len(order)):
        rows = order[feature, start:stop]
        first = second = np.uint64(0)
        for row in rows:
            # Writing to both sides spares a branch that cannot be predicted.
            rows[first] = later[second] = row
            first += np.uint64(goes_first[row])
            second += np.uint64(not goes_first[row])
        for place in range(second):
            rows[first + np.uint64(place)] = later[place]


@kernel()
def _descend(
    feature: np.ndarray,
    threshold: np.ndarray,
    children: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    root: int,
) -> np.ndarray:
    leaves = np.empty(len(rows), np.int64)
    for place, row in enumerate(rows):
        node = root
        while feature[node] != LEAF:
            node = children[node, int(columns[feature[node], row] > threshold[node])]
        leaves[place] = node
    return leaves
