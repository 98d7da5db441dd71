"""The neutrosophic domain: how far each pixel is bright (T), undecided (I) and dark (F)."""

from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel


class Neutrosophic(NamedTuple):
    """Three float32 images from 0 to 1."""

    T: np.ndarray
    I: np.ndarray  # noqa: E741
    F: np.ndarray


def neutrosophic(image: np.ndarray, window: int = 5) -> Neutrosophic:
    """T is the local mean and I the distance from it, both scaled to their range; F is 1 − T.

    The window is `window` pixels square, and repeats the edge pixels. A constant image gives T = I = 0.
    """
    planes = np.empty((3, *image.shape), np.float32)
    truth, doubt, falsity = planes
    # F's plane holds the image until it is needed. Taking the minimum off first saves float32's digits.
    np.subtract(image, image.min(), out=falsity, dtype=np.promote_types(image.dtype, np.float32))
    _local_sums(falsity, window, np.empty(image.shape[1] + window - 1, np.float32), truth, doubt)
    _complete(
        truth.ravel(), doubt.ravel(), falsity.ravel(), truth.min(), truth.max(), doubt.min(), doubt.max()
    )
    return Neutrosophic(truth, doubt, falsity)


@kernel()
def _local_sums(image: np.ndarray, window: int, line: np.ndarray, sums: np.ndarray, gaps: np.ndarray) -> None:
    """Each window's sum, and its distance from the sum of a flat window: exact for whole numbers."""
    height, width = image.shape
    before = window // 2
    inner = line[before : before + width]
    area = np.float32(window * window)
    for row in range(height):
        total, gap, own = sums[row], gaps[row], image[row]
        for x in range(width):
            inner[x] = 0
            total[x] = 0
        for other in range(row - before, row - before + window):
            source = image[min(max(other, 0), height - 1)]
            for x in range(width):
                inner[x] += source[x]
        for x in range(before):
            line[x] = inner[0]
        for x in range(before + width, len(line)):
            line[x] = inner[width - 1]
        for shift in range(window):
            source = line[shift:]
            for x in range(width):
                total[x] += source[x]
        for x in range(width):
            gap[x] = abs(own[x] * area - total[x])


@kernel()
def _complete(
    truth: np.ndarray,
    doubt: np.ndarray,
    falsity: np.ndarray,
    least_truth: float,
    most_truth: float,
    least_doubt: float,
    most_doubt: float,
) -> None:
    one = np.float32(1)
    truth_range = most_truth - least_truth if most_truth > least_truth else one
    doubt_range = most_doubt - least_doubt if most_doubt > least_doubt else one
    for at in range(len(truth)):
        value = (truth[at] - least_truth) / truth_range
        truth[at] = value
        falsity[at] = one - value
        doubt[at] = (doubt[at] - least_doubt) / doubt_range
