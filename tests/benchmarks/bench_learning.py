"""Selection and training, on features of the Cheng slices."""

from functools import partial

from beside_weka import cheng_features, run_weka
from harness import Row, Seconds

FEWEST, MOST = 50, 1000


def ranked_hog(data):
    from sklearn.preprocessing import minmax_scale

    from core.learning.selection.ichi2 import rank_by_sums
    from core.learning.splits import inner_folds

    X, y, patients = cheng_features(data, "pfp-hog")
    return minmax_scale(X[:, rank_by_sums(X, y)[:MOST]]), y, inner_folds(y, patients, 0, 10)


def our_sweep(data):
    from core.learning.selection.ichi2 import sweep

    return partial(sweep, *ranked_hog(data), FEWEST)


def numpy_sweep(data):
    import numpy as np

    X, y, held_out = ranked_hog(data)

    def sweep():
        errors = np.zeros(MOST, int)
        for held in held_out:
            queries, rows = X[held].T.copy(), X[~held].T.copy()
            labels, truth = y[~held], y[held]
            distances = np.zeros((len(truth), len(labels)), np.float32)
            term = np.empty_like(distances)
            for column in range(MOST):
                np.subtract(queries[column, :, None], rows[column], out=term)
                distances += np.abs(term, out=term)
                if column + 1 >= FEWEST:
                    errors[column] += np.count_nonzero(labels[distances.argmin(axis=1)] != truth)
        return errors

    return sweep


def training_part(data):
    from core.learning.splits import grouped_folds

    X, y, patients = cheng_features(data)
    return X, y, patients, grouped_folds(y, patients, 5, 0) == 0


def our_training(name, data):
    from core.learning.catalogue import CLASSIFIERS
    from core.learning.learner import Learner

    X, y, patients, held = training_part(data)
    # Weka leaves out single rows when it searches, so only LS-SVM is told the patients.
    groups = patients[~held] if name == "ls-svm" else None
    return partial(Learner(CLASSIFIERS[name]()).fit, X[~held], y[~held], groups)


def weka_training(name, data):
    X, y, _, held = training_part(data)
    return lambda: Seconds(run_weka(name, X, y, held)[1])


def kernel_ridge_grid(data):
    import numpy as np
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.model_selection import GridSearchCV
    from sklearn.preprocessing import scale

    from core.learning.classifiers.machines import LsSvm
    from core.learning.splits import inner_folds

    X, y, patients, held = training_part(data)
    X, y, patients = scale(X[~held].astype(float)).astype(np.float32), y[~held], patients[~held]
    grid = {
        "alpha": [1 / c for c in LsSvm().costs],
        "gamma": [1 / (width**2 * X.shape[1]) for width in LsSvm().widths],
    }
    folds = [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in inner_folds(y, patients, 0)]
    targets = 2 * np.eye(y.max() + 1, dtype=np.float32)[y] - 1
    return partial(GridSearchCV(KernelRidge(kernel="rbf"), grid, cv=folds).fit, X, targets)


ROWS = [
    Row("IChi2 sweep, 2,452 slices", our_sweep, numpy_sweep, "NumPy running sum"),
    Row(
        "LS-SVM with its grid search",
        partial(our_training, "ls-svm"),
        kernel_ridge_grid,
        "GridSearchCV over KernelRidge",
    ),
    *(
        Row(f"training {title}", partial(our_training, name), partial(weka_training, name), "Weka")
        for name, title in (
            ("rotation-forest", "a rotation forest"),
            ("c45", "C4.5"),
            ("decision-table", "a decision table"),
        )
    ),
]
