"""Whether properties of the files, with no pixel seen, give the class away."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.progress import report
from core.datasets.properties import Properties
from core.learning.splits import inner_folds

TOGETHER = "all of them together"

# A shortcut beats chance by this much balanced accuracy, and by more than luck would.
_LEAST_GAIN = 0.1
_STANDARD_ERRORS = 2.5
_LEAVES = 16
_MOST_CATEGORIES = 30


@dataclass(frozen=True)
class Shortcut:
    name: str
    balanced_accuracy: float
    """Of a small decision tree that sees this alone, on groups that it did not learn from."""
    chance: float
    predicts: bool


def find_shortcuts(
    properties: Sequence[Properties], labels: Sequence[str], groups: np.ndarray
) -> tuple[Shortcut, ...]:
    """One for each property that varies, strongest first."""
    y = np.unique(labels, return_inverse=True)[1]
    tests = inner_folds(y, groups, seed=0) if len(set(labels)) > 1 else []
    tested = np.any(tests, axis=0)
    if not tests or len(classes := np.unique(y[tested])) < 2:
        return ()
    names = dict.fromkeys(name for each in properties for name in each)
    blocks = {name: _columns([each.get(name) for each in properties]) for name in names}
    blocks = {name: block for name, block in blocks.items() if np.ptp(block, axis=0).any()}
    if len(blocks) > 1:
        blocks[TOGETHER] = np.hstack(list(blocks.values()))

    chance = 1 / len(classes)
    spread = sum(chance * (1 - chance) / len(np.unique(groups[y == each])) for each in classes) ** 0.5
    needed = chance + max(_LEAST_GAIN, _STANDARD_ERRORS * spread / len(classes))
    shortcuts = []
    for done, (name, block) in enumerate(blocks.items()):
        report("Looking for shortcuts", done, len(blocks))
        right = _held_out_guesses(block, y, tests) == y
        score = float(np.mean([right[tested & (y == each)].mean() for each in classes]))
        shortcuts.append(Shortcut(name, score, chance, bool(score >= needed)))
    return tuple(sorted(shortcuts, key=lambda shortcut: -shortcut.balanced_accuracy))


def _columns(values: Sequence[tuple[float, ...] | str | None]) -> np.ndarray:
    """Numbers as they are, and a column for each of the commonest categories."""
    given = next(value for value in values if value is not None)
    if isinstance(given, tuple):
        return np.array([value or (0,) * len(given) for value in values], np.float32)
    _, codes, counts = np.unique([str(value) for value in values], return_inverse=True, return_counts=True)
    return (codes[:, None] == np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]).astype(np.float32)


def _held_out_guesses(block: np.ndarray, y: np.ndarray, tests: Sequence[np.ndarray]) -> np.ndarray:
    from sklearn.tree import DecisionTreeClassifier

    guesses = np.full(len(y), -1)
    for test in tests:
        tree = DecisionTreeClassifier(max_leaf_nodes=_LEAVES, class_weight="balanced", random_state=0)
        guesses[test] = tree.fit(block[~test], y[~test]).predict(block[test])
    return guesses
