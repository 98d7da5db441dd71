"""What in a data set could flatter a score: copies, a leaking split, and files that give their class away."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.threads import parallel_map
from core.datasets.copies import Copies, find_copies
from core.datasets.dataset import Case, Dataset
from core.datasets.grouping import Grouping, group_with_copies, shared_by_many
from core.datasets.labels import classes_of
from core.datasets.names import identity_key
from core.datasets.properties import file_properties
from core.evaluation.audit_shortcuts import Shortcut, find_shortcuts
from core.evaluation.extraction import extract
from core.evaluation.strays import without_stray_masks

Indices = tuple[int, ...]
"""Places in the audit's `dataset.cases`."""


@dataclass(frozen=True)
class Count:
    images: int
    patients: int
    """Those with an ID."""
    groups: int


@dataclass(frozen=True)
class CopySet:
    """Two or more images that are one picture, perhaps re-encoded, resized, mirrored or turned."""

    cases: Indices
    exact: bool
    """All have the same decoded pixels."""
    labels: tuple[str, ...]
    patients: int
    crosses_split: bool


@dataclass(frozen=True)
class SplitLeak:
    """Of the test images of a split that came with the data, those that training would have seen."""

    test_images: int
    exact: Indices
    copies: Indices
    """Exact or near."""
    grouped: Indices
    """Those with a copy, or another image of their patient or group, among the training images."""


@dataclass(frozen=True, eq=False)
class Audit:
    dataset: Dataset
    """The cases that can be read. The others have joined its `problems`."""
    grouping: Grouping
    total: Count
    classes: dict[str, Count]
    distinct_images: int
    """By decoded pixels."""
    near_copies: int
    """How many of the distinct images would go if near copies counted once."""
    copy_sets: tuple[CopySet, ...]
    """Those with several labels first, then those across the split, then those across patients."""
    neighbours: tuple[CopySet, ...]
    """Nearly equal images of one patient and class. Most are neighbouring slices, so they count as no copies."""
    blank: Indices
    split: SplitLeak | None
    shortcuts: tuple[Shortcut, ...]


def audit_dataset(dataset: Dataset, *, use_cache: bool = True) -> Audit:
    """Reads every image once. Classes are not needed."""
    table = without_stray_masks(extract(dataset, (), use_cache=use_cache))
    cases = table.cases
    copies = find_copies(table.signatures)
    grouping = group_with_copies(cases, copies)
    keys = np.where(shared_by_many(cases, copies), copies.exact, copies.near)
    neighbours = tuple(each for each in _copy_sets(cases, copies, keys) if _are_neighbours(cases, each))
    for each in neighbours:
        keys[list(each.cases)] = copies.exact[list(each.cases)]
    labels = np.array([case.label for case in cases])
    labelled = np.flatnonzero(labels != "")
    properties = parallel_map(file_properties, [cases[at] for at in labelled], "Reading file properties")
    return Audit(
        dataset=replace(dataset, cases=cases, problems=table.problems),
        grouping=grouping,
        total=_count(cases, grouping, np.arange(len(cases))),
        classes={name: _count(cases, grouping, np.flatnonzero(labels == name)) for name in classes_of(cases)},
        distinct_images=len(np.unique(copies.exact)),
        near_copies=len(np.unique(copies.exact)) - len(np.unique(keys)),
        copy_sets=_copy_sets(cases, copies, keys),
        neighbours=neighbours,
        blank=tuple(np.flatnonzero(copies.blank).tolist()),
        split=_split_leak(cases, copies.blank, copies.exact, keys, grouping.ids),
        shortcuts=find_shortcuts(list(properties), labels[labelled].tolist(), grouping.ids[labelled]),
    )


def _count(cases: Sequence[Case], grouping: Grouping, chosen: np.ndarray) -> Count:
    return Count(
        len(chosen), _patient_count(cases[at] for at in chosen), len(np.unique(grouping.ids[chosen]))
    )


def _patient_count(cases: Iterable[Case]) -> int:
    return len({identity_key(case.patient) for case in cases} - {""})


def _copy_sets(cases: Sequence[Case], copies: Copies, keys: np.ndarray) -> tuple[CopySet, ...]:
    members = defaultdict(list)
    for at in np.flatnonzero((np.bincount(keys)[keys] > 1) & ~copies.blank).tolist():
        members[keys[at]].append(at)
    sets = [
        CopySet(
            cases=tuple(found),
            exact=len(set(copies.exact[found])) == 1,
            labels=tuple(classes_of([cases[at] for at in found])),
            patients=_patient_count(cases[at] for at in found),
            crosses_split={"train", "test"} <= {cases[at].part for at in found},
        )
        for found in members.values()
    ]
    return tuple(
        sorted(sets, key=lambda each: (len(each.labels) < 2, not each.crosses_split, each.patients < 2))
    )


def _are_neighbours(cases: Sequence[Case], alike: CopySet) -> bool:
    owners = {identity_key(cases[at].patient) or (cases[at].image, cases[at].series) for at in alike.cases}
    return len(owners) == 1 and len(alike.labels) < 2 and not (alike.exact or alike.crosses_split)


def _split_leak(cases: Sequence[Case], blank: np.ndarray, *keys: np.ndarray) -> SplitLeak | None:
    parts = np.array([case.part for case in cases])
    train, test = np.flatnonzero(parts == "train"), np.flatnonzero(parts == "test")
    if not (len(train) and len(test)):
        return None
    leaks = (test[np.isin(key[test], key[train]) & ~blank[test]] for key in keys)
    return SplitLeak(len(test), *(tuple(each.tolist()) for each in leaks))
