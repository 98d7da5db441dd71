"""Evaluating a recipe: one fresh learner a split, which sees only that split's training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.base.cluster import spread
from core.base.progress import report
from core.datasets.dataset import Dataset
from core.evaluation.cohort import Cohort, gather
from core.evaluation.protocols import Protocol, Split, make_splits
from core.evaluation.run import Fit, Run
from core.evaluation.wording import heading
from core.recipes.recipe import Recipe

if TYPE_CHECKING:
    from core.learning.learner import Learner


def evaluate(dataset: Dataset, recipe: Recipe, protocol: Protocol, *, use_cache: bool = True) -> Run:
    return evaluate_cohort(
        gather(dataset, recipe.features, recipe.classes, use_cache=use_cache), recipe, protocol
    )


def evaluate_cohort(cohort: Cohort, recipe: Recipe, protocol: Protocol) -> Run:
    """The same cohort and protocol give the same splits, whatever the features and classifier."""
    recipe = cohort.as_measured(recipe)
    columns, values = cohort.table.joined(recipe.features, recipe.table_columns)
    groups = cohort.grouping.ids
    names = np.array(cohort.classes)[cohort.labels]
    splits = make_splits(protocol, recipe.paper, cohort.dataset.cases, names, groups)

    leaky = protocol.kind == "paper"
    task = _Task(
        recipe, columns, cohort.classes, protocol.seed, values, cohort.labels, None if leaky else groups
    )
    selected_first = None
    if leaky and recipe.paper.select_on_all and recipe.selectors:
        selected_first, task = _select_on_all(task)
    outcomes = list(spread(partial(_fit_and_test, task), splits, "Training and testing"))
    fits = [fit for fit, _ in outcomes]
    if selected_first:
        fits = [Fit(selected_first.selected, fit.chosen, selected_first.error_curve) for fit in fits]

    return Run(
        recipe=recipe,
        protocol=protocol,
        heading=heading(protocol, recipe, cohort, len(splits)),
        unit="patient" if cohort.grouping.basis == "patients" else "group",
        dataset=cohort.dataset,
        classes=cohort.classes,
        columns=tuple(columns),
        fits=tuple(fits),
        notes=cohort.notes + _withheld_note(splits),
        values=values,
        labels=cohort.labels,
        groups=groups,
        signatures=cohort.table.signatures,
        tested=np.concatenate([split.test for split in splits]),
        split_numbers=np.repeat(np.arange(len(splits)), [len(split.test) for split in splits]),
        probabilities=np.concatenate([probabilities for _, probabilities in outcomes]),
    )


def fit_of(learner: "Learner") -> Fit:
    return Fit(learner.selected_.tolist(), learner.chosen_, _plain_curve(learner.error_curve_))


def class_probabilities(learner: "Learner", values: np.ndarray, class_count: int) -> np.ndarray:
    """One column for every class, also for any that the learner never met."""
    probabilities = np.zeros((len(values), class_count))
    probabilities[:, learner.classes_] = learner.predict_proba(values)
    return probabilities


@dataclass(frozen=True, eq=False)
class _Task:
    recipe: Recipe
    columns: Sequence[str]
    classes: Sequence[str]
    seed: int
    values: np.ndarray
    labels: np.ndarray
    groups: np.ndarray | None


def _fit_and_test(task: _Task, split: Split) -> tuple[Fit, np.ndarray]:
    learner = task.recipe.learner(task.columns, task.classes, task.seed)
    groups = None if task.groups is None else task.groups[split.train]
    learner.fit(task.values[split.train], task.labels[split.train], groups)
    return fit_of(learner), class_probabilities(learner, task.values[split.test], len(task.classes))


def _select_on_all(task: _Task) -> tuple[Fit, _Task]:
    """The leak of three of the papers: the test rows help to choose the features."""
    from core.learning.learner import select

    report("Selecting on all the data")
    selection = select(task.recipe.selectors, task.values, task.labels, None, task.seed)
    kept = np.asarray(selection.indices).tolist()
    narrowed = replace(
        task,
        recipe=replace(task.recipe, selectors=()),
        columns=[task.columns[index] for index in kept],
        values=task.values[:, kept],
    )
    return Fit(kept, {}, _plain_curve(selection.error_curve)), narrowed


def _plain_curve(curve: tuple[np.ndarray, np.ndarray] | None) -> tuple[list[int], list[float]] | None:
    return None if curve is None else (np.asarray(curve[0]).tolist(), np.asarray(curve[1]).tolist())


def _withheld_note(splits: list[Split]) -> tuple[str, ...]:
    most = max(split.withheld for split in splits)
    if not most:
        return ()
    count = f"{most:,}" if len(splits) == 1 else f"up to {most:,}"
    return (
        f"The given split puts patients or copies on both sides, so {count} of its training images were not used.",
    )
