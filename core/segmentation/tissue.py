"""Three ways to sort the brain's pixels into three tissues. Each gives classes 0, 1 and 2 in any order."""

from collections.abc import Callable

import numpy as np

from core.segmentation.threshold import Prepared, mean_thresholds
from core.transforms.intensity import stretched, to_bytes
from core.transforms.separable import smooth

_CLASSES = 3
# Values this many quartile ranges from the median, such as an enhancing lesion, must not claim a class.
_FENCES = (-3.0, 1.25)
_SAMPLED = 2048
_NODE_STEP = 16
_AFFINITY_SIGMA = 1.5


def tissue_classes(prepared: Prepared, method: str) -> np.ndarray:
    """uint8 at the working size: 0 outside the brain, then 1, 2 and 3 from dark to bright."""
    classes = np.zeros(prepared.brain.shape, np.uint8)
    values = prepared.denoised[prepared.brain]
    if not values.size:
        return classes
    least, lower, median, upper, most = np.sort(values)[
        np.linspace(0, values.size - 1, 5).astype(int)
    ].tolist()
    low, high = np.clip(median + (upper - lower) * np.array(_FENCES), least, most).tolist()
    usual = prepared.brain & (prepared.denoised <= high)
    grey = stretched(prepared.denoised[usual], low, high)
    around = stretched(smooth(prepared.denoised, 1.0)[usual], low, high)
    found = _METHODS[method](grey, around)
    means = np.bincount(found, grey, _CLASSES) / np.maximum(np.bincount(found, minlength=_CLASSES), 1)
    classes[prepared.brain] = _CLASSES
    classes[usual] = (means.argsort().argsort() + 1).take(found)
    return classes


def _by_thresholds(grey: np.ndarray, _: np.ndarray) -> np.ndarray:
    """Otsu's criterion, with two thresholds."""
    counts = np.bincount(grey >> 2, minlength=64)
    below, sums = counts.cumsum(), (counts * np.arange(64.0)).cumsum()
    between = sums**2 / np.maximum(below, 1)
    above = (sums[-1] - sums) ** 2 / np.maximum(below[-1] - below, 1)
    middle = (sums - sums[:, None]) ** 2 / np.maximum(below - below[:, None], 1)
    first, second = divmod(int(np.triu(between[:, None] + middle + above, 1).argmax()), 64)
    return (grey >> 2 > first).astype(np.uint8) + (grey >> 2 > second)


def _by_components(grey: np.ndarray, around: np.ndarray) -> np.ndarray:
    """One image is expanded into four bands, which ICA unmixes into two sources.

    The sparser source marks one tissue, and the other divides the remaining two.
    """
    linear = np.stack([grey, around]) / np.float32(127.5) - 1
    bands = np.concatenate([linear, linear**2])
    bands -= bands.mean(1, keepdims=True)
    sample = bands[:, :: max(1, len(grey) // _SAMPLED)].astype(float)
    variances, axes = np.linalg.eigh(sample @ sample.T / sample.shape[1])
    whitening = axes[:, -2:].T / np.sqrt(np.maximum(variances[-2:, None], 1e-9))
    # Whitened sources differ from the independent ones by one rotation: the least Gaussian, by cumulants.
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    unmixings = np.stack([np.cos(angles), np.sin(angles)], 1) @ whitening
    sources = unmixings @ sample
    squares = sources * sources
    skews, kurtoses = (squares * sources).mean(1), (squares * squares).mean(1) - 3
    contrasts = 4 * skews**2 + kurtoses**2
    quarter = len(angles) // 2
    best = int((contrasts[:quarter] + contrasts[quarter:]).argmax())
    sparse, dense = sorted((best, best + quarter), key=lambda index: -abs(skews[index]))
    marked = _upper_part(np.sign(skews[sparse]) * unmixings[sparse] @ bands)
    # The squared bands can mark both the darkest and the brightest pixels; a tissue is only one of them.
    brighter = grey > grey.mean()
    marked &= brighter == (2 * np.count_nonzero(marked & brighter) > np.count_nonzero(marked))
    classes = np.full(len(grey), 2)
    classes[~marked] = _upper_part((unmixings[dense] @ bands)[~marked])
    return classes


def _upper_part(source: np.ndarray) -> np.ndarray:
    levels = to_bytes(source)
    return levels > mean_thresholds(levels)[-1]


def _by_spectrum(grey: np.ndarray, around: np.ndarray) -> np.ndarray:
    """Normalised spectral clustering. Pixels of like value and surroundings make one weighted node."""
    cells = grey // _NODE_STEP * _NODE_STEP + around // (2 * _NODE_STEP) * 2
    counts = np.bincount(cells)
    nodes = counts.nonzero()[0]
    classes = np.zeros(len(counts), np.uint8)
    classes[cells] = _by_thresholds(grey, around)
    if len(nodes) > _CLASSES:
        places, sizes = np.stack(np.divmod(nodes, _NODE_STEP), 1), counts[nodes]
        affinity = np.exp(-((places[:, None] - places) ** 2).sum(2) / (2 * _AFFINITY_SIGMA**2))
        scales = np.sqrt(sizes / (affinity @ sizes))
        embedding = np.linalg.eigh(affinity * scales * scales[:, None])[1][:, -_CLASSES:]
        embedding /= np.maximum(np.linalg.norm(embedding, axis=1, keepdims=True), 1e-12)
        classes[nodes] = _weighted_means(embedding, sizes, classes[nodes])
    return classes.take(cells)


def _weighted_means(points: np.ndarray, sizes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """k-means, from the classes given."""
    for _ in range(20):
        members = (classes == np.arange(_CLASSES)[:, None]) * sizes
        centres = members @ points / np.maximum(members.sum(1, keepdims=True), 1)
        before, classes = classes, ((points[:, None] - centres) ** 2).sum(2).argmin(1)
        if (before == classes).all():
            break
    return classes


_METHODS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "threshold": _by_thresholds,
    "ica": _by_components,
    "spectral": _by_spectrum,
}
