"""From stored numbers to real-world values, in little more memory than the result takes."""

import math

import numpy as np

from core.io.limits import check_size

_WHOLE_TYPES = (np.uint8, np.int16, np.uint16, np.int32)
# ITU-R BT.601, as Pillow weighs colours.
_LUMA = np.array([0.299, 0.587, 0.114])


def real_values(stored: np.ndarray, slope: float = 1.0, intercept: float = 0.0) -> np.ndarray:
    """Rescaled, finite (NaN and infinity become 0), in a small native type that holds them."""
    if stored.dtype.kind == "c":
        stored = np.abs(stored)
    short = stored.dtype.kind in "biu" and stored.itemsize <= 2
    if (slope, intercept) == (1, 0):
        if short:
            return stored.astype(
                np.uint8 if stored.dtype == bool else stored.dtype.newbyteorder("="), copy=False
            )
        return _narrowed(stored)
    if short and slope == 1 and float(intercept).is_integer() and abs(intercept) < 2**30:
        return _narrowed(np.add(stored, int(intercept), dtype=np.int32))
    values = np.multiply(stored, slope, dtype=float) + intercept
    # float32 resolves 16 bits, unless the offset dwarfs the step.
    return _narrowed(values.astype(np.float32) if short and abs(intercept) < 2**17 * abs(slope) else values)


def grey_of(colours: np.ndarray) -> np.ndarray:
    """Luminance over the last axis. Grey that was saved as colour keeps its values."""
    if colours.shape[-1] < 3:
        return colours[..., 0]
    grey = colours[..., :3] @ _LUMA
    return (grey if colours.dtype.kind == "f" else np.rint(grey)).astype(colours.dtype)


def _narrowed(values: np.ndarray) -> np.ndarray:
    low, high = values.min(), values.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        return _narrowed(np.where(np.isfinite(values), values, 0))
    if values.dtype.kind != "f" or (values == np.rint(values)).all():
        for whole in _WHOLE_TYPES:
            if np.iinfo(whole).min <= int(low) and int(high) <= np.iinfo(whole).max:
                # Few whole numbers need more than float32's 24 bits, and int32 with float32 makes float64.
                wide = whole is np.int32 and values.dtype.kind == "f"
                if not wide:
                    return values.astype(whole)
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    return single if (single == values).all() else values.astype(np.float64)


class VoxelStore:
    """An array filled a slice at a time, whose type widens only when a slice needs it."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        check_size(shape, 1)
        self._shape = shape
        # Zeros cost no memory until they are written to.
        self._slices = np.zeros((math.prod(shape[:-2]), *shape[-2:]), np.uint8)
        self._filled: set[int] = set()
        self._types: set[np.dtype] = set()

    def put(self, index: tuple[int, ...], values: np.ndarray) -> None:
        if values.dtype not in self._types:
            self._types.add(values.dtype)
            self._widen(np.result_type(*self._types))
        at = int(np.ravel_multi_index(index, self._shape[:-2]))
        self._slices[at] = values
        self._filled.add(at)

    def finished(self) -> np.ndarray:
        voxels = self._slices.reshape(self._shape)
        del self._slices  # A later widening would free what this view shows.
        return voxels

    def _widen(self, dtype: np.dtype) -> None:
        if dtype == self._slices.dtype:
            return
        check_size(self._shape, dtype.itemsize)
        wider = np.zeros(self._slices.shape, dtype)
        for at in sorted(self._filled, reverse=True):
            wider[at] = self._slices[at]
            # Giving back each slice once it is copied keeps the two arrays from ever being whole together.
            self._slices.resize((at, *self._shape[-2:]), refcheck=False)
        self._slices = wider
