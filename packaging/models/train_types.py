"""Fits the type model to varied copies of every slice, and fuses it with the networks' votes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
from corpus import CREDIT, Item, tumour_slices
from scipy import linalg
from sklearn.model_selection import StratifiedGroupKFold
from variants import varied

from core.base.threads import parallel_map
from core.features.lesion_columns import lesion_columns
from core.features.lesion_context import lesion_features
from core.imaging.sample import Sample
from core.learning.estimators.base import one_hot, row_weights
from core.learning.estimators.calibration import calibrate
from core.learning.estimators.gram import total_variance
from core.learning.scaling import scaler
from core.opinion.reasons import READABLE, class_percentiles
from core.opinion.type_model import CLASSES, Tuning, TypeModel, measured

VARIANTS = 7
_AXES = 384
_WIDTH = 1.2
_RIDGE = 0.03
# Fixed, since 18 validation patients are too few to fit them: the texture model, then each network.
_SHARES = (0.5, 0.25, 0.25)
_STRANGE_PERCENTILE = 99.9


@dataclass(frozen=True, eq=False)
class Rows:
    values: np.ndarray
    """(slice, variant, feature)."""
    labels: np.ndarray
    patients: np.ndarray

    def part(self, slices: np.ndarray) -> "Rows":
        return Rows(self.values[slices], self.labels[slices], self.patients[slices])

    def flat(self) -> tuple[np.ndarray, np.ndarray]:
        return np.concatenate(self.values), self.labels.repeat(VARIANTS)


def variants_of(number: int, item: Item) -> Iterator[Sample]:
    sample, random = Sample(item.pixels(), item.region()), np.random.default_rng(number)
    return (varied(sample, variant, random) for variant in range(VARIANTS))


def measure_rows(items: list[Item]) -> Rows:
    def features(number: int) -> list[np.ndarray]:
        return [lesion_features(sample, upright=False) for sample in variants_of(number, items[number])]

    values = np.array(list(parallel_map(features, range(len(items)))))
    labels, patients = [CLASSES.index(item.label) for item in items], [item.group for item in items]
    return Rows(values, np.array(labels), np.array(patients))


def measure_votes(items: list[Item], numbers: np.ndarray) -> np.ndarray:
    """(slice and variant, network, class)."""

    def votes(number: int) -> list[np.ndarray]:
        return [measured(sample)[1] for sample in variants_of(number, items[number])]

    return np.concatenate(list(parallel_map(votes, numbers.tolist())))


def fit_texture(rows: Rows) -> TypeModel:
    """Kernel least squares on all the variants, with one centre a slice: the mean of its variants."""
    values, labels = rows.flat()
    columns = lesion_columns()
    standard = scaler("families", columns).fit(values)
    scaled = standard.transform(values)
    axes = linalg.eigh(scaled.T @ scaled)[1][:, -_AXES:]
    readable = rows.values[:, 0, [columns.index(name) for name in READABLE]]
    model = TypeModel(
        Tuning(1 / (_WIDTH**2 * total_variance(scaled)), 1, (), np.inf, CREDIT),
        standard.mean_.astype(np.float32),
        standard.scale_.astype(np.float32),
        axes,
        centres=scaled.reshape(len(rows.labels), VARIANTS, -1).mean(axis=1) @ axes,
        weights=np.empty(0),
        percentiles=class_percentiles(readable, rows.labels),
    )
    kernel = np.exp(-model.tuning.gamma * model.distances(values)).astype(float)
    weighed = kernel.T * row_weights(labels, True)
    normal = weighed @ kernel + _RIDGE * np.eye(len(model.centres))
    targets = one_hot(labels, len(CLASSES)) - 1 / len(CLASSES)
    return replace(model, weights=linalg.solve(normal, weighed @ targets, assume_a="pos"))


def held_out(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each variant's scores, and its distance to the nearest centre, from a fit without its patient."""
    scores, nearest = np.empty((*rows.values.shape[:2], len(CLASSES))), np.empty(rows.values.shape[:2])
    for train, test in StratifiedGroupKFold(5).split(rows.labels, rows.labels, rows.patients):
        model, (values, _) = fit_texture(rows.part(train)), rows.part(test).flat()
        scores[test] = model.texture_scores(values).reshape(len(test), VARIANTS, -1)
        nearest[test] = model.distances(values).min(axis=1).reshape(len(test), VARIANTS)
    return scores, nearest


def fused(rows: Rows, validation: np.ndarray, votes: np.ndarray) -> TypeModel:
    """The networks have seen the training patients, so only the validation patients can weigh their votes."""
    scores, nearest = held_out(rows)
    truth = rows.labels[validation].repeat(VARIANTS)
    witnesses = [np.concatenate(scores[validation]), *votes.swapaxes(0, 1)]
    sharpness = [
        calibrate(np.concatenate(scores), rows.labels.repeat(VARIANTS), False)[0],
        *(calibrate(each, truth, False)[0] for each in witnesses[1:]),
    ]
    weights = np.multiply(_SHARES, sharpness)
    together = np.tensordot(weights, witnesses, 1)
    texture, *networks = (weights * calibrate(together, truth, False)[0]).tolist()
    for name, logits in zip(("texture", "outline", "close-up", "fused"), (*witnesses, together), strict=True):
        right = (logits.argmax(axis=1) == truth).reshape(-1, VARIANTS)
        print(f"types: {name} on validation {right[:, 0].mean():.3f}, varied {right[:, 1:].mean():.3f}")
    right = scores.argmax(axis=2) == rows.labels[:, None]
    print(f"types: texture in five folds {right[:, 0].mean():.3f}, varied {right[:, 1:].mean():.3f}")
    model = fit_texture(rows)
    tuning = msgspec.structs.replace(
        model.tuning,
        texture_weight=texture,
        network_weights=tuple(networks),
        strange_beyond=float(np.percentile(nearest, _STRANGE_PERCENTILE)),
    )
    return replace(model, tuning=tuning)


def train(data: Path) -> None:
    items = [item for item in tumour_slices(data) if item.part != "test"]
    validation = np.flatnonzero([item.part == "validation" for item in items])
    fused(measure_rows(items), validation, measure_votes(items, validation)).save()
