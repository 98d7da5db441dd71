"""Class scores to probabilities. A calibration is a list: the sharpness, then an offset for each class."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from core.learning.estimators.base import one_hot, row_weights

SHARPNESS_RANGE = (1e-3, 1e3)


def calibrated(scores: np.ndarray, calibration: Sequence[float]) -> np.ndarray:
    return softmax(calibration[0] * scores.astype(float) + calibration[1:], axis=1)


def calibrate(scores: np.ndarray, y: np.ndarray, balanced: bool) -> list[float]:
    """Fit on the scores of held-out rows, of which there may be none.

    Offsets stay 0, so that the best score still wins, unless classes are to be balanced.
    """
    classes = scores.shape[1]
    start = np.r_[1.0, np.zeros(classes)]
    if not len(y):
        return start.tolist()
    sizes = np.bincount(y, minlength=classes)
    # As Platt does, doubt the labels a little: a few rows, all right, must not give certainty.
    targets = (one_hot(y, classes) * sizes + 1) / (sizes[y, None] + classes)
    weights = row_weights(y, balanced)[:, None] / len(y)
    scores = scores.astype(float)

    def loss(calibration: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(calibration[0] * scores + calibration[1:], axis=1)
        slopes = weights * (np.exp(logs) - targets)
        return -(weights * targets * logs).sum(), np.r_[(slopes * scores).sum(), slopes.sum(axis=0)]

    offset_range = (None, None) if balanced and sizes.all() else (0, 0)
    bounds = [SHARPNESS_RANGE, *[offset_range] * classes]
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x.tolist()
