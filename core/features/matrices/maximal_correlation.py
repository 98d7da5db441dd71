"""The maximal correlation coefficient (MCC) of a symmetric GLCM.

With each cell divided by the roots of its row's and its column's sums, the matrix has the eigenvalue 1, and the
MCC is the greatest size among its other eigenvalues. Lanczos' method finds that from the filled cells alone.
"""

import math

import numpy as np

from core.base.kernels import kernel
from core.features.matrices.counting import Matrix

_MOST_STEPS = 600
_STEPS_BETWEEN_CHECKS = 6
_TOLERANCE = 1e-11


def maximal_correlation(matrix: Matrix) -> float:
    steps = min(matrix.rows, _MOST_STEPS)
    return _lanczos(
        matrix.cells,
        np.zeros((steps + 3, matrix.rows + 1)),
        np.empty(len(matrix.cells)),
        np.zeros((2, steps + 1)),
    )


@kernel(fastmath={"reassoc", "contract"})
def _lanczos(cells: np.ndarray, basis: np.ndarray, weights: np.ndarray, bands: np.ndarray) -> float:
    """`basis` gets the known eigenvector, then one orthonormal vector a step. `bands` is the matrix in it."""
    size = basis.shape[1]
    known, pairs = basis[0], 0.0
    for cell in range(len(cells)):
        known[cells[cell, 0]] += cells[cell, 2]
        pairs += cells[cell, 2]
    for level in range(size):
        known[level] = math.sqrt(known[level] / pairs)
        # Any start will do that has no pattern in common with an image.
        basis[1, level] = math.sin(level * level) if known[level] else 0.0
    for cell in range(len(cells)):
        weights[cell] = cells[cell, 2] / (pairs * known[cells[cell, 0]] * known[cells[cell, 1]])

    reach, steps = 0.0, np.int64(0)
    while steps < len(basis) - 3:
        vector, product = basis[steps + 1], basis[steps + 2]
        # Twice, since one pass leaves too much behind when it removes nearly everything.
        for earlier in range(2 * (steps + 1)):
            other, overlap = basis[earlier % (steps + 1)], 0.0
            for level in range(size):
                overlap += vector[level] * other[level]
            for level in range(size):
                vector[level] -= overlap * other[level]
        length = 0.0
        for level in range(size):
            length += vector[level] * vector[level]
        length = math.sqrt(length)
        if length < _TOLERANCE:
            break
        for level in range(size):
            vector[level] /= length
        for cell in range(len(cells)):
            product[np.uint32(cells[cell, 0])] += weights[cell] * vector[np.uint32(cells[cell, 1])]
        along = 0.0
        for level in range(size):
            along += product[level] * vector[level]
        bands[0, steps], bands[1, steps] = along, length * length if steps else 0.0
        steps += 1
        if steps % _STEPS_BETWEEN_CHECKS == 0:
            if _bounds_eigenvalues(bands, steps, reach + _TOLERANCE):
                break
            reach = _greatest_size(bands, steps)
    return _greatest_size(bands, steps)


@kernel()
def _greatest_size(bands: np.ndarray, steps: np.int64) -> float:
    low, high = 0.0, 1.0
    while high - low > _TOLERANCE / 8:
        middle = (low + high) / 2
        if _bounds_eigenvalues(bands, steps, middle):
            high = middle
        else:
            low = middle
    return low


@kernel()
def _bounds_eigenvalues(bands: np.ndarray, steps: np.int64, bound: float) -> bool:
    """Whether bound ± the tridiagonal matrix (its diagonal, its squared off-diagonal) are both positive."""
    above = below = 1.0
    for step in range(steps):
        above = bound - bands[0, step] - bands[1, step] / above
        below = bound + bands[0, step] - bands[1, step] / below
        if above <= 0 or below <= 0:
            return False
    return True
