"""Changing an image's size. Pixel centres keep their places, as in Pillow and MATLAB."""

from functools import lru_cache

import numpy as np

from core.base.errors import UserError
from core.imaging.regridding import occupied_box
from core.transforms.intensity import rounded
from core.transforms.separable import Mixing, mix

Shape = tuple[int, ...]

WORKING_SIZE = 256
"""The longer side at which segmentation and Gabor filters run, whatever the scan's resolution."""


def resize(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    """Bilinear, antialiased where it shrinks, as float32."""
    if pixels.shape == shape:
        return pixels.astype(np.float32, order="C")
    return mix(pixels, *map(_triangles, pixels.shape, shape))


def resize_bytes(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    """uint8 to uint8. Rounding keeps flat areas exactly flat, which LBP and HOG depend on."""
    return pixels if pixels.shape == shape else rounded(resize(pixels, shape))


def resize_nearest(values: np.ndarray, shape: Shape) -> np.ndarray:
    """For labels and masks: keeps the type and makes no new values."""
    for axis, (old, new) in reversed(list(enumerate(zip(values.shape, shape, strict=True)))):
        if old != new:
            values = values.take((2 * np.arange(new) + 1) * old // (2 * new), axis)
    return values


def resize_region(region: np.ndarray, shape: Shape) -> np.ndarray:
    """For booleans: the pixels that are at least half covered, so an enlarged outline has no stairs."""
    return resize(region.view(np.uint8), shape) >= 0.5


def fitted(shape: Shape, longest: int, spacing: tuple[float, ...] | None = None) -> Shape:
    """The shape with square pixels whose longer side is `longest`."""
    extent = np.multiply(shape, spacing or 1.0)
    return tuple(max(1, round(side)) for side in (extent * longest / extent.max()).tolist())


def bounding_box(region: np.ndarray, margin: int = 0) -> tuple[slice, ...]:
    """The smallest box around a region, widened by `margin` as far as the image goes."""
    box = occupied_box(region)
    if box is None:
        raise UserError("the mask is empty")
    return tuple(
        slice(max(span.start - margin, 0), min(span.stop + margin, side))
        for span, side in zip(box, region.shape, strict=True)
    )


@lru_cache(maxsize=256)
def _triangles(old: int, new: int) -> Mixing:
    reach = max(old / new, 1.0)
    count = min(int(np.ceil(2 * reach)), old)
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    first = np.clip(np.floor(centres - reach).astype(np.int64) + 1, 0, old - count)
    sources = first[:, None] + np.arange(count)
    weights = np.maximum(1 - np.abs(sources - centres[:, None]) / reach, 0)
    return Mixing.of(sources, weights / weights.sum(1, keepdims=True))
