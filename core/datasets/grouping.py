"""Which cases must stay on one side of every split."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.datasets.copies import Copies, find_copies, join
from core.datasets.dataset import Case
from core.datasets.names import identity_key

Basis = Literal["patients", "copies", "mixed"]

MOST_IDS_OF_ONE_PATIENT = 4

HEADINGS: dict[Basis, str] = {
    "patients": "by patient",
    "copies": "copies kept together; patients unknown",
    "mixed": "copies kept together; some patients unknown",
}


@dataclass(frozen=True, eq=False)
class Grouping:
    ids: np.ndarray
    """Each case's group, counted from 0 in order of appearance. They carry no identity."""
    basis: Basis

    @property
    def heading(self) -> str:
        return HEADINGS[self.basis]

    @property
    def count(self) -> int:
        return len(np.unique(self.ids))


def group_cases(cases: Sequence[Case], signatures: np.ndarray) -> Grouping:
    """A patient's cases are one group, and so are a volume's slices. Groups that share a copy are joined."""
    return group_with_copies(cases, find_copies(signatures))


def group_with_copies(cases: Sequence[Case], copies: Copies) -> Grouping:
    known = np.array([bool(case.patient) for case in cases], bool)
    sets = patient_sets(cases)
    # Every patient may have an empty slice, and that makes them no kin.
    telling = ~(copies.blank & known)
    for members, keys in (
        (np.ones(len(cases), bool), _firsts((case.image, case.series) for case in cases)),
        (telling, copies.exact),
        (telling & ~(known & shared_by_many(cases, copies)), copies.near),
        (~known, copies.alike),
    ):
        indices = np.flatnonzero(members)
        join(sets, indices, indices[_firsts(keys[indices].tolist())])
    basis: Basis = "patients" if known.all() else "mixed" if known.any() else "copies"
    return Grouping(np.unique(sets, return_inverse=True)[1], basis)


def shared_by_many(cases: Sequence[Case], copies: Copies) -> np.ndarray:
    """Cases whose near copies span so many patients that they show a template, not one head filed twice."""
    known = np.array([bool(case.patient) for case in cases], bool)
    owners = np.unique(np.stack([copies.near, patient_sets(cases)])[:, known], axis=1)
    return np.bincount(owners[0], minlength=len(cases))[copies.near] > MOST_IDS_OF_ONE_PATIENT


def patient_sets(cases: Sequence[Case]) -> np.ndarray:
    """For each case, the first case of its patient; itself where the patient is unknown."""
    return _firsts(identity_key(case.patient) or index for index, case in enumerate(cases))


def _firsts(keys: Iterable[Hashable]) -> np.ndarray:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, index) for index, key in enumerate(keys)], np.intp)
