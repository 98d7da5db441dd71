"""From an evaluation to a model, so that every model carries scores."""

from datetime import date

import numpy as np

from core.datasets.dataset import Dataset
from core.evaluation.protocols import Protocol
from core.evaluation.run import Run
from core.evaluation.running import evaluate
from core.evaluation.scores import score_run
from core.models.model import NEVER_TESTED, Card, Model
from core.recipes.recipe import Recipe


def train(dataset: Dataset, recipe: Recipe, protocol: Protocol, *, use_cache: bool = True) -> Model:
    return model_of(evaluate(dataset, recipe, protocol, use_cache=use_cache))


def model_of(run: Run) -> Model:
    """It learns from all of the run's cases. Fitting waits for the first verdict."""
    folds = np.full(len(run.labels), NEVER_TESTED)
    if run.protocol.kind != "paper":
        in_first_repeat = run.split_numbers < max(1, len(run.fits) // run.protocol.repeats)
        folds[run.tested[in_first_repeat]] = run.split_numbers[in_first_repeat]
    card = Card(
        data=run.dataset.name,
        images=len(run.labels),
        groups=len(np.unique(run.groups)),
        unit=run.unit,
        class_sizes=dict(zip(run.classes, np.bincount(run.labels).tolist(), strict=True)),
        synthetic=run.dataset.synthetic,
        heading=run.heading,
        scores=score_run(run),
        created=date.today().isoformat(),
    )
    return Model(
        recipe=run.recipe,
        reading=run.dataset.reading,
        classes=run.classes,
        columns=run.columns,
        seed=run.protocol.seed,
        card=card,
        values=run.values,
        labels=run.labels,
        groups=run.groups,
        folds=folds,
        signatures=run.signatures,
    )
