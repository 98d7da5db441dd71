"""The steps from a slice to the NS-SLT statistics."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.features.matrices import cooccurrence, emphasis
from core.features.matrices.counting import Matrix, cooccurrences, run_lengths
from core.features.matrices.levels import GreyLevels, bins_of_count
from core.segmentation.head import head_mask
from core.transforms.intensity import unit_range
from core.transforms.resizing import bounding_box, resize
from core.transforms.slantlet import slantlet, sub_bands

# Planes run from 0 to 1, so a sub-band whose range is less than this holds only rounding errors.
_FLAT_RANGE = 1e-5


def head_square(pixels: np.ndarray, size: int) -> np.ndarray:
    """The head's bounding box, or the whole slice where no head shows, resized to a square and from 0 to 1."""
    head = head_mask(pixels)
    return resize(unit_range(pixels[bounding_box(head)] if head.any() else pixels), (size, size))


def plane_levels(plane: np.ndarray, scales: int, count: int, distance: int) -> GreyLevels:
    """The plane's tiled Slantlet sub-bands, each over its own range; with 0 scales, the plane itself."""
    if scales:
        coefficients = slantlet(plane, scales)
        bins = np.ones(coefficients.shape, np.uint16)
        for band, tile in zip(sub_bands(coefficients, scales), sub_bands(bins, scales), strict=True):
            tile[:] = bins_of_count(band, count, _FLAT_RANGE)
    else:
        bins = bins_of_count(plane, count)
    return GreyLevels.within(np.ones(bins.shape, bool), bins.ravel(), distance)


def plane_statistics(levels: GreyLevels, wanted: Mapping[str, Sequence[str]]) -> list[float]:
    """The named statistics of each family, as means over the four directions."""
    found: dict[str, float] = {}
    if wanted.keys() - {"glrlm"}:
        pairs = cooccurrences(levels, symmetric=False)
        found |= zip(
            cooccurrence.STATISTICS, cooccurrence.cooccurrence_statistics(pairs).mean(0), strict=True
        )
        found["Asymmetry"] = sum(map(_asymmetry, pairs)) / len(pairs)
    if "glrlm" in wanted:
        found |= zip(
            emphasis.STATISTICS, emphasis.emphasis_statistics(run_lengths(levels)).mean(0), strict=True
        )
    return [found[name] for names in wanted.values() for name in names]


def _asymmetry(matrix: Matrix) -> float:
    counts = matrix.dense()
    return np.abs(counts - counts.T).sum() / counts.sum()
