"""Selection, scaling and classification, fitted together on training rows alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import has_fit_parameter

from core.base.errors import UserError, naming
from core.base.progress import checkpoint
from core.learning.blocks import blocks
from core.learning.catalogue import Classifier, Selector, Task

# Its square, summed over a million rows, still fits a float64; and it fits a float32.
LARGEST_VALUE = 1e37
MOST_CLASSES = 100
SECOND_STAGE = "second_stage"


@dataclass(frozen=True)
class Selection:
    indices: np.ndarray
    """The columns kept, in ascending order."""
    error_curve: tuple[np.ndarray, np.ndarray] | None = None
    """Counts of features, and the share of errors at each."""


def select(
    selectors: Sequence[Selector], X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, seed: int = 0
) -> Selection:
    """Apply the selectors in turn."""
    values = _checked(X)
    indices, curve = np.arange(values.shape[1]), None
    for selector in selectors:
        checkpoint()
        with naming(f"selector {selector.name}"):
            fitted = selector.build(seed % 2**32).fit(_columns(values, indices), y, groups=groups)
        indices = indices[fitted.get_support()]
        curve = getattr(fitted, "error_curve_", curve)
    return Selection(indices, curve)


class Learner(ClassifierMixin, BaseEstimator):
    """A negative class makes two stages: that class or not, then which of the others."""

    def __init__(
        self,
        classifier: Classifier,
        selectors: tuple[Selector, ...] = (),
        columns: Sequence[str] = (),
        seed: int = 0,
        balance_classes: bool = False,
        negative_class: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.selectors = selectors
        self.columns = columns
        self.seed = seed
        self.balance_classes = balance_classes
        self.negative_class = negative_class

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        selection: Selection | None = None,
        chosen: Mapping[str, Any] | None = None,
    ) -> Self:
        """An earlier fit's `selection` and `chosen` on the same rows give its model with no searching."""
        values = _checked(X, self.columns)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if not 2 <= len(self.classes_) <= MOST_CLASSES:
            raise UserError(
                f"learning needs 2 to {MOST_CLASSES} classes, and these cases have {len(self.classes_)}"
            )
        self.n_features_in_ = values.shape[1]
        self.selection_ = selection or select(self.selectors, values, codes, groups, self.seed)
        self.selected_, self.error_curve_ = self.selection_.indices, self.selection_.error_curve
        values = _columns(values, self.selected_)
        group = None if groups is None else np.asarray(groups)
        settled = dict(chosen or {})
        second_settled = settled.pop(SECOND_STAGE, {})

        self.positive_ = self.classes_ != self.negative_class
        if self.positive_.all() or len(self.classes_) == 2:
            self.stages_ = [self._stage(values, codes, group, settled)]
            self.chosen_ = self.stages_[0].chosen
            return self
        rows = self.positive_[codes]
        first = self._stage(values, rows.astype(int), group, settled)
        second = self._stage(
            values[rows], codes[rows], None if group is None else group[rows], second_settled
        )
        self.stages_ = [first, second]
        self.chosen_ = first.chosen | ({SECOND_STAGE: second.chosen} if second.chosen else {})
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """One column for each of `classes_`."""
        values = _checked(X, self.columns)
        if values.shape[1] != self.n_features_in_:
            raise UserError(f"the model learned from {self.n_features_in_} features, not {values.shape[1]}")
        probabilities = np.empty((len(values), len(self.classes_)))
        for rows in blocks(len(values), len(self.selected_)):
            probabilities[rows] = self._probabilities(_columns(values[rows], self.selected_))
        if not np.isfinite(probabilities).all():
            raise UserError(f"{self.classifier.name} cannot score features so far from those that it learned")
        return probabilities

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _stage(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, chosen: Mapping[str, Any]
    ) -> "_Stage":
        names = tuple(self.columns[index] for index in self.selected_) if len(self.columns) else ()
        task = Task(self.seed % 2**32, self.balance_classes, names)
        with naming(f"classifier {self.classifier.name}"):
            return _Stage(self.classifier, task, X, y, groups, chosen)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        first = self.stages_[0].probabilities(X)
        if len(self.stages_) == 1:
            return first
        joint = np.empty((len(X), len(self.classes_)))
        joint[:, ~self.positive_] = first[:, :1]
        joint[:, self.positive_] = first[:, 1:] * self.stages_[1].probabilities(X)
        return joint


class _Stage:
    """One fitted pipeline."""

    def __init__(
        self,
        classifier: Classifier,
        task: Task,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None,
        chosen: Mapping[str, Any],
    ) -> None:
        checkpoint()
        if (X[0] == X).all():
            raise UserError("every feature has the same value in all the training cases")
        self.dtype = X.dtype
        self.pipeline = classifier.build(task)
        estimator = self.pipeline[-1].set_params(**chosen)
        self.pipeline.fit(
            X, y, **({"classify__groups": groups} if has_fit_parameter(estimator, "groups") else {})
        )
        self.chosen: dict[str, Any] = getattr(estimator, "chosen_", {})
        sizes = np.unique(y, return_counts=True)[1]
        self.correction = (
            1 / sizes if task.balanced and not classifier.weighs_classes else np.ones(len(sizes))
        )

    def probabilities(self, X: np.ndarray) -> np.ndarray:
        scores = self.pipeline.predict_proba(X.astype(self.dtype, copy=False)) * self.correction
        return scores / scores.sum(axis=1, keepdims=True)


def _columns(X: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return X if len(indices) == X.shape[1] else X.take(indices, axis=1)


def _checked(X: ArrayLike, columns: Sequence[str] = ()) -> np.ndarray:
    values = np.asarray(X)
    values = np.ascontiguousarray(values, np.float32 if values.dtype == np.float32 else np.float64)
    if values.ndim != 2 or not values.shape[1]:
        raise UserError("there are no features to learn from")
    if values.size and not (values.min() >= -LARGEST_VALUE and values.max() <= LARGEST_VALUE):
        row, column = np.argwhere(~(np.abs(values) <= LARGEST_VALUE))[0]
        name = f"'{columns[column]}'" if len(columns) else column + 1
        raise UserError(f"feature {name} has the value {values[row, column]}, which no classifier can use")
    return values
