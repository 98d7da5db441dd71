"""The least-squares support vector machine of Suykens and Vandewalle."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from core.base.errors import UserError
from core.base.threads import parallel_map
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier, one_hot, row_weights
from core.learning.estimators.calibration import calibrate, calibrated
from core.learning.estimators.cholesky import solve_positive
from core.learning.estimators.gram import gaussian, kernel_matrix, room_for, squared_distances, total_variance
from core.learning.splits import inner_folds, stratified_sample

MOST_ROWS = 30_000
SEARCH_ROWS = 2000
DOUBLE_PRECISION_ROWS = 6000


class LeastSquaresSVM(ScoringClassifier):
    """A Gaussian kernel, and one ±1 output for each class. Unless given, `c` and `width` come from the grid.

    The kernel is exp(-|a - b|² / σ²), where σ² is `width`² times the features' total variance.
    """

    def __init__(
        self,
        costs: Sequence[float] = (1.0, 10.0, 100.0, 1000.0),
        widths: Sequence[float] = (0.25, 0.5, 1.0, 2.0, 4.0),
        balanced: bool = False,
        c: float | None = None,
        width: float | None = None,
        calibration: Sequence[float] | None = None,
        random_state: int = 0,
    ) -> None:
        self.costs = costs
        self.widths = widths
        self.balanced = balanced
        self.c = c
        self.width = width
        self.calibration = calibration
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        if len(X) > MOST_ROWS:
            raise UserError(f"it learns from at most {MOST_ROWS:,} cases, not {len(X):,}")
        self.variance_ = total_variance(X)
        if self.c and self.width and self.calibration:
            c, width, calibration = self.c, self.width, self.calibration
        else:
            sample = stratified_sample(y, SEARCH_ROWS, self.random_state)
            c, width, calibration = self._search(X[sample], y[sample], groups[sample])
        self.chosen_: dict[str, Any] = {"c": c, "width": width, "calibration": calibration}
        self.gamma_ = gamma = self._gamma(width)
        self.rows_ = X = X.astype(float if len(X) <= DOUBLE_PRECISION_ROWS else np.float32, copy=False)
        try:
            with room_for(X.itemsize * len(X) ** 2 // 2):
                self.alpha_, self.bias_ = self._solve(
                    lambda rows: kernel_matrix(X[rows], X[: rows.stop], gamma, X.dtype), y, c
                )
        except np.linalg.LinAlgError as error:
            raise UserError(f"a cost of {c:g} is too high for these cases; give it lower 'costs'") from error

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        X = X.astype(self.rows_.dtype, copy=False)
        outputs = [
            kernel_matrix(X[part], self.rows_, self.gamma_, X.dtype) @ self.alpha_
            for part in blocks(len(X), len(self.rows_))
        ]
        return calibrated(np.concatenate(outputs) + self.bias_, self.chosen_["calibration"])

    def _gamma(self, width: float) -> float:
        return 1 / (width**2 * self.variance_)

    def _targets(self, y: np.ndarray) -> np.ndarray:
        return 2 * one_hot(y, len(self.classes_)) - 1

    def _solve(
        self, kernel_strip: Callable[[slice], np.ndarray], y: np.ndarray, c: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """α and b of the bordered system (K + I/C) α + b = targets, Σα = 0."""
        ridge = 1 / (c * row_weights(y, self.balanced))

        def strip_of(rows: slice) -> np.ndarray:
            strip = kernel_strip(rows)
            strip[:, rows][np.diag_indices(len(strip))] += ridge[rows]
            return strip

        solved = solve_positive(strip_of, np.column_stack([np.ones(len(y)), self._targets(y)])).astype(float)
        for_ones, for_targets = solved[:, :1], solved[:, 1:]
        bias = for_targets.sum(axis=0) / for_ones.sum()
        return for_targets - for_ones * bias, bias

    def _search(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> tuple[float, float, list[float]]:
        """The cell with the fewest held-out errors, then the least squared error, and its calibration."""
        costs = [self.c] if self.c else sorted(self.costs)
        widths = [self.width] if self.width else sorted(self.widths)
        held_out = inner_folds(y, groups, self.random_state)
        if not held_out:
            calibration = calibrate(np.empty((0, len(self.classes_))), y[:0], False)
            return costs[len(costs) // 2], widths[len(widths) // 2], calibration
        squared = squared_distances(X, X).astype(np.float32, copy=False)

        def fold_outputs(held: np.ndarray) -> np.ndarray:
            to_training = squared.compress(~held, axis=1)
            # Training rows first, so that each part of the kernel is a view.
            to_training = to_training[np.argsort(held, kind="stable")]
            kernels = (gaussian(to_training, self._gamma(width)) for width in widths)
            return np.array([self._outputs(kernel, y[~held], c) for kernel in kernels for c in costs])

        outputs = np.concatenate(list(parallel_map(fold_outputs, held_out)), axis=1)
        truth = np.concatenate([y[held] for held in held_out])
        weights = row_weights(truth, self.balanced)
        squared_errors = ((outputs - self._targets(truth)) ** 2).sum(axis=2) @ weights
        errors = np.where(np.isnan(squared_errors), np.inf, (outputs.argmax(axis=2) != truth) @ weights)
        best = np.lexsort((squared_errors, errors.round(6)))[0]
        if np.isinf(errors[best]):
            raise UserError("all its 'costs' are too high for these cases")
        width, c = list(product(widths, costs))[best]
        return c, width, calibrate(outputs[best], truth, self.balanced)

    def _outputs(self, kernel: np.ndarray, y: np.ndarray, c: float) -> np.ndarray:
        """For the kernel's rows after the training ones; NaN where single precision cannot solve."""
        try:
            alpha, bias = self._solve(lambda rows: kernel[rows, : rows.stop].copy(), y, c)
        except np.linalg.LinAlgError:
            return np.full((len(kernel) - len(y), len(self.classes_)), np.nan)
        return kernel[len(y) :] @ alpha + bias
