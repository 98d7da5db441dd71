import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.base.errors import Cancelled, UserError
from core.base.progress import Tracker, tracking
from core.learning import splits
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.learning.learner import Learner, Selection, select

QUICK = {
    "random-forest": "trees=20",
    "optimized-forest": "trees=20,generations=10",
    "mlp": "epochs=60",
    "mlp-quasi-newton": "iterations=60",
    "bilstm": "most_epochs=8",
    "ls-svm": "costs=1+100,widths=0.5+2",
    "simple-logistic": "most_iterations=40",
}
each_classifier = pytest.mark.parametrize(
    "classifier",
    [CLASSIFIERS.from_text(f"{each.name}:{QUICK.get(each.name, '')}") for each in CLASSIFIERS],
    ids=lambda classifier: classifier.name,
)
KNN = CLASSIFIERS["knn"]()


@each_classifier
@pytest.mark.parametrize("negative_class", [None, 5])
def test_learns_whatever_the_units_and_labels(classifier, negative_class, patients):
    units = 10.0 ** np.array([-9, 0, 9, 3, -3, 0])
    (X, y, groups), (new, truth, _) = patients(), patients(seed=1)
    learner = Learner(classifier, negative_class=negative_class).fit(X * units, 2 * y + 3, groups)
    probabilities = learner.predict_proba(new * units)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert_array_equal(learner.predict(new * units), learner.classes_[probabilities.argmax(axis=1)])
    assert (probabilities.argmax(axis=1) == truth).mean() > 0.85


@each_classifier
def test_threads_and_refitting_from_what_was_chosen_change_nothing(classifier, patients, monkeypatch):
    X, y, groups = patients((5, 6, 7), columns=20, gap=2)
    X = X.astype(np.float32)
    learner = Learner(classifier, (SELECTORS.from_text("ichi2:fewest=17"),), seed=-3, negative_class=0)
    monkeypatch.setenv("CORTEXTURE_THREADS", "1")
    expected = learner.fit(X, y, groups).predict_proba(X + 0.3)
    monkeypatch.setenv("CORTEXTURE_THREADS", "3")
    assert_array_equal(learner.fit(X, y, groups).predict_proba(X + 0.3), expected)
    chosen = json.loads(json.dumps(learner.chosen_))
    learner.fit(X, y, groups, selection=Selection(learner.selected_), chosen=chosen)
    assert_array_equal(learner.predict_proba(X + 0.3), expected)


@each_classifier
def test_balancing_finds_more_of_a_rare_class(classifier, patients):
    X, y, groups = patients((60, 8), columns=2, gap=1.2)
    rare = patients((0, 200), columns=2, gap=1.2, seed=1)[0]
    plain, balanced = (Learner(classifier, balance_classes=on).fit(X, y, groups) for on in (False, True))
    assert balanced.predict_proba(rare)[:, 1].mean() > plain.predict_proba(rare)[:, 1].mean()
    assert balanced.predict(rare).mean() >= plain.predict(rare).mean()


@each_classifier
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[0, 32], [0, 0, 32, 32, 64], [*range(32), 32, 33, 64]], ids=len)
def test_copes_with_tiny_classes_and_constant_columns(classifier, rows, patients):
    X, y, groups = (array[rows] for array in patients())
    X[:, 4] = 7
    selectors = tuple(each() for each in SELECTORS)
    learner = Learner(classifier, selectors, balance_classes=True, negative_class=0).fit(X, y, groups)
    assert_allclose(learner.predict_proba(X + 1).sum(axis=1), 1)


@pytest.mark.parametrize("name", ["knn", "svm", "smo", "ls-svm"])
def test_confidence_is_learned_on_unseen_patients(name, lookalikes):
    X, y, groups = lookalikes
    random = np.random.default_rng(1)
    new = random.normal(size=X.shape)
    # Any one deal of 60 patients may be separable by luck, so several are averaged.
    deals = [random.permutation(y[::4])[groups] for _ in range(6)]
    grouped = [Learner(CLASSIFIERS[name]()).fit(X, deal, groups).predict_proba(new) for deal in deals]
    assert np.max(grouped, axis=2).mean() < 0.56
    assert Learner(CLASSIFIERS[name]()).fit(X, y).predict_proba(X).max(axis=1).mean() > 0.65


@pytest.mark.parametrize("name", ["svm", "ls-svm", "simple-logistic", "bilstm"])
def test_both_stages_tune_on_the_given_groups(name, patients, monkeypatch):
    X, y, groups = patients()
    dealt, deal = [], splits._deal
    monkeypatch.setattr(splits, "_deal", lambda y, group, *rest: dealt.append(group) or deal(y, group, *rest))
    Learner(CLASSIFIERS.from_text(f"{name}:{QUICK.get(name, '')}"), negative_class=0).fit(X, y, groups)
    assert [group.tolist() for group in dealt] == [groups.tolist(), groups[:64].tolist()]


def test_two_stages_multiply(patients):
    X, y, _ = patients(gap=1)
    logistic = CLASSIFIERS["logistic"]()
    joint = Learner(logistic, negative_class=1).fit(X, y).predict_proba(X)
    tumour = Learner(logistic).fit(X, y != 1).predict_proba(X)
    kind = Learner(logistic).fit(X[y != 1], y[y != 1]).predict_proba(X)
    assert_allclose(joint[:, 1], tumour[:, 0])
    assert_allclose(joint[:, [0, 2]], tumour[:, 1:] * kind)


def test_families_count_equally(patients):
    (X, y, groups), (new, truth, _) = patients(columns=400), patients(columns=400, seed=1)
    columns = [f"{'shape' if index < 3 else 'hog'}_{index}" for index in range(400)]
    plain, by_family = (
        Learner(CLASSIFIERS.from_text(f"knn:scaling={scaling}"), columns=columns)
        .fit(X, y, groups)
        .score(new, truth)
        for scaling in ("standard", "families")
    )
    assert plain < 0.8 < 0.95 < by_family


def test_selectors_chain(patients):
    X, y, groups = patients()
    selectors = [SELECTORS.from_text(text) for text in ("distinct", "ichi2:fewest=4", "anova:keep=3")]
    selection = select(selectors, np.column_stack([np.ones(len(y)), X[:, 0], X]), y, groups)
    assert selection.indices.tolist() == [1, 3, 4]
    assert selection.error_curve[0].tolist() == [4, 5, 6]


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e300])
def test_an_unusable_value_is_named(value, patients):
    X, y, _ = patients()
    learner = Learner(CLASSIFIERS["tree"](), columns=list("abcdef")).fit(X, y)
    X[5, 2] = value
    for call in (lambda: learner.predict(X), lambda: learner.fit(X, y)):
        with pytest.raises(UserError, match="feature 'c' has the value"):
            call()


def test_hopeless_input_is_refused(patients):
    X, y, _ = patients()
    with pytest.raises(UserError, match="these cases have 1"):
        Learner(KNN).fit(X, 0 * y)
    with pytest.raises(UserError, match="same value"):
        Learner(KNN).fit(0 * X, y)
    with pytest.raises(UserError, match="from 6 features, not 5"):
        Learner(KNN).fit(X, y).predict(X[:, :5])


@each_classifier
def test_a_cancelled_fit_stops(classifier, patients):
    tracker = Tracker()
    tracker.cancel()
    estimator = classifier.build()[-1]
    fit = estimator.fit if estimator.__module__.startswith("core") else Learner(classifier).fit
    with tracking(tracker), pytest.raises(Cancelled):
        fit(*patients())
