"""Putting grey values on a common scale. MRI has no units, so methods start from one of these."""

import numpy as np

WHITE = 255
# Just over a half, so that a value midway between two levels rounds the same way from any number type.
_ROUNDING = 0.501
# Pixels scaled at a time: the floats then stay in the cache, and need no fresh memory.
_RUN = 1 << 15


def unit_range(pixels: np.ndarray) -> np.ndarray:
    """Min-max scaled to 0…1, as float32. A constant image gives zeros."""
    low, high = float(pixels.min()), float(pixels.max())
    values = _above(pixels, low)
    values /= high - low or 1
    return values.astype(np.float32, copy=False)


def to_bytes(pixels: np.ndarray) -> np.ndarray:
    """Min-max scaled to 0…255, as uint8: the same for one picture stored as 8-bit, 16-bit or float."""
    low, high = float(pixels.min()), float(pixels.max())
    if pixels.dtype == np.uint8 and (low, high) == (0, WHITE):
        return np.ascontiguousarray(pixels)
    return stretched(pixels, low, high)


def stretched(pixels: np.ndarray, low: float, high: float) -> np.ndarray:
    """As uint8, with `low` and below black and `high` and above white."""
    gain = WHITE / (high - low) if high != low else 0.0
    flat = pixels.ravel()
    levels = np.empty(flat.size, np.uint8)
    for start in range(0, flat.size, _RUN):
        run = _above(flat[start : start + _RUN], low)
        run *= gain
        run += _ROUNDING
        levels[start : start + _RUN] = run.clip(0, WHITE, out=run)
    return levels.reshape(pixels.shape)


def rounded(levels: np.ndarray) -> np.ndarray:
    """Floats that lie within 0…255, as uint8."""
    return (levels + _ROUNDING).astype(np.uint8)


def enhance(pixels: np.ndarray, region: np.ndarray, saturated: float = 0.002) -> np.ndarray:
    """Contrast stretched to uint8, so that this share of the region's pixels saturates at each end."""
    ordered = np.sort(pixels[region])
    if not ordered.size:
        return np.zeros(pixels.shape, np.uint8)
    tail = int(saturated * ordered.size)
    return stretched(pixels, float(ordered[tail]), float(ordered[-1 - tail]))


def kernel_input(pixels: np.ndarray) -> np.ndarray:
    """In one of the two types that kernels are compiled for: uint8, or float32, which holds any 16 bits."""
    if pixels.dtype in (np.uint8, np.float32) and pixels.flags.carray:
        return pixels
    return pixels.astype(np.uint8 if pixels.dtype == np.uint8 else np.float32, order="C")


def _above(pixels: np.ndarray, low: float) -> np.ndarray:
    # Wide types subtract at their own precision, so that a large offset swallows no detail.
    values = pixels.astype(np.promote_types(pixels.dtype, np.float32), order="C")
    values -= low
    return values
