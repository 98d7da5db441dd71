"""How well two outlines agree."""

import numpy as np


def dice(a: np.ndarray, b: np.ndarray) -> float:
    """Twice the shared area over the summed areas, with any non-zero label inside. Two empty masks give 1."""
    total = np.count_nonzero(a) + np.count_nonzero(b)
    return float(2 * np.count_nonzero(np.logical_and(a, b)) / total) if total else 1.0
