"""scikit-learn's support vector machine, with probabilities from grouped folds."""

from collections.abc import Sequence

import numpy as np
from sklearn.svm import SVC

from core.base.progress import checkpoint
from core.learning.blocks import blocks
from core.learning.estimators.base import ScoringClassifier
from core.learning.estimators.calibration import calibrate, calibrated
from core.learning.estimators.gram import kernel_matrix, room_for, total_variance
from core.learning.splits import inner_folds, stratified_sample

CALIBRATION_ROWS = 2500
# A matrix product is far quicker than the solver's own kernel, if there are many columns and it fits.
MATRIX_FEWEST_COLUMNS = 16
MATRIX_MOST_ROWS = 17_000


class SupportVectorMachine(ScoringClassifier):
    """One machine for each pair of classes. A class's score is its worst margin against the others."""

    def __init__(
        self,
        kernel: str = "rbf",
        c: float = 1.0,
        width: float = 1.0,
        balanced: bool = False,
        calibration: Sequence[float] | None = None,
        random_state: int = 0,
    ) -> None:
        self.kernel = kernel
        self.c = c
        self.width = width
        self.balanced = balanced
        self.calibration = calibration
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.gamma_ = 1 / (self.width**2 * total_variance(X)) if self.kernel == "rbf" else None
        self.rows_ = X if X.shape[1] >= MATRIX_FEWEST_COLUMNS and len(X) <= MATRIX_MOST_ROWS else None
        with room_for(0 if self.rows_ is None else 8 * len(X) ** 2):
            self.machine_ = self._machine().fit(self._input(X, X), y)
        self.chosen_ = {"calibration": self.calibration or self._calibrate(X, y, groups)}

    def _calibrate(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> list[float]:
        sample = stratified_sample(y, CALIBRATION_ROWS, self.random_state)
        X, y = X[sample], y[sample]
        inputs = self._input(X, X)
        scores = np.full((len(y), len(self.classes_)), np.nan)
        for held in inner_folds(y, groups[sample], self.random_state):
            checkpoint()
            seen = inputs if self.rows_ is None else inputs.compress(~held, axis=1)
            scores[held] = _worst_margins(self._machine().fit(seen[~held], y[~held]), seen[held])
        scored = ~np.isnan(scores[:, 0])
        return calibrate(scores[scored], y[scored], self.balanced)

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        scores = [
            _worst_margins(self.machine_, self._input(X[part], self.rows_))
            for part in blocks(len(X), self.machine_.shape_fit_[0])
        ]
        return calibrated(np.concatenate(scores), self.chosen_["calibration"])

    def _machine(self) -> SVC:
        return SVC(
            kernel=self.kernel if self.rows_ is None else "precomputed",
            C=self.c,
            gamma=self.gamma_ or "auto",
            class_weight="balanced" if self.balanced else None,
            decision_function_shape="ovo",
        )

    def _input(self, X: np.ndarray, training_rows: np.ndarray | None) -> np.ndarray:
        if self.rows_ is None or training_rows is None:
            return X
        return kernel_matrix(X, training_rows, self.gamma_, float)


def _worst_margins(machine: SVC, inputs: np.ndarray) -> np.ndarray:
    margins = machine.decision_function(inputs)
    classes = len(machine.classes_)
    if classes == 2:
        return np.column_stack([-margins, margins])
    duels = np.full((len(inputs), classes, classes), np.inf)
    first, second = np.triu_indices(classes, 1)
    duels[:, first, second], duels[:, second, first] = margins, -margins
    return duels.min(axis=2)
