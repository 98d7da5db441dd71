"""A grid of recipes by classifiers on the same splits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.errors import UserError, naming
from core.base.names import numbered
from core.base.progress import report, silenced, tracking
from core.datasets.dataset import Dataset
from core.evaluation.cohort import gather
from core.evaluation.protocols import Protocol
from core.evaluation.run import Run
from core.evaluation.running import evaluate_cohort
from core.evaluation.scores import Scores, score_run
from core.learning.catalogue import Classifier
from core.recipes.recipe import Recipe

MAX_CELLS = 500
OWN_CLASSIFIER = "its own classifier"
BEST_OF_MANY = (
    "The best of many is optimistic: it was chosen on the folds that score it. Confirm it on other patients. "
    "p tests each cell against the best, paired by patient or group, with Holm's correction for the number of cells."
)


@dataclass(frozen=True, eq=False)
class Cell:
    run: Run
    scores: Scores
    p_value: float | None
    """That it is as accurate as the best, corrected. None for the best itself."""

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.run.truth == self.run.predicted))


@dataclass(frozen=True, eq=False)
class Comparison:
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]

    @property
    def best(self) -> Cell:
        """Its run's heading, data set and notes hold for every cell."""
        return next(cell for row in self.cells for cell in row if cell.p_value is None)


def compare(
    dataset: Dataset,
    recipes: Sequence[Recipe],
    classifiers: Sequence[Classifier],
    protocol: Protocol,
    *,
    use_cache: bool = True,
) -> Comparison:
    """With no classifiers, each recipe keeps its own. Only cases that every recipe can measure take part."""
    _refuse_unfair(recipes, protocol)
    width = len(classifiers) or 1
    if len(recipes) * width > MAX_CELLS:
        raise UserError(f"{len(recipes) * width} cells pass the limit of {MAX_CELLS}")
    grid = [
        replace(recipe, classifier=each) for recipe in recipes for each in classifiers or [recipe.classifier]
    ]
    feature_sets = [each for recipe in recipes for each in recipe.features]
    cohort = gather(dataset, feature_sets, recipes[0].classes, use_cache=use_cache)

    runs: list[Run] = []
    scores = []
    for recipe in grid:
        report("Comparing", len(runs), len(grid))
        with tracking(silenced()), naming(f"{recipe.name} with {recipe.classifier.name}"):
            run = evaluate_cohort(cohort, recipe, protocol)
            scores.append(score_run(run))
        runs.append(replace(run, values=runs[-1].values) if len(runs) % width else run)  # One copy a row.
    cells = list(map(Cell, runs, scores, _against_the_best(runs)))
    return Comparison(
        rows=tuple(numbered(recipe.name for recipe in recipes)),
        columns=tuple(numbered(each.title for each in classifiers)) or (OWN_CLASSIFIER,),
        cells=tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width)),
    )


def paired_p_value(differences: np.ndarray, groups: np.ndarray) -> float:
    """Two-sided, on each group's net difference. With one image a group it is McNemar's test."""
    net = np.bincount(groups, differences)
    spread = math.sqrt(net @ net)
    return math.erfc(abs(net.sum()) / spread / math.sqrt(2)) if spread else 1.0


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(corrected, 1.0)


def _against_the_best(runs: list[Run]) -> list[float | None]:
    right = [(run.truth == run.predicted).astype(float) for run in runs]
    best = int(np.argmax([each.mean() for each in right]))
    groups = runs[best].groups[runs[best].tested]
    raw = [paired_p_value(right[best] - each, groups) for index, each in enumerate(right) if index != best]
    corrected: list[float | None] = holm(np.array(raw)).tolist()
    corrected.insert(best, None)
    return corrected


def _refuse_unfair(recipes: Sequence[Recipe], protocol: Protocol) -> None:
    def task(recipe: Recipe) -> tuple[object, ...]:
        return recipe.classes.keep, recipe.classes.rename, recipe.classes.tumour_or_none

    first = recipes[0]
    for recipe in recipes[1:]:
        if task(recipe) != task(first):
            raise UserError(
                f"{first.name} and {recipe.name} choose different classes, so they cannot be compared"
            )
        if protocol.kind == "paper" and recipe.paper != first.paper:
            raise UserError(
                f"the papers of {first.name} and {recipe.name} split differently; compare them grouped"
            )
