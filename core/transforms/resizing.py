"""Changing an image's size. Pixel centres keep their places, as in Pillow and MATLAB."""

from functools import lru_cache

import numpy as np

from core.base.kernels import kernel
from core.transforms.intensity import rounded

Shape = tuple[int, ...]


def resize(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    """Bilinear, antialiased where it shrinks, as float32."""
    if pixels.shape == shape:
        return pixels.astype(np.float32, order="C")
    source = np.require(pixels, np.uint8 if pixels.dtype == np.uint8 else np.float32, "CW")
    # Mixing whole rows is what vectorises, so the columns are done as the rows of the transpose.
    lower = _mix_rows(source, *_taps(pixels.shape[0], shape[0]))
    narrower = _mix_rows(np.ascontiguousarray(lower.T), *_taps(pixels.shape[1], shape[1]))
    return np.ascontiguousarray(narrower.T)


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
    """The smallest crop that holds a 2D region, widened by `margin`. The whole image for an empty one."""
    spans = [np.flatnonzero(region.any(axis)) for axis in (1, 0)]
    return tuple(
        slice(max(int(span[0]) - margin, 0), min(int(span[-1]) + 1 + margin, side))
        if span.size
        else slice(0, side)
        for span, side in zip(spans, region.shape, strict=True)
    )


@lru_cache(maxsize=256)
def _taps(old: int, new: int) -> tuple[np.ndarray, np.ndarray]:
    """For each new row: the first old row that it draws on, and a triangle of weights from there."""
    reach = max(old / new, 1.0)
    count = min(int(np.ceil(2 * reach)), old)
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    first = np.clip(np.floor(centres - reach).astype(np.int64) + 1, 0, old - count)
    weights = np.maximum(1 - np.abs(first[:, None] + np.arange(count) - centres[:, None]) / reach, 0)
    return first, (weights / weights.sum(1, keepdims=True)).astype(np.float32)


@kernel()
def _mix_rows(source: np.ndarray, first: np.ndarray, weights: np.ndarray) -> np.ndarray:
    mixed = np.zeros((len(first), source.shape[1]), np.float32)
    for row in range(len(first)):
        target = mixed[row]
        for tap in range(weights.shape[1]):
            weight, line = weights[row, tap], source[first[row] + tap]
            for column in range(len(line)):
                target[column] += weight * np.float32(line[column])
    return mixed
