"""From an evaluation to a model, so that every model carries scores."""

from datetime import date

import numpy as np

from core.base.errors import UserError
from core.base.settings import changed
from core.base.threads import parallel_map
from core.datasets.dataset import Dataset
from core.datasets.loading import load_sample
from core.evaluation.protocols import Protocol
from core.evaluation.run import Run
from core.evaluation.running import evaluate
from core.evaluation.scores import score_run
from core.models.model import NEVER_TESTED, Card, Model
from core.recipes.recipe import Recipe

_SCREENED_A_CLASS = 16


def train(dataset: Dataset, recipe: Recipe, protocol: Protocol, *, use_cache: bool = True) -> Model:
    return model_of(evaluate(dataset, recipe, protocol, use_cache=use_cache))


def model_of(run: Run) -> Model:
    """It learns from all of the run's cases. Fitting waits for the first verdict."""
    folds = np.full(len(run.labels), NEVER_TESTED)
    if run.protocol.kind != "paper":
        cases, first = np.unique(run.tested, return_index=True)
        folds[cases] = run.split_numbers[first]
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
        image_kinds=() if run.dataset.synthetic else _image_kinds(run),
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


def _image_kinds(run: Run) -> tuple[str, ...]:
    from core.segmentation.network_screening import kinds_among

    reading = (
        changed(run.dataset.reading, volumes="auto")
        if run.dataset.reading.volumes == "3d"
        else run.dataset.reading
    )

    def kinds_of(label: int) -> set[str]:
        members = np.flatnonzero(run.labels == label)
        cases = (run.dataset.cases[row] for row in members[:: -(-len(members) // _SCREENED_A_CLASS)])
        return kinds_among(
            load_sample(case, reading, volumes_allowed=False, with_mask=False) for case in cases
        )

    try:
        return tuple(sorted(set().union(*parallel_map(kinds_of, range(len(run.classes))))))
    except UserError:
        return ()  # A reopened run's images may have moved since.
