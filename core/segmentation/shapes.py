"""Binary morphology with discs, and connected regions."""

import numpy as np
from scipy import ndimage

from core.base.kernels import kernel


def dilate(region: np.ndarray, radius: float) -> np.ndarray:
    rows = np.arange(int(radius) + 1)
    half_widths = np.sqrt(radius**2 - rows**2).astype(np.int64)
    return _dilate(np.require(region, bool, "CW").view(np.uint8), half_widths).view(bool)


def erode(region: np.ndarray, radius: float) -> np.ndarray:
    """The image's border is no edge: a region that leaves the field is not worn away there."""
    return ~dilate(~region, radius)


def opened(region: np.ndarray, radius: float) -> np.ndarray:
    return dilate(erode(region, radius), radius)


def closed(region: np.ndarray, radius: float) -> np.ndarray:
    """Closed as if the image went on, empty, so that nothing sticks to its border."""
    margin = int(radius) + 1
    padded = np.zeros(np.add(region.shape, 2 * margin), bool)
    inner = (slice(margin, -margin),) * 2
    padded[inner] = region
    return erode(dilate(padded, radius), radius)[inner]


def fill_holes(region: np.ndarray) -> np.ndarray:
    background, count = ndimage.label(~region)
    enclosed = np.ones(count + 1, bool)
    enclosed[background[[0, -1]]] = enclosed[background[:, [0, -1]]] = False
    return region | enclosed.take(background)


def large_parts(region: np.ndarray, share: float = 1.0) -> np.ndarray:
    """The connected parts with at least `share` of the largest one's area."""
    parts, count = ndimage.label(region)
    areas = np.bincount(parts[region], minlength=count + 1)
    return (areas >= max(share * areas.max(), 1)).take(parts)


def parts_touching(region: np.ndarray, seed: np.ndarray) -> np.ndarray:
    parts, count = ndimage.label(region)
    return (np.bincount(parts[region & seed], minlength=count + 1) > 0).take(parts)


@kernel()
def _dilate(region: np.ndarray, half_widths: np.ndarray) -> np.ndarray:
    """A disc is a stack of runs. Each row is widened step by step, and laid where a run has that width."""
    height, width = region.shape
    flat, grown = region.reshape(-1), np.zeros(region.size, np.uint8)
    wide, reached = flat.copy(), 0
    for down in range(min(len(half_widths), height) - 1, -1, -1):
        while reached < min(half_widths[down], width - 1):
            reached += 1
            for start in range(0, region.size, width):
                _merge(wide[start + reached : start + width], flat[start:])
                _merge(wide[start : start + width - reached], flat[start + reached :])
        _merge(grown[down * width :], wide)
        _merge(grown[: region.size - down * width], wide[down * width :])
    return grown.reshape(height, width)


@kernel(inline="always")
def _merge(target: np.ndarray, source: np.ndarray) -> None:
    for index in range(len(target)):
        target[index] |= source[index]
