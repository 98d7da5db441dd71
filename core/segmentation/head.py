"""Where the head is in a slice."""

import numpy as np

from core.segmentation.shapes import closed, fill_holes, large_parts, opened
from core.transforms.resizing import fitted, resize, resize_region

_WORKING_SIZE = 128
# Air ends this far from the darkest value toward bright tissue.
_AIR_SHARE = 0.12


def head_mask(pixels: np.ndarray) -> np.ndarray:
    """Everything inside the skin, as booleans of the slice's shape. Empty for a blank slice."""
    return resize_region(small_head_mask(resize(pixels, fitted(pixels.shape, _WORKING_SIZE))), pixels.shape)


def small_head_mask(small: np.ndarray) -> np.ndarray:
    """The same for a slice that is already about 128 pixels across."""
    ordered = np.sort(small, axis=None)
    air = ordered[ordered.size // 50]
    brighter = ordered[np.searchsorted(ordered, ordered.mean()) :]
    if not brighter.size:
        return np.zeros(small.shape, bool)
    tissue = small > air + _AIR_SHARE * (brighter[int(0.9 * (brighter.size - 1))] - air)
    tissue &= _unframed(tissue.all(1))[:, None] & _unframed(tissue.all(0))
    # The scalp can be a thin, broken ring, so it is closed and filled before specks and lettering go.
    return large_parts(opened(fill_holes(closed(tissue, 3)), 3), 0.25)


def _unframed(solid: np.ndarray) -> np.ndarray:
    """False for the solid lines at either end: a frame or a white margin, as pictures from the web have."""
    return ~(np.logical_and.accumulate(solid) | np.logical_and.accumulate(solid[::-1])[::-1])
