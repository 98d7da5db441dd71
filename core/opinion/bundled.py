"""The model that ships with the program."""

import hashlib

import msgspec
import numpy as np
from scipy.special import softmax

from core.base.archive import ArchiveFormat
from core.base.threads import parallel_map
from core.evaluation.scores import Scores
from core.features.lesion_columns import lesion_columns
from core.imaging.sample import Sample
from core.opinion import type_model, wording
from core.opinion.judge import About, Evidence, Subject
from core.opinion.outlining import as_shown
from core.opinion.reasons import READABLE, Why, drivers, margin, standings
from core.segmentation.network_files import NETWORKS, bundled_path, load_bundled
from core.segmentation.network_kinds import ImageKind

_SLICES_JUDGED = 7
# A lesion's ends are mostly partial volume.
_LEAST_SECTION = 0.4


class Record(msgspec.Struct, frozen=True):
    """How the bundled files scored on the patients that were set aside."""

    version: str
    scores: Scores
    scored_on: str


RECORD = ArchiveFormat("score record", 1, Record)
RECORD_NAME = "scores"


def bundled_version() -> str:
    """Changes with any weight."""
    digest = hashlib.sha256()
    for name in (*NETWORKS, type_model.NAME):
        digest.update(bundled_path(name).read_bytes())
    return digest.hexdigest()[:10]


class BundledJudge:
    classes: tuple[str, ...] = type_model.CLASSES
    kinds = frozenset({ImageKind.CONTRAST_T1})
    synthetic = False
    needs_lesion = expects_lesion = True
    least_lead = 9.0
    mask_labels: tuple[int, ...] = ()

    def __init__(self) -> None:
        self._model = type_model.load_type_model()

    @property
    def about(self) -> About:
        record, _ = load_bundled(RECORD, bundled_path(RECORD_NAME))
        return About(
            title="Bundled model",
            version=record.version,
            covers="It knows three tumours on contrast T1 MRI: glioma, meningioma and pituitary tumour.",
            cannot_tell=f"It cannot tell them from {wording.LOOK_ALIKES}.",
            scores=record.scores,
            scored_on=record.scored_on,
        )

    def examine(self, subject: Subject) -> Evidence:
        lesion, model = subject.lesion, self._model
        assert lesion is not None
        areas = np.count_nonzero(lesion, axis=(1, 2))
        indices = judged_slices(areas)

        def measure(index: int) -> tuple[np.ndarray, np.ndarray]:
            cut = subject.scan.volume.slice(index)
            image, region = as_shown(cut.pixels, subject.scan.header), lesion[index]
            spacing = cut.spacing and cut.spacing[:: -1 if subject.turns % 2 else 1]
            return type_model.measured(
                Sample(np.rot90(image, subject.turns), np.rot90(region, subject.turns), spacing)
            )

        values, votes = map(np.array, zip(*parallel_map(measure, indices), strict=True))
        # Slices of one lesion are no independent witnesses, so their logits are averaged, not added.
        probabilities = softmax(np.average(model.logits(values, votes), axis=0, weights=areas[indices]))
        strange = np.median(model.distances(values).min(axis=1)) > model.tuning.strange_beyond
        leader = int(probabilities.argmax())
        return Evidence(probabilities, bool(strange), indices[0], lambda: self._why(values, votes, leader))

    def _why(self, values: np.ndarray, votes: np.ndarray, leader: int) -> Why:
        model, columns = self._model, lesion_columns()
        networks = margin(np.asarray(model.tuning.network_weights) @ votes, leader).mean()
        families, zones = drivers(
            lambda rows: margin(model.tuning.texture_weight * model.texture_scores(rows), leader),
            values,
            model.mean,
            columns,
            {"neural networks": float(networks)},
        )
        readable = values[0, [columns.index(name) for name in READABLE]]
        return Why(families, zones, standings(list(READABLE), readable, model.percentiles))


def judged_slices(areas: np.ndarray) -> list[int]:
    """The largest section first, then others spread evenly over the body of the lesion."""
    body = np.flatnonzero(areas >= _LEAST_SECTION * areas.max())
    spread = body[np.linspace(0, len(body) - 1, _SLICES_JUDGED).round().astype(int)]
    return list(dict.fromkeys([int(areas.argmax()), *spread.tolist()]))
