"""The bundled type model: a kernel classifier of lesion-context features, fused with the networks' votes.

It is plain arrays, so it loads in milliseconds. It holds no image, and no case's own features.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from core.base.archive import ArchiveFormat
from core.base.errors import UserError
from core.features.lesion_columns import lesion_columns
from core.features.lesion_context import lesion_features
from core.imaging.sample import Sample
from core.learning.estimators.gram import squared_distances, squared_norms
from core.segmentation.network_files import REINSTALL, bundled_path, load_bundled
from core.segmentation.network_frame import find_frame
from core.segmentation.network_looks import DETAIL, type_votes

CLASSES = ("glioma", "meningioma", "pituitary")
NAME = "types"


class Tuning(msgspec.Struct, frozen=True):
    gamma: float
    texture_weight: float
    network_weights: tuple[float, ...]
    strange_beyond: float
    """A squared distance to the nearest centre that hardly any new patient's lesion passes."""
    credit: str


_FORMAT = ArchiveFormat("type model", 1, Tuning)
_ARRAYS = ("mean", "scale", "axes", "centres", "weights", "percentiles")


@dataclass(frozen=True, eq=False)
class TypeModel:
    tuning: Tuning
    mean: np.ndarray
    scale: np.ndarray
    axes: np.ndarray
    """Principal axes of the scaled features, one a column."""
    centres: np.ndarray
    weights: np.ndarray
    percentiles: np.ndarray
    """Of the readable measures, as `class_percentiles` gives them."""

    def distances(self, values: np.ndarray) -> np.ndarray:
        """Squared, from each row to each centre, with what the axes leave out."""
        scaled = (values - self.mean) / self.scale
        projected = scaled @ self.axes
        left_out = squared_norms(scaled) - squared_norms(projected)
        return squared_distances(projected, self.centres) + left_out[:, None]

    def texture_scores(self, values: np.ndarray) -> np.ndarray:
        return np.exp(-self.tuning.gamma * self.distances(values)) @ self.weights

    def logits(self, values: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """`votes` is (row, network, class)."""
        networks = np.asarray(self.tuning.network_weights) @ votes
        return self.tuning.texture_weight * self.texture_scores(values) + networks

    def save(self) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        halved = {name: arrays[name].astype(np.float16) for name in ("axes", "centres")}
        _FORMAT.save(bundled_path(NAME), self.tuning, arrays | halved)


def load_type_model() -> TypeModel:
    return _load(bundled_path(NAME))


def measured(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """The features and the networks' votes for an upright slice with its outline."""
    values = lesion_features(sample, upright=False)
    frame = find_frame(sample.image, sample.spacing)
    assert frame is not None and sample.region is not None
    return values, type_votes(frame.picture(sample.image, DETAIL), frame.cut(sample.region, DETAIL))


@cache
def _load(path: Path) -> TypeModel:
    tuning, arrays = load_bundled(_FORMAT, path)
    if set(arrays) != set(_ARRAYS) or arrays["mean"].shape != (len(lesion_columns()),):
        raise UserError(f"{path}: belongs to another version; {REINSTALL}")
    return TypeModel(tuning, **{name: array.astype(np.float32) for name, array in arrays.items()})
