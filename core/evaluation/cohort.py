"""A data set made ready to learn from: measured, labelled and grouped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.base.errors import UserError
from core.datasets.dataset import Dataset
from core.datasets.grouping import Grouping, group_cases
from core.datasets.labels import labelled
from core.evaluation.extraction import FeatureTable, extract
from core.evaluation.strays import without_stray_masks
from core.features.catalogue import FeatureSet
from core.recipes.classes import Classes
from core.recipes.recipe import Recipe

MAX_CLASSES = 50
# Two classes whose shares of outlined cases differ by more than this can be told apart by that alone.
_TELLING_GAP = 0.25
MASKS_IGNORED = (
    "Some classes have masks far more often than others, which gives them away, so {} ignored them."
)


@dataclass(frozen=True, eq=False)
class Cohort:
    dataset: Dataset
    table: FeatureTable
    classes: tuple[str, ...]
    labels: np.ndarray
    """Each case's index into `classes`."""
    grouping: Grouping
    notes: tuple[str, ...]
    masks_tell: bool = False
    """Whether having a mask betrays the class. The table then holds the sets as `unmasked` gives them."""

    def as_measured(self, recipe: Recipe) -> Recipe:
        features = tuple(each.unmasked() for each in recipe.features)
        return replace(recipe, features=features) if self.masks_tell else recipe


def gather(
    dataset: Dataset, feature_sets: Sequence[FeatureSet], choice: Classes, *, use_cache: bool
) -> Cohort:
    dataset = labelled(dataset)
    class_of = choice.mapping(case.label for case in dataset.cases)
    wanted = _checked_classes(dataset, set(class_of.values()))
    dataset = replace(dataset, cases=tuple(case for case in dataset.cases if case.label in class_of))

    table = without_stray_masks(extract(dataset, feature_sets, use_cache=use_cache))
    swayed = dict.fromkeys(each.title for each in feature_sets if each.unmasked() != each)
    masks_tell = bool(swayed) and _outlines_tell(table, class_of)
    if masks_tell:
        unmasked = [each.unmasked() for each in feature_sets]
        table = without_stray_masks(extract(dataset, unmasked, use_cache=use_cache))
    dataset = replace(dataset, cases=table.cases, problems=table.problems)
    classes = _checked_classes(dataset, {class_of[case.label] for case in table.cases})
    notes = [
        f"No case of class '{name}' could be used, so it is left out."
        for name in wanted
        if name not in classes
    ]
    if masks_tell:
        notes.append(MASKS_IGNORED.format(" and ".join(swayed)))
    labels = np.array([classes.index(class_of[case.label]) for case in table.cases])
    grouping = group_cases(table.cases, table.signatures)
    return Cohort(dataset, table, classes, labels, grouping, tuple(notes), masks_tell)


def with_outside_test(training: Dataset, outside: Dataset) -> Dataset:
    """One data set whose own test part is `outside`, for the `given` protocol."""
    return Dataset(
        name=f"{training.name}, tested on {outside.name}",
        cases=(
            *(replace(case, part="train") for case in training.cases),
            *(replace(case, part="test") for case in outside.cases),
        ),
        sources=training.sources + outside.sources,
        reading=training.reading,
        problems=training.problems + outside.problems,
        synthetic=training.synthetic or outside.synthetic,
    )


def _outlines_tell(table: FeatureTable, class_of: dict[str, str]) -> bool:
    labels = np.unique([class_of[case.label] for case in table.cases], return_inverse=True)[1]
    return bool(np.ptp(np.bincount(labels, table.outlined) / np.bincount(labels)) > _TELLING_GAP)


def _checked_classes(dataset: Dataset, names: set[str]) -> tuple[str, ...]:
    if len(names) < 2:
        found = f"only the class '{min(names)}'" if names else "no labelled case"
        raise UserError(
            f"{dataset.name}: has {found}, and learning needs two classes{dataset.left_out_aside}"
        )
    if len(names) > MAX_CLASSES:
        raise UserError(
            f"{dataset.name}: {len(names)} classes pass the limit of {MAX_CLASSES}; are they patients?"
        )
    return tuple(sorted(names))
