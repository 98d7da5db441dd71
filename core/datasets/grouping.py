"""Which cases must stay on one side of every split."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.datasets.copies import Copies, find_copies, joined
from core.datasets.dataset import Case

Basis = Literal["patients", "copies", "mixed"]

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
    everyone = np.arange(len(cases))
    sets = patient_sets(cases)
    sets = joined(sets, everyone, _firsts((case.image, case.series) for case in cases))
    # Every patient may have an empty slice, and that makes them no kin.
    telling = everyone[~(copies.blank & known)]
    sets = joined(sets, telling, telling[_firsts(copies.near[telling].tolist())])
    basis: Basis = "patients" if known.all() else "mixed" if known.any() else "copies"
    return Grouping(np.unique(sets, return_inverse=True)[1], basis)


def patient_sets(cases: Sequence[Case]) -> np.ndarray:
    """For each case, the first case of its patient; itself where the patient is unknown."""
    return _firsts(case.patient.casefold() or index for index, case in enumerate(cases))


def _firsts(keys: Iterable[Hashable]) -> np.ndarray:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(key, index) for index, key in enumerate(keys)], np.intp)
