"""Which rows train and which are tested."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.base.settings import Settings
from core.datasets.dataset import Case
from core.recipes.recipe import PaperProtocol

MAX_SPLITS = 5000

ProtocolKind = Literal["grouped", "leave-one-out", "hold-out", "table", "given", "paper"]


class Protocol(Settings, frozen=True):
    kind: Annotated[
        ProtocolKind,
        Meta(
            title="Protocol",
            description="grouped: folds that keep each patient on one side. leave-one-out: one patient a fold. "
            "hold-out: one split. table: the table's fold column. given: the data's own training and test "
            "parts. paper: the paper's own evaluation, leaks included.",
        ),
    ] = "grouped"
    folds: Annotated[int, Meta(ge=2, le=100, description="For grouped folds.")] = 5
    repeats: Annotated[int, Meta(ge=1, le=100, description="Random splits are dealt this many times.")] = 1
    test_fraction: Annotated[float, Meta(ge=0.05, le=0.9, description="For a hold-out.")] = 0.2
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1, description="The same seed gives the same result.")] = 0


@dataclass(frozen=True, eq=False)
class Split:
    train: np.ndarray
    test: np.ndarray
    withheld: int = 0
    """Training rows that were left out because their patient or a copy is tested."""


def make_splits(
    protocol: Protocol, paper: PaperProtocol, cases: Sequence[Case], labels: np.ndarray, groups: np.ndarray
) -> list[Split]:
    """`labels` are class names, so that an error can give one."""
    seeds = range(protocol.seed, protocol.seed + protocol.repeats)
    match protocol.kind:
        case "paper":
            return [split for seed in seeds for split in _as_the_paper(paper, labels, seed)]
        case "grouped":
            tests = [test for seed in seeds for test in _folds(labels, groups, protocol.folds, seed)]
        case "hold-out":
            tests = [_hold_out(labels, groups, protocol.test_fraction, seed) for seed in seeds]
        case "leave-one-out":
            _need_two_groups_a_class(labels, groups)
            tests = _rows_by_value(groups)
        case "table":
            tests = _table_folds(cases)
        case "given":
            tests = [_given_test(cases)]
    splits = [keeping_groups_apart(test, groups) for test in tests]
    for split in splits:
        _need_every_class_to_train(split, labels)
    return splits


def keeping_groups_apart(test: np.ndarray, groups: np.ndarray) -> Split:
    """Every protocol but the paper's ends here: no row of a tested group trains."""
    train = np.flatnonzero(~np.isin(groups, groups[test]))
    return Split(train, test, withheld=len(groups) - len(train) - len(test))


def _folds(labels: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> list[np.ndarray]:
    from core.learning.splits import grouped_folds

    return _rows_by_value(grouped_folds(labels, groups, folds, seed))


def _rows_by_value(values: np.ndarray) -> list[np.ndarray]:
    distinct = np.unique(values)
    if len(distinct) > MAX_SPLITS:
        raise UserError(f"{len(distinct):,} folds pass the limit of {MAX_SPLITS:,}; use grouped folds")
    return [np.flatnonzero(values == value) for value in distinct]


def _hold_out(labels: np.ndarray, groups: np.ndarray, fraction: float, seed: int) -> np.ndarray:
    _need_two_groups_a_class(labels, groups)
    random = np.random.default_rng(seed)
    tested = np.zeros(groups.max() + 1, bool)
    placed = tested.copy()
    names, sizes = np.unique(labels, return_counts=True)
    # The rarest class chooses first, since a patient with several classes goes to one side with all of them.
    for name in names[np.argsort(sizes, kind="stable")]:
        own = groups[labels == name]
        free = random.permutation(np.unique(own[~placed[own]]))
        counts = np.bincount(own, minlength=len(tested))[free]
        reached = tested[own].sum() + np.concatenate([[0], np.cumsum(counts)])
        nearest = int(np.abs(reached - fraction * len(own)).argmin())
        fewest = 0 if tested[own].any() else 1
        most = len(free) if (placed & ~tested)[own].any() else len(free) - 1
        tested[free[: min(max(nearest, fewest), most)]] = True
        placed[free] = True
    return np.flatnonzero(tested[groups])


def _table_folds(cases: Sequence[Case]) -> list[np.ndarray]:
    for case in cases:
        if not case.fold:
            raise UserError(f"{case.name}: has no value in the column 'fold'")
    tests = _rows_by_value(np.array([case.fold for case in cases]))
    if len(tests) < 2:
        raise UserError("the column 'fold' names only one fold")
    return tests


def _given_test(cases: Sequence[Case]) -> np.ndarray:
    test = np.flatnonzero([case.part == "test" for case in cases])
    if len(test) in (0, len(cases)):
        raise UserError("the data has no training and test parts of its own, such as Training/ and Testing/")
    return test


def _as_the_paper(paper: PaperProtocol, labels: np.ndarray, seed: int) -> list[Split]:
    from core.learning.splits import resampled_folds

    count = len(labels)
    drawn = np.random.default_rng(seed).integers(count, size=count) if paper.resample else np.arange(count)
    if paper.test_fraction:
        tests = [_hold_out(labels[drawn], np.arange(count), paper.test_fraction, seed)]
    else:
        tests = _rows_by_value(resampled_folds(labels, drawn, paper.folds, seed))
    return [Split(np.delete(drawn, test), drawn[test]) for test in tests]


def _need_two_groups_a_class(labels: np.ndarray, groups: np.ndarray) -> None:
    for name in np.unique(labels):
        if len(np.unique(groups[labels == name])) < 2:
            raise UserError(
                f"class '{name}' has one patient or image, so it cannot be both learned and tested"
            )


def _need_every_class_to_train(split: Split, labels: np.ndarray) -> None:
    absent = np.setdiff1d(labels[split.test], labels[split.train])
    if len(absent):
        cause = " once the tested patients and their copies are left out" if split.withheld else ""
        raise UserError(f"class '{absent[0]}' is tested but has no case to learn from{cause}")
