"""The lesion cut out of its sample, and brought to a common intensity scale and voxel size."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.base.errors import UserError
from core.features.regions import refuse_constant
from core.imaging.sample import Sample
from core.transforms.resizing import bounding_box

NORMAL_MEAN = 300.0
NORMAL_SPREAD = 100.0
MOST_RESAMPLED_VOXELS = 1 << 27
_REFERENCE_SLICES = 5


@dataclass(frozen=True, eq=False)
class Lesion:
    image: np.ndarray
    region: np.ndarray
    spacing: tuple[float, ...]

    @cached_property
    def values(self) -> np.ndarray:
        return self.image.ravel().compress(self.region.ravel())


def cut_lesion(sample: Sample, normalise: bool, resample_mm: float) -> Lesion:
    """Cropped to its box, with its axes in the file's order."""
    if sample.region is None:
        raise UserError("radiomics needs a mask")
    spacing = sample.spacing or (1.0,) * sample.image.ndim
    resample = bool(resample_mm and sample.spacing)
    box = bounding_box(sample.region, math.ceil(2 * resample_mm / min(spacing)) + 1 if resample else 0)
    lesion = stored = _in_file_order(Lesion(sample.image[box], sample.region[box], spacing), sample)
    if normalise:
        mean, spread = _head_statistics(sample.image, box)
        scores = np.subtract(lesion.image, mean, dtype=np.float64) / spread
        lesion = replace(lesion, image=NORMAL_MEAN + NORMAL_SPREAD * scores)
    if resample:
        lesion = _resampled(lesion, resample_mm)
    if normalise or resample:
        # Dropping the last digits makes equal values equal again, whatever the arithmetic did to them.
        lesion = replace(lesion, image=lesion.image.astype(np.float32))
    if sum(side > 1 for side in lesion.region.shape) < 2:
        after = f" at {resample_mm:g} mm" if resample else ""
        raise UserError(f"the mask is too small: it is a single pixel or one line of pixels{after}")
    refuse_constant(stored.values)
    return lesion


def _head_statistics(image: np.ndarray, box: tuple[slice, ...]) -> tuple[float, float]:
    """The head's mean and standard deviation in the slice, or in a few slices through a volume's lesion."""
    from core.segmentation.head import head_mask

    planes = image[None] if image.ndim == 2 else image[box[0]]
    count = min(len(planes), _REFERENCE_SLICES)
    planes = planes[(2 * np.arange(count) + 1) * len(planes) // (2 * count)]
    for values in (np.concatenate([plane[head_mask(plane)] for plane in planes]), planes):
        if values.size and values.min() < values.max():
            return values.mean(dtype=np.float64), values.std(dtype=np.float64)
    return float(planes.flat[0]), math.inf


def _resampled(lesion: Lesion, size: float) -> Lesion:
    """Linear, and antialiased where voxels grow. The new region is what is at least half covered."""
    sides = [
        math.ceil(side * step / size - 1e-6)
        for side, step in zip(lesion.image.shape, lesion.spacing, strict=True)
    ]
    if math.prod(sides) > MOST_RESAMPLED_VOXELS:
        raise UserError(
            f"resampling to {size:g} mm would give {math.prod(sides):,} voxels (limit {MOST_RESAMPLED_VOXELS:,})"
        )
    image, cover = lesion.image, lesion.region
    for old, new, step in zip(lesion.image.shape, sides, lesion.spacing, strict=True):
        centres = (np.arange(new) - (new - 1) / 2) * size / step + (old - 1) / 2
        weights = np.maximum(1 - np.abs(np.arange(old)[:, None] - centres) / max(size / step, 1), 0)
        weights /= weights.sum(0)
        # Each product uses up the first axis and appends the new one, so the axes come round again.
        image, cover = np.tensordot(image, weights, (0, 0)), np.tensordot(cover, weights, (0, 0))
    region = cover >= 0.5 - 1e-6
    if not region.any():
        raise UserError(f"the mask is too small: nothing is left of it at {size:g} mm")
    box = bounding_box(region)
    return Lesion(image[box], region[box], (size,) * image.ndim)


def _in_file_order(lesion: Lesion, sample: Sample) -> Lesion:
    """PyRadiomics names its 2D diameters by the file's axes, and its mesh changes a little when mirrored."""
    if sample.turn is None:
        return lesion
    order, flipped = np.argsort(sample.turn.order), sample.turn.reversed_axes
    image, region = (np.flip(array, flipped).transpose(order) for array in (lesion.image, lesion.region))
    return Lesion(image, region, tuple(lesion.spacing[axis] for axis in order))
