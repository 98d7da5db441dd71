"""A model that the user trained, in the bundled one's place; and the one that demonstrates on synthetic heads."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from threading import Lock

import numpy as np

from core.base.errors import UserError
from core.datasets.copies import matching, signature
from core.datasets.dataset import Case
from core.datasets.loading import chosen_slice, whole_sample
from core.datasets.opening import open_dataset
from core.datasets.synthetic import ensure_cohort
from core.evaluation.protocols import Protocol
from core.models.model import Model
from core.models.training import train
from core.opinion import wording
from core.opinion.judge import About, Evidence, Subject
from core.opinion.reasons import READABLE, Why, class_percentiles, drivers, margin, standings
from core.opinion.space import FeatureSpace
from core.opinion.type_model import CLASSES
from core.recipes.classes import Classes, usual_negative
from core.recipes.files import load_recipe
from core.segmentation.network_kinds import ImageKind

_ROWS_FOR_STRANGENESS = 500
# Beyond the loneliest training case by this factor, a case is unlike them all.
_STRANGE_FACTOR = 1.3
# Trees and neighbours give probabilities of exactly 0.
_LEAST_PROBABILITY = 1e-3
_demonstrating = Lock()


class TrainedJudge:
    # Many classifiers never come near the bundled model's confidence, however right they are.
    least_lead = 2.0

    def __init__(self, model: Model, title: str = "Your model") -> None:
        self._model, self._title = model, title
        self.classes, self.synthetic = model.classes, model.card.synthetic
        self.kinds = frozenset(kind for kind in ImageKind if kind in model.card.image_kinds)
        self.mask_labels = model.reading.mask_labels
        self.needs_lesion = any(each.needs_mask for each in model.recipe.features)
        self.expects_lesion = self.kinds == {ImageKind.CONTRAST_T1} and set(model.classes) <= set(CLASSES)

    @cached_property
    def about(self) -> About:
        card, recipe = self._model.card, self._model.recipe
        kinds = " and ".join(name for kind, name in wording.KIND_NAMES.items() if kind in self.kinds)
        images = "synthetic images" if card.synthetic else f"images ({kinds})" if kinds else "images"
        look_alikes = (
            wording.LOOK_ALIKES if usual_negative(self.classes) is None else "a lesion that it missed"
        )
        return About(
            title=self._title,
            version=f"{recipe.name}, {recipe.classifier.name}, {card.created}",
            covers=f"It learned from {card.images:,} {images}, each {wording.any_of(self.classes)}.",
            cannot_tell=f"It cannot tell these from anything else, such as {look_alikes}.",
            scores=card.scores,
            scored_on=card.heading,
        )

    def examine(self, subject: Subject) -> Evidence:
        model, scan = self._model, subject.scan
        usual = chosen_slice(scan, subject.mask, subject.case or Case("", Path()), model.reading)
        index = self._slice_to_judge(subject, usual)
        mask = subject.mask
        sample = whole_sample(scan, mask) if model.reads_volumes else scan.volume.slice(index, mask).sample()
        if sample.image.min() == sample.image.max():
            raise UserError("the image is blank")
        values, known_as = model.features_of(sample, subject.case), signature(sample.image)
        if index != usual:
            # Another slice of a volume that it learned from is no new patient.
            learned = signature(scan.volume.slice(usual).pixels)
            known_as = learned if len(matching(learned, model.signatures)) else known_as
        verdict = model.classify_values(values, known_as)
        leader = int(verdict.probabilities.argmax())
        space, strange_beyond = self._space
        strange = bool(space.distances(values[None]).min() > strange_beyond)
        return Evidence(
            verdict.probabilities,
            strange,
            index,
            lambda: self._why(values, known_as, leader),
            verdict.held_out,
        )

    def _slice_to_judge(self, subject: Subject, usual: int) -> int:
        """The open one, or else the usual one. A model that knows only lesions is never shown a slice with none."""
        if self._model.reads_volumes or (subject.shown is None and self._model.reading.volumes == "middle"):
            return usual
        index, lesion = usual if subject.shown is None else subject.shown, subject.lesion
        may_lack_one = not self.needs_lesion and usual_negative(self.classes) is not None
        if lesion is None or lesion[index].any() or may_lack_one:
            return index
        return int(np.count_nonzero(lesion, axis=(1, 2)).argmax())

    @cached_property
    def _space(self) -> tuple[FeatureSpace, float]:
        model = self._model
        space = FeatureSpace(model.values, model.columns)
        rows = slice(None, None, len(model.values) // _ROWS_FOR_STRANGENESS + 1)
        to_others = np.where(
            model.groups[rows, None] == model.groups, np.inf, space.distances(model.values[rows])
        )
        return space, _STRANGE_FACTOR * float(to_others.min(axis=1).max())

    def _why(self, values: np.ndarray, known_as: np.ndarray, leader: int) -> Why:
        model = self._model

        def margin_of(rows: np.ndarray) -> np.ndarray:
            return margin(
                np.log(model.classify_values(rows, known_as).probabilities + _LEAST_PROBABILITY), leader
            )

        families, zones = drivers(margin_of, values[None], model.values.mean(axis=0), model.columns, {})
        shown = self._telling_columns
        percentiles = class_percentiles(model.values[:, shown], model.labels)
        return Why(
            families, zones, standings([model.columns[at] for at in shown], values[shown], percentiles)
        )

    @cached_property
    def _telling_columns(self) -> list[int]:
        """The readable ones where it has them, else those whose class means lie farthest apart."""
        model = self._model
        if set(READABLE) <= set(model.columns):
            return [model.columns.index(name) for name in READABLE]
        means = np.array(
            [model.values[model.labels == label].mean(axis=0) for label in np.unique(model.labels)]
        )
        apart = means.std(axis=0) / (model.values.std(axis=0) + np.finfo(np.float32).tiny)
        return np.argsort(-apart, kind="stable")[: len(READABLE)].tolist()


def demonstration_judge() -> TrainedJudge:
    """The lesion-context recipe on the synthetic cohort, trained on first use."""
    with _demonstrating:
        return _demonstration()


@cache
def _demonstration() -> TrainedJudge:
    recipe = replace(load_recipe("lesion-context"), classes=Classes(keep=CLASSES))
    return TrainedJudge(train(open_dataset([ensure_cohort()]), recipe, Protocol()), "Demonstration model")
