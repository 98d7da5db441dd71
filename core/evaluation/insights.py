"""What a run's plots and lists show, as numbers."""

from typing import NamedTuple

import numpy as np

from core.evaluation.run import Run
from core.evaluation.scores import Predictions

CALIBRATION_BINS = 10


class Roc(NamedTuple):
    false_positive_rates: np.ndarray
    sensitivities: np.ndarray


class Calibration(NamedTuple):
    """Of the answers given with about this confidence, this share was right."""

    confidences: np.ndarray
    accuracies: np.ndarray
    counts: np.ndarray


def roc_curves(predictions: Predictions) -> dict[str, Roc]:
    """Each tested class against the rest."""
    from sklearn.metrics import roc_curve

    return {
        name: Roc(*roc_curve(is_class, predictions.probabilities[:, index])[:2])
        for index, name in enumerate(predictions.classes)
        if (is_class := predictions.truth == index).any() and not is_class.all()
    }


def calibration(predictions: Predictions) -> Calibration:
    confidence = predictions.probabilities.max(axis=1)
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    _, bins, counts = np.unique(bins, return_inverse=True, return_counts=True)
    right = predictions.predicted == predictions.truth
    return Calibration(np.bincount(bins, confidence) / counts, np.bincount(bins, right) / counts, counts)


def in_cell(run: Run, truth: int, predicted: int) -> np.ndarray:
    """The predictions in one cell of the confusion matrix, the most confident first."""
    return _by_confidence(run, (run.truth == truth) & (run.predicted == predicted))


def confident_mistakes(run: Run) -> np.ndarray:
    """Wrong predictions, the most confident first, each case once."""
    mistakes = _by_confidence(run, run.truth != run.predicted)
    _, first = np.unique(run.tested[mistakes], return_index=True)
    return mistakes[np.sort(first)]


def selection_rates(run: Run) -> np.ndarray:
    """For each column, the share of splits that kept it."""
    kept = np.concatenate([fit.selected for fit in run.fits]).astype(int)
    return np.bincount(kept, minlength=len(run.columns)) / len(run.fits)


def leading_columns(run: Run, count: int) -> np.ndarray:
    """The columns most worth a plot: the most often selected, then those that best part the classes."""
    spread = run.values.var(axis=0, dtype=np.float64)
    mean = run.values.mean(axis=0, dtype=np.float64)
    between = np.zeros_like(mean)
    for index in np.unique(run.labels):
        members = run.labels == index
        between += members.mean() * (run.values[members].mean(axis=0, dtype=np.float64) - mean) ** 2
    explained = np.divide(between, spread, out=np.zeros_like(mean), where=spread > 0)
    return np.lexsort((-explained, -selection_rates(run)))[:count]


def values_by_class(run: Run, column: int) -> list[np.ndarray]:
    return [run.values[run.labels == index, column] for index in range(len(run.classes))]


def correlations(run: Run, columns: np.ndarray) -> np.ndarray:
    """Pearson's r between those columns; 0 for a constant one."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nan_to_num(np.atleast_2d(np.corrcoef(run.values[:, columns], rowvar=False)))


def _by_confidence(run: Run, wanted: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(wanted)
    return rows[np.argsort(-run.probabilities[rows].max(axis=1), kind="stable")]
