"""The pyramid of fixed-size patches that PFP-HOG describes."""

from collections.abc import Sequence

import numpy as np

from core.transforms.intensity import to_bytes
from core.transforms.resizing import resize_bytes


def pyramid_levels(pixels: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    """Square uint8 images, each resized from the original."""
    grey = to_bytes(pixels)
    return [resize_bytes(grey, (size, size)) for size in sizes]


def cut_patches(levels: Sequence[np.ndarray], side: int) -> np.ndarray:
    """(patch, row, column): level by level, and row by row within each. `side` divides every level."""
    return np.concatenate(
        [
            level.reshape(len(level) // side, side, -1, side).swapaxes(1, 2).reshape(-1, side, side)
            for level in levels
        ]
    )
