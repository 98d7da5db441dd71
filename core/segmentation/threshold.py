"""The threshold segmentation: strip, denoise, enhance, threshold, tidy, and drop the small regions."""

from dataclasses import dataclass

import numpy as np

from core.segmentation.shapes import closed, dilate, erode, fill_holes, large_parts
from core.segmentation.skull import brain_mask
from core.transforms.denoising import denoise
from core.transforms.intensity import enhance, to_bytes
from core.transforms.resizing import WORKING_SIZE, fitted, resize_bytes, resize_region
from core.transforms.separable import smooth

_SMOOTHING = 1.0


@dataclass(frozen=True, eq=False)
class Prepared:
    """A slice at the working size, after each step that comes before the threshold."""

    brain: np.ndarray
    stripped: np.ndarray
    denoised: np.ndarray
    smoothed: np.ndarray
    enhanced: np.ndarray
    """uint8, and black outside the brain."""


@dataclass(frozen=True, eq=False)
class Segmented:
    thresholds: list[float]
    """Every value that the iteration tried. The last is the one used."""
    binary: np.ndarray
    eroded: np.ndarray
    tidied: np.ndarray
    region: np.ndarray


def threshold_outline(pixels: np.ndarray) -> np.ndarray:
    """The lesion as booleans of the slice's shape, all False where nothing is found."""
    return resize_region(segment(prepare(pixels)).region, pixels.shape)


def prepare(pixels: np.ndarray, keep: np.ndarray | None = None) -> Prepared:
    """`keep`, of the slice's shape, is never stripped away."""
    grey = resize_bytes(to_bytes(pixels), fitted(pixels.shape, WORKING_SIZE))
    brain = brain_mask(grey)
    if keep is not None:
        brain |= resize_region(keep, grey.shape)
    stripped = grey * brain
    denoised = denoise(stripped).restored
    smoothed = smooth(denoised, _SMOOTHING)
    return Prepared(brain, stripped, denoised, smoothed, enhance(smoothed, brain) * brain)


def segment(prepared: Prepared, erosion: int = 3, smallest: float = 0.8, darkest: float = 0.5) -> Segmented:
    """`erosion` is a radius at the working size, and `smallest` a share of the largest region's area.

    The `darkest` share of the brain stays out of the iteration, which would else part fluid from brain.
    """
    ordered = np.sort(prepared.enhanced[prepared.brain], kind="stable")
    thresholds = mean_thresholds(ordered[int(darkest * ordered.size) :])
    binary = prepared.enhanced > thresholds[-1]
    eroded = erode(binary, erosion)
    tidied = fill_holes(closed(dilate(eroded, erosion), erosion))
    return Segmented(thresholds, binary, eroded, tidied, large_parts(tidied, smallest))


def mean_thresholds(levels: np.ndarray) -> list[float]:
    """For uint8 values: their mean, then the midpoint of the means on its two sides, until that settles."""
    counts = np.bincount(levels.ravel(), minlength=256)
    below, sums = counts.cumsum().tolist(), (counts * np.arange(256)).cumsum().tolist()
    thresholds = [sums[-1] / max(below[-1], 1)]
    while 0 < below[cut := int(thresholds[-1])] < below[-1]:
        midpoint = (sums[cut] / below[cut] + (sums[-1] - sums[cut]) / (below[-1] - below[cut])) / 2
        if midpoint in thresholds:
            break
        thresholds.append(midpoint)
    return thresholds
