"""Solving a large positive definite system, a strip of rows at a time.

LAPACK would do it in one call, which holds the whole square in memory and cannot be cancelled. SciPy's
also keeps the GIL, which stalls the window and the other folds.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import get_lapack_funcs

from core.base.progress import checkpoint

STRIP_ROWS = (128, 512)


def solve_positive(strip_of: Callable[[slice], np.ndarray], targets: np.ndarray) -> np.ndarray:
    """Solves A x = targets. `strip_of(rows)` gives a new array A[rows, :rows.stop], in the precision to use.

    Raises LinAlgError if A is not positive definite in that precision.
    """
    size = len(targets)
    step = int(np.clip(size // 16, *STRIP_ROWS))
    # Strips of the lower Cholesky factor: the rows, the part left of the diagonal, the diagonal's inverse.
    factor: list[tuple[slice, np.ndarray, np.ndarray]] = []
    for start in range(0, size, step):
        rows = slice(start, min(start + step, size))
        strip = strip_of(rows)
        for columns, left, inverse in factor:
            checkpoint()
            strip[:, columns] = (strip[:, columns] - strip[:, : columns.start] @ left.T) @ inverse.T
        left = strip[:, :start]
        factor.append((rows, left, _inverse_factor(strip[:, rows] - left @ left.T)))

    solution = targets.astype(strip.dtype)
    for rows, left, inverse in factor:
        solution[rows] = inverse @ (solution[rows] - left @ solution[: rows.start])
    for rows, left, inverse in reversed(factor):
        solution[rows] = inverse.T @ solution[rows]
        solution[: rows.start] -= left.T @ solution[rows]
    return solution


def _inverse_factor(square: np.ndarray) -> np.ndarray:
    factorise, invert = get_lapack_funcs(("potrf", "trtri"), (square,))
    lower, failed = factorise(square, lower=True)
    if failed:
        raise np.linalg.LinAlgError("the matrix is not positive definite")
    return invert(lower, lower=True)[0]
