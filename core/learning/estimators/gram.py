"""Kernel matrices, built in blocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np
from numpy.typing import DTypeLike

from core.base.progress import checkpoint
from core.learning.blocks import blocks

LARGE_BYTES = 2**29
_large_matrix = Lock()


def squared_distances(a: np.ndarray, b: np.ndarray, b_norms: np.ndarray | None = None) -> np.ndarray:
    distances = a @ b.T
    distances *= -2
    distances += squared_norms(a)[:, None]
    distances += squared_norms(b) if b_norms is None else b_norms
    return np.maximum(distances, 0, out=distances)


def squared_norms(X: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", X, X)


def gaussian(squared: np.ndarray, gamma: float) -> np.ndarray:
    # The floor keeps out subnormal numbers, which are many times slower in a factorisation.
    exponents = np.maximum(squared * -gamma, -20)
    return np.exp(exponents, out=exponents)


def kernel_matrix(a: np.ndarray, b: np.ndarray, gamma: float | None, dtype: DTypeLike) -> np.ndarray:
    """Gaussian, exp(-gamma·|a - b|²), or linear with no gamma. Half of a symmetric one is mirrored."""
    matrix = np.empty((len(a), len(b)), dtype)
    norms = squared_norms(b)
    for rows in blocks(len(a), len(b) // 2):
        columns = slice(0, rows.stop if a is b else len(b))
        if gamma is None:
            matrix[rows, columns] = a[rows] @ b[columns].T
        else:
            matrix[rows, columns] = gaussian(squared_distances(a[rows], b[columns], norms[columns]), gamma)
        if a is b:
            matrix[: rows.start, rows] = matrix[rows, : rows.start].T
    return matrix


def total_variance(X: np.ndarray) -> float:
    """Half the mean squared distance between rows: the natural unit of a kernel's squared width."""
    return float(sum(X[:, part].var(axis=0, dtype=float).sum() for part in blocks(X.shape[1], len(X)))) or 1.0


@contextmanager
def room_for(size_in_bytes: int) -> Iterator[None]:
    """Folds take turns to hold a large matrix, so that memory does not grow with the cores."""
    if size_in_bytes < LARGE_BYTES:
        yield
        return
    while not _large_matrix.acquire(timeout=0.1):
        checkpoint()
    try:
        yield
    finally:
        _large_matrix.release()
