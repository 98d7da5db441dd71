"""A trained model. It keeps its training features and refits from them, so no library's object is stored."""

from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from core.base.errors import UserError
from core.datasets.copies import matching
from core.datasets.dataset import Case, Reading
from core.datasets.labels import extra_values
from core.evaluation.extraction import column_names, measure
from core.evaluation.protocols import keeping_groups_apart
from core.evaluation.run import Fit
from core.evaluation.running import class_probabilities, fit_of
from core.evaluation.scores import Scores
from core.imaging.sample import Sample
from core.recipes.recipe import Recipe

if TYPE_CHECKING:
    from core.learning.learner import Learner

NEVER_TESTED = -1
_LEARNERS_KEPT = 12


class Card(msgspec.Struct, frozen=True):
    """What a model learned from and how it scored."""

    data: str
    """The data set's name. It may be a person's, so saving leaves it out."""
    images: int
    groups: int
    unit: str
    class_sizes: dict[str, int]
    synthetic: bool
    heading: str
    scores: Scores
    created: str
    image_kinds: tuple[str, ...] = ()
    """What the screening network took its images for. Empty where that is unknown."""


@dataclass(frozen=True, eq=False)
class Verdict:
    probabilities: np.ndarray
    """In the order of the model's classes."""
    held_out: bool
    """The model had learned from this image or a copy, so this comes from a fit that left its patient out."""


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    reading: Reading
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    seed: int
    card: Card
    # One row a training case:
    values: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    folds: np.ndarray
    signatures: np.ndarray
    fit: Fit | None = None
    """Known once the model has been saved. Refitting then searches for nothing."""
    _learners: dict[bytes, "Learner"] = field(default_factory=dict, init=False, repr=False)
    _lock: Lock = field(default_factory=Lock, init=False, repr=False)

    @property
    def reads_volumes(self) -> bool:
        """Whether it learned from whole lesions in 3D, and so needs them."""
        return self.columns != self._columns_for(2)

    def features_of(self, sample: Sample, case: Case | None = None) -> np.ndarray:
        """A recipe with table columns reads them from `case`."""
        if self.columns != self._columns_for(sample.image.ndim):
            raise UserError(f"this model learned from {'volumes' if self.reads_volumes else 'single slices'}")
        blocks = [measure(each, sample) for each in self.recipe.features]
        if wanted := self.recipe.table_columns:
            if case is None:
                raise UserError(f"this model also needs {', '.join(wanted)}, so open the image from a table")
            blocks.append(extra_values([case], wanted)[0])
        return np.concatenate(blocks).astype(self.values.dtype)

    def settled(self) -> Fit:
        """The features and settings that learning from all the cases chooses."""
        return self.fit or fit_of(self._learner_without(np.array([], int)))

    def classify_values(self, values: np.ndarray, image_signature: np.ndarray) -> Verdict:
        """Several rows of `values`, variants of that one image, give a row of probabilities each."""
        known = np.asarray(matching(image_signature, self.signatures), int)
        folds = np.setdiff1d(self.folds[known], [NEVER_TESTED])
        left_out = np.union1d(known, np.flatnonzero(np.isin(self.folds, folds)))
        learner = self._learner_without(left_out)
        probabilities = class_probabilities(learner, np.atleast_2d(values), len(self.classes))
        return Verdict(probabilities.reshape(*values.shape[:-1], -1), held_out=len(known) > 0)

    def _columns_for(self, dimensions: int) -> tuple[str, ...]:
        return tuple(column_names(self.recipe.features, self.recipe.table_columns, dimensions))

    def _learner_without(self, rows: np.ndarray) -> "Learner":
        train = keeping_groups_apart(rows, self.groups).train
        if len(np.unique(self.labels[train])) < 2:
            raise UserError("the model learned from this image, and has too few others to judge it fairly")
        with self._lock:
            key = train.tobytes()
            if key not in self._learners:
                if len(self._learners) == _LEARNERS_KEPT:
                    del self._learners[next(iter(self._learners))]
                self._learners[key] = self._fitted(train)
            return self._learners[key]

    def _fitted(self, rows: np.ndarray) -> "Learner":
        from core.learning.learner import Selection

        learner = self.recipe.learner(self.columns, self.classes, self.seed)
        if self.fit and len(rows) == len(self.labels):
            selection = Selection(np.array(self.fit.selected))
            return learner.fit(
                self.values, self.labels, self.groups, selection=selection, chosen=self.fit.chosen
            )
        return learner.fit(self.values[rows], self.labels[rows], self.groups[rows])
