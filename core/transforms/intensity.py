"""Putting grey values on a common scale. MRI has no units, so methods start from one of these."""

import numpy as np

WHITE = 255
# Just over a half, so that a value midway between two levels rounds the same way from any number type.
_ROUNDING = 0.501


def unit_range(pixels: np.ndarray) -> np.ndarray:
    """Min-max scaled to 0…1, as float32. A constant image gives zeros."""
    return _scaled(pixels, 1.0)


def to_bytes(pixels: np.ndarray) -> np.ndarray:
    """Min-max scaled to 0…255, as uint8: the same for one picture stored as 8-bit, 16-bit or float."""
    if pixels.dtype == np.uint8 and pixels.min() == 0 and pixels.max() == WHITE:
        return np.ascontiguousarray(pixels)
    return rounded(_scaled(pixels, WHITE))


def rounded(levels: np.ndarray) -> np.ndarray:
    """Floats, clipped to 0…255, as uint8."""
    shifted = levels + np.float32(_ROUNDING)
    return np.clip(shifted, 0, WHITE, out=shifted).astype(np.uint8)


def stretched(pixels: np.ndarray, low: float, high: float) -> np.ndarray:
    """As uint8, with `low` and below black and `high` and above white."""
    return rounded(_shifted(pixels, low, WHITE / (high - low) if high != low else 0.0))


def _scaled(pixels: np.ndarray, top: float) -> np.ndarray:
    low, high = float(pixels.min()), float(pixels.max())
    return _shifted(pixels, low, top / (high - low) if high > low else 0.0)


def _shifted(pixels: np.ndarray, low: float, gain: float) -> np.ndarray:
    # Wide types subtract at their own precision, so that a large offset swallows no detail.
    values = np.subtract(pixels, low, dtype=np.result_type(pixels.dtype, np.float32), order="C")
    values *= gain
    return values.astype(np.float32, copy=False)
