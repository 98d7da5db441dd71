"""From stored numbers to real-world values, in little more memory than the result takes."""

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
        # Zeros cost no memory until they are written to.
        self.voxels = np.zeros(shape, np.uint8)
        self._filled: list[tuple[int, ...]] = []

    def put(self, index: tuple[int, ...], values: np.ndarray) -> None:
        needed = np.promote_types(self.voxels.dtype, values.dtype) if self._filled else values.dtype
        if needed != self.voxels.dtype:
            check_size(self.voxels.shape, needed.itemsize)
            wider = np.zeros(self.voxels.shape, needed)
            for filled in self._filled:
                wider[filled] = self.voxels[filled]
            self.voxels = wider
        self.voxels[index] = values
        self._filled.append(index)
