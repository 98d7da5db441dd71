"""Statistics of a region's intensities, wherever in it they lie."""

import math

import numpy as np

from core.base.kernels import kernel


def first_order(values: np.ndarray, histogram: np.ndarray, voxel_size: float) -> tuple[float, ...]:
    """In the order of names.FIRST_ORDER. `histogram` counts the grey levels; `voxel_size` is area or volume."""
    # NumPy has no vectorised sort for bytes.
    ordered = values.astype(np.promote_types(values.dtype, np.float32))
    ordered.sort()
    return _describe(ordered.astype(np.float64, copy=False), histogram, voxel_size)


@kernel(fastmath={"reassoc"})
def _describe(ordered: np.ndarray, histogram: np.ndarray, voxel_size: float) -> tuple[float, ...]:
    count, least, most = len(ordered), ordered[0], ordered[-1]
    low, high, median = _percentile(ordered, 0.1), _percentile(ordered, 0.9), _percentile(ordered, 0.5)

    # Sums are taken from the median, so that a constant region has no spread at all.
    total = energy = inner_total = inner_count = 0.0
    for at in range(count):
        value = ordered[at]
        inner = (value >= low) & (value <= high)
        total += value - median
        energy += value * value
        inner_total += value - median if inner else 0.0
        inner_count += 1.0 if inner else 0.0
    inner_count = max(inner_count, 1.0)
    mean, inner_mean = median + total / count, median + inner_total / inner_count

    deviation = inner_deviation = second = third = fourth = 0.0
    for at in range(count):
        value = ordered[at]
        offset = value - mean
        square = offset * offset
        deviation += abs(offset)
        second += square
        third += square * offset
        fourth += square * square
        inner_deviation += abs(value - inner_mean) if (value >= low) & (value <= high) else 0.0
    variance = second / count

    entropy = uniformity = 0.0
    for level in range(len(histogram)):
        if histogram[level]:
            share = histogram[level] / count
            entropy -= share * math.log2(share)
            uniformity += share * share

    return (
        low,
        high,
        energy,
        entropy,
        _percentile(ordered, 0.75) - _percentile(ordered, 0.25),
        fourth / (second * variance) if variance else 0.0,
        most,
        deviation / count,
        mean,
        median,
        least,
        most - least,
        inner_deviation / inner_count,
        math.sqrt(energy / count),
        third / (second * math.sqrt(variance)) if variance else 0.0,
        energy * voxel_size,
        uniformity,
        variance,
    )


@kernel(fastmath=False)
def _percentile(ordered: np.ndarray, share: float) -> float:
    place = share * (len(ordered) - 1)
    below = int(place)
    return ordered[below] + (place - below) * (ordered[min(below + 1, len(ordered) - 1)] - ordered[below])
