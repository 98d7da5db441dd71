"""The formulas. Each takes any leading axes, so one call serves every bootstrap sample. 0/0 is NaN."""

import numpy as np

CLASS_METRICS = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
    "f1": "F1",
    "false_positive_rate": "False positive rate",
    "false_negative_rate": "False negative rate",
    "auc": "AUC",
}
OVERALL_METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "error_rate": "Error rate",
    "kappa": "Kappa",
} | CLASS_METRICS


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    """Rows are the truth."""
    return np.bincount(truth * class_count + predicted, minlength=class_count**2).reshape(class_count, -1)


def by_class(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Each class against the rest."""
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    actual, called = confusion.sum(axis=-1), confusion.sum(axis=-2)
    others = actual.sum(axis=-1, keepdims=True) - actual
    return {
        "sensitivity": _ratio(hits, actual),
        "specificity": _ratio(others - called + hits, others),
        # A class that occurs and is never called counts as 0, or ignoring it would raise the mean.
        "precision": np.where((called == 0) & (actual > 0), 0.0, _ratio(hits, called)),
        "f1": _ratio(2 * hits, actual + called),
        "false_positive_rate": _ratio(called - hits, others),
        "false_negative_rate": _ratio(actual - hits, actual),
    }


def overall(
    confusion: np.ndarray, class_metrics: dict[str, np.ndarray], positive: int | None
) -> dict[str, np.ndarray]:
    """Class metrics become those of the positive class where there is one, and else their plain mean."""
    total = confusion.sum(axis=(-2, -1))
    accuracy = _ratio(np.trace(confusion, axis1=-2, axis2=-1), total)
    by_chance = _ratio((confusion.sum(axis=-1) * confusion.sum(axis=-2)).sum(axis=-1), total**2)
    return {
        "accuracy": accuracy,
        "balanced_accuracy": _mean_where_defined(class_metrics["sensitivity"]),
        "error_rate": 1 - accuracy,
        "kappa": _ratio(accuracy - by_chance, 1 - by_chance),
    } | {
        name: _mean_where_defined(values) if positive is None else values[..., positive]
        for name, values in class_metrics.items()
    }


class RankedScores:
    """One class's scores, sorted once, so that the area under its ROC curve is cheap for any weights."""

    def __init__(self, scores: np.ndarray, is_class: np.ndarray) -> None:
        self._members = np.flatnonzero(is_class)
        others = np.flatnonzero(~is_class)
        self._others = others[np.argsort(scores[others], kind="stable")]
        self._below = np.searchsorted(scores[self._others], scores[self._members], "left")
        self._not_above = np.searchsorted(scores[self._others], scores[self._members], "right")

    def auc(self, weights: np.ndarray) -> np.ndarray:
        """`weights` is (samples, rows). Ties count half."""
        running = np.pad(np.cumsum(weights[:, self._others], axis=1), ((0, 0), (1, 0)))
        members = weights[:, self._members]
        beaten = (members * (running[:, self._below] + running[:, self._not_above])).sum(axis=1) / 2
        return _ratio(beaten, members.sum(axis=1) * running[:, -1])


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.true_divide(numerator, denominator)


def _mean_where_defined(values: np.ndarray) -> np.ndarray:
    return _ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))
