"""Stratified folds that keep each group on one side."""

import numpy as np
from numpy.typing import ArrayLike

from core.base.errors import UserError
from core.base.words import counted

INNER_FOLDS = 5


def grouped_folds(labels: ArrayLike, groups: ArrayLike | None, folds: int, seed: int) -> np.ndarray:
    """Each row's fold, from 0. With no groups, each row is its own. A group may hold several classes."""
    _need_enough_groups(labels, groups, folds)
    y = np.unique(labels, return_inverse=True)[1]
    return _deal(y, group_codes(groups, len(y)), folds, seed)


def resampled_folds(labels: np.ndarray, drawn: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """The fold of each drawn row. A class that the draw has thinned may miss some folds."""
    _need_enough_groups(labels, None, folds)
    return _deal(np.unique(labels, return_inverse=True)[1][drawn], np.arange(len(drawn)), folds, seed)


def _need_enough_groups(labels: ArrayLike, groups: ArrayLike | None, folds: int) -> None:
    if folds < 2:
        raise UserError(f"at least 2 folds are needed, not {folds}")
    classes, y = np.unique(labels, return_inverse=True)
    if not len(y):
        raise UserError("there are no cases to split")
    group = group_codes(groups, len(y))
    groups_of_class = np.bincount(np.unique(group * len(classes) + y) % len(classes))
    scarcest = groups_of_class.argmin()
    if (count := groups_of_class[scarcest]) < folds:
        unit = "case" if groups is None else "group"
        meaning = "" if groups is None else " (a patient, or a set of copies, is one group)"
        remedy = f"use {count} folds, or merge" if count > 1 else "merge"
        raise UserError(
            f"class '{classes[scarcest]}' has {counted(count, unit)}{meaning}, "
            f"too few for {folds} folds; {remedy} the class with another or leave it out"
        )


def inner_folds(
    y: np.ndarray, groups: ArrayLike | None, seed: int, folds: int = INNER_FOLDS
) -> list[np.ndarray]:
    """Masks of held-out rows, for tuning. Small classes give fewer folds, or none, and never an error.

    Every class stays in every training part: groups that hold the whole of a class are never held out.
    """
    group = group_codes(groups, len(y))
    fold = _deal(y, group, min(folds, group.max() + 1), seed)
    confined = [label for label in np.unique(y) if np.ptp(fold[y == label]) == 0]
    fold[np.isin(group, group[np.isin(y, confined)])] = -1
    return [fold == each for each in np.unique(fold[fold >= 0])]


def stratified_sample(y: np.ndarray, most: int, seed: int) -> np.ndarray:
    """The sorted indices of about `most` rows, in which no class becomes tiny."""
    random = np.random.default_rng(seed)
    members = (np.flatnonzero(y == label) for label in np.unique(y))
    kept = [random.permutation(rows)[: max(20, len(rows) * most // len(y))] for rows in members]
    return np.sort(np.concatenate(kept))


def group_codes(groups: ArrayLike | None, rows: int) -> np.ndarray:
    """Groups numbered from 0."""
    if groups is None:
        return np.arange(rows)
    codes = np.unique(groups, return_inverse=True)[1]
    if codes.shape != (rows,):
        raise ValueError(f"{codes.size} groups were given for {rows} rows")
    return codes


def _deal(y: np.ndarray, group: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Large groups first, each to the fold that has least of its classes. Single rows go round in turn."""
    random = np.random.default_rng(seed % 2**32)
    if group.max() + 1 == len(y):
        return np.lexsort((random.random(len(y)), y)).argsort() % folds
    counts = np.zeros((group.max() + 1, y.max() + 1))
    np.add.at(counts, (group, y), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    # A fold with none of a class comes before any evening out, and the scarcer the class the more so.
    urgency = 1e3 * len(counts) * (counts > 0) / np.maximum((counts > 0).sum(axis=0), 1)
    # Jitter lets seeds differ where all groups differ in size.
    sizes = shares.max(axis=1) * random.uniform(0.5, 1, len(counts))
    loads = np.zeros((folds, counts.shape[1]))
    fold_of_group = np.empty(len(counts), int)
    # Groups with several classes have fewest good places, so they choose before all others.
    for each in np.lexsort((-sizes, -np.count_nonzero(counts, axis=1))):
        # The small constant sends ties to the smallest fold.
        cost = loads @ (shares[each] + 1e-9) + (loads > 0) @ urgency[each]
        fold_of_group[each] = fold = cost.argmin()
        loads[fold] += shares[each]
    return fold_of_group[group]
