"""Small experiments for the lessons, run with the same recipes, splits and learners as any evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from core.datasets.dataset import Dataset
from core.evaluation.cohort import Cohort, gather
from core.evaluation.insights import leading_columns
from core.evaluation.metrics import confusion_matrix
from core.evaluation.protocols import Protocol, keeping_groups_apart, make_splits
from core.evaluation.run import Run
from core.evaluation.running import class_probabilities, evaluate, evaluate_cohort
from core.learning.catalogue import CLASSIFIERS, Classifier
from core.learning.learner import Learner
from core.recipes.files import load_recipe
from core.recipes.recipe import PaperProtocol, Recipe

MAP_SIDE = 160
_MAP_MARGIN = 0.06
_PLAIN_COLUMNS = ("firstorder_Mean", "shape2D_Elongation")


def example_run(dataset: Dataset) -> Run:
    """Features with names that mean something, and a classifier whose scores vary smoothly."""
    features = load_recipe("radiomics" if any(case.mask for case in dataset.cases) else "ns-slt").features
    return evaluate(dataset, Recipe("lesson", features, CLASSIFIERS["logistic"]()), Protocol())


def rerun_on(run: Run, columns: Sequence[int], classifier: Classifier) -> Run:
    """The same grouped folds, judged by those columns alone."""
    values, probabilities = run.values[:, columns], []
    for number in range(len(run.fits)):
        split = keeping_groups_apart(run.tested[run.split_numbers == number], run.groups)
        learner = Learner(classifier).fit(
            values[split.train], run.labels[split.train], run.groups[split.train]
        )
        probabilities.append(class_probabilities(learner, values[split.test], len(run.classes)))
    return replace(run, probabilities=np.concatenate(probabilities))


def first_columns(run: Run) -> list[int]:
    """Two that a class can picture, where the run has them."""
    if set(_PLAIN_COLUMNS) <= set(run.columns):
        return [run.columns.index(name) for name in _PLAIN_COLUMNS]
    return leading_columns(run, 2).tolist()


@dataclass(frozen=True, eq=False)
class DecisionMap:
    points: np.ndarray
    """(case, 2)."""
    regions: np.ndarray
    """The class at each (y, x) from `low` to `high`."""
    low: np.ndarray
    high: np.ndarray
    learned_accuracy: float
    held_out_accuracy: float


def decision_map(run: Run, columns: tuple[int, int], classifier: Classifier) -> DecisionMap:
    points = run.values[:, columns].astype(float)
    margin = _MAP_MARGIN * np.where(np.ptp(points, axis=0), np.ptp(points, axis=0), 1)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    axes = low + (np.arange(MAP_SIDE)[:, None] + 0.5) / MAP_SIDE * (high - low)
    grid = np.stack(np.meshgrid(*axes.T), axis=-1).reshape(-1, 2)

    learner = Learner(classifier).fit(points, run.labels, run.groups)
    held_out = rerun_on(run, columns, classifier)
    return DecisionMap(
        points,
        learner.predict(grid).reshape(MAP_SIDE, MAP_SIDE),
        low,
        high,
        learned_accuracy=float(np.mean(learner.predict(points) == run.labels)),
        held_out_accuracy=float(np.mean(held_out.predicted == run.truth)),
    )


def confusion_at(run: Run, wanted: int, threshold: float) -> np.ndarray:
    """That class first, then all the others together."""
    return confusion_matrix(run.truth != wanted, run.probabilities[:, wanted] < threshold, 2)


class Giveaway(IntEnum):
    """What the learned image that gave an answer is to the tested one."""

    SAME_IMAGE = 0
    SAME_GROUP = 1
    STRANGER = 2


@dataclass(frozen=True, eq=False)
class TracedRun:
    run: Run
    nearest: np.ndarray
    """For each prediction, the case that gave it."""

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.run.predicted == self.run.truth))

    @property
    def giveaways(self) -> np.ndarray:
        tested, groups = self.run.tested, self.run.groups
        kinship = [self.nearest == tested, groups[self.nearest] == groups[tested]]
        return np.select(kinship, [Giveaway.SAME_IMAGE, Giveaway.SAME_GROUP], Giveaway.STRANGER)


def three_splits(dataset: Dataset, random_labels: bool) -> list[TracedRun]:
    """The LBP paper's method with images resampled, split by image, and grouped."""
    recipe = load_recipe("nlbp")
    cohort = gather(dataset, recipe.features, recipe.classes, use_cache=True)
    if random_labels:
        dealt = np.random.default_rng(0).permutation(cohort.grouping.ids.max() + 1) % len(cohort.classes)
        cohort = replace(cohort, labels=dealt[cohort.grouping.ids])
    return [
        _traced(cohort, recipe, Protocol(kind="paper")),
        _traced(cohort, replace(recipe, paper=PaperProtocol(resample=False)), Protocol(kind="paper")),
        _traced(cohort, recipe, Protocol()),
    ]


def _traced(cohort: Cohort, recipe: Recipe, protocol: Protocol) -> TracedRun:
    from sklearn.metrics import pairwise_distances_argmin

    run = evaluate_cohort(cohort, recipe, protocol)
    names = np.array(run.classes)[run.labels]
    nearest = []
    for split in make_splits(protocol, recipe.paper, run.dataset.cases, names, run.groups):
        scale = recipe.classifier.build()["scale"].fit(run.values[split.train])
        tested, learned = (scale.transform(run.values[rows]) for rows in (split.test, split.train))
        nearest.append(split.train[pairwise_distances_argmin(tested, learned)])
    return TracedRun(run, np.concatenate(nearest))
