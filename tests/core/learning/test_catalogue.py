import subprocess
import sys

import pytest
from sklearn.utils.estimator_checks import check_estimator

from core.base.errors import UserError
from core.base.settings import options_of
from core.learning.catalogue import CLASSIFIERS, SELECTORS, Task
from core.learning.scaling import Standardiser

QUICK = {
    "random-forest": "trees=3",
    "optimized-forest": "trees=6,generations=2",
    "rotation-forest": "trees=2",
    "mlp": "epochs=20",
    "mlp-quasi-newton": "iterations=30",
    "simple-logistic": "most_iterations=10",
    "ls-svm": "costs=10,widths=1",
    "bilstm": "most_epochs=2,units=4,learning_rate=0.02",
}
ESTIMATORS = {
    **{
        each.name: CLASSIFIERS.from_text(f"{each.name}:{QUICK.get(each.name, '')}").estimator(Task())
        for each in CLASSIFIERS
    },
    **{each.name: each().build() for each in SELECTORS},
    "voting knn": CLASSIFIERS.from_text("knn:neighbours=3,weights=inverse").estimator(Task()),
    "standardiser": Standardiser(),
}


@pytest.mark.parametrize(
    "name", [name for name, each in ESTIMATORS.items() if each.__module__.startswith("core")]
)
def test_our_estimators_follow_scikit_learn(name):
    check_estimator(ESTIMATORS[name], on_skip=None)


@pytest.mark.parametrize("catalogue", [CLASSIFIERS, SELECTORS], ids=["classifiers", "selectors"])
def test_declarations_are_described_and_survive_a_table(catalogue):
    for declared in catalogue:
        assert declared.__doc__
        assert all(option.description for option in options_of(declared))
        assert catalogue.from_table(declared().to_table()) == declared()


def test_listing_imports_nothing_heavy():
    code = (
        "import sys; from core.learning.catalogue import *; list(CLASSIFIERS), list(SELECTORS);"
        "sys.exit(any(name in sys.modules for name in ('sklearn', 'scipy', 'numba')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_senseless_settings_are_named():
    with pytest.raises(UserError, match=r"ichi2: 'fewest' .* above 'most'"):
        SELECTORS.from_text("ichi2:fewest=9,most=3")
    with pytest.raises(UserError, match="costs"):
        CLASSIFIERS.from_text("ls-svm:costs=")
