"""Scores with 95% intervals from resampling whole patients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec
import numpy as np

from core.base.progress import checkpoint
from core.evaluation import metrics
from core.evaluation.run import Run
from core.recipes.classes import usual_negative

BOOTSTRAP_SAMPLES = 1000
_SAMPLES_AT_ONCE = 50

Level = Literal["image", "group"]


class Estimate(msgspec.Struct, frozen=True):
    """None where it is undefined, such as the sensitivity for a class that was never tested."""

    value: float | None
    low: float | None
    high: float | None


class Scores(msgspec.Struct, frozen=True):
    classes: tuple[str, ...]
    confusion: list[list[int]]
    """Rows are the truth."""
    overall: dict[str, Estimate]
    by_class: dict[str, dict[str, Estimate]]
    baseline: float
    """The accuracy of always naming the commonest class."""
    positive: str | None
    """With tumour against none, the class that `overall` describes. Otherwise that is the mean over classes."""


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: Sequence[str]
    truth: np.ndarray
    probabilities: np.ndarray
    groups: np.ndarray

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)


def predictions_of(run: Run, level: Level = "image") -> Predictions:
    """By group, a patient's probabilities are averaged. One with several classes counts once for each."""
    groups = run.groups[run.tested]
    if level == "image":
        return Predictions(run.classes, run.truth, run.probabilities, groups)
    _, first, unit = np.unique(groups * len(run.classes) + run.truth, return_index=True, return_inverse=True)
    sums = np.zeros((len(first), len(run.classes)))
    np.add.at(sums, unit, run.probabilities)
    return Predictions(run.classes, run.truth[first], sums / np.bincount(unit)[:, None], groups[first])


def score_run(run: Run, level: Level = "image") -> Scores:
    return score(predictions_of(run, level), run.protocol.seed)


def score(predictions: Predictions, seed: int = 0) -> Scores:
    classes = tuple(predictions.classes)
    negative = usual_negative(classes) if len(classes) == 2 else None
    positive = None if negative is None else 1 - classes.index(negative)
    confusions, aucs = _resampled(predictions, seed)
    class_metrics = metrics.by_class(confusions) | {"auc": aucs}
    confusion = confusions[0].astype(int)
    return Scores(
        classes=classes,
        confusion=confusion.tolist(),
        overall={
            name: _estimate(values)
            for name, values in metrics.overall(confusions, class_metrics, positive).items()
        },
        by_class={
            label: {name: _estimate(values[:, index]) for name, values in class_metrics.items()}
            for index, label in enumerate(classes)
        },
        baseline=float(confusion.sum(axis=1).max() / confusion.sum()),
        positive=None if positive is None else classes[positive],
    )


def _resampled(predictions: Predictions, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Confusion matrices and class AUCs: first of the data as it is, then of each bootstrap sample."""
    class_count = len(predictions.classes)
    _, group_of_row = np.unique(predictions.groups, return_inverse=True)
    group_count = group_of_row.max() + 1
    cells = predictions.truth * class_count + predictions.predicted
    ranked = [
        metrics.RankedScores(predictions.probabilities[:, index], predictions.truth == index)
        for index in range(class_count)
    ]
    random = np.random.default_rng(seed)
    confusions, aucs = [], []
    for batch in range(BOOTSTRAP_SAMPLES // _SAMPLES_AT_ONCE + 1):
        checkpoint()
        draws = (
            random.integers(group_count, size=(_SAMPLES_AT_ONCE, group_count))
            if batch
            else [range(group_count)]
        )
        weights = np.array([np.bincount(draw, minlength=group_count) for draw in draws])[:, group_of_row]
        confusions += [np.bincount(cells, row, minlength=class_count**2) for row in weights]
        aucs.append(np.column_stack([each.auc(weights) for each in ranked]))
    return np.reshape(confusions, (-1, class_count, class_count)), np.concatenate(aucs)


def _estimate(values: np.ndarray) -> Estimate:
    samples = values[1:][np.isfinite(values[1:])]
    if not np.isfinite(values[0]) or not len(samples):
        return Estimate(None, None, None)
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return Estimate(float(values[0]), low, high)
