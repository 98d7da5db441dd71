"""The labelled cases that look most like an image."""

from dataclasses import dataclass

import numpy as np

from core.base.errors import UserError
from core.datasets.copies import matching, signature
from core.datasets.dataset import Case, Dataset
from core.datasets.labels import labelled
from core.evaluation.extraction import extract, measure
from core.features.catalogue import FEATURE_SETS
from core.imaging.sample import Sample
from core.opinion.space import FeatureSpace

SHOWN = 5


@dataclass(frozen=True)
class Match:
    case: Case
    distance: float


class Library:
    """A data set, measured for searching: by lesion where it and the image have outlines, else by whole slice."""

    def __init__(self, dataset: Dataset, *, outlined: bool) -> None:
        self.dataset, self.outlined = dataset, outlined
        self.by_lesion = outlined and any(case.mask for case in dataset.cases)
        self._features = FEATURE_SETS["lesion-context" if self.by_lesion else "pfp-hog"]()
        self._table = extract(labelled(dataset), [self._features])
        columns, values = self._table.joined([self._features])
        self._space = FeatureSpace(values, columns)

    def nearest(self, sample: Sample, patient: str = "") -> list[Match]:
        """One a patient, nearest first. The image's own patient and its copies are left out."""
        cases = self._table.cases
        copies = set(matching(signature(sample.image), self._table.signatures).tolist())
        seen = {patient, *(cases[row].patient for row in copies)}
        distances = self._space.distances(measure(self._features, sample)[None])[0]
        matches: list[Match] = []
        for row in np.argsort(distances, kind="stable").tolist():
            case = cases[row]
            if row not in copies and not (case.patient and case.patient in seen):
                seen.add(case.patient)
                matches.append(Match(case, float(distances[row])))
                if len(matches) == SHOWN:
                    break
        if not matches:
            raise UserError("the data set holds no other patient to compare with")
        return matches
