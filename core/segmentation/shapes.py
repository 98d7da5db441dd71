"""Binary morphology with discs, and connected regions."""

import numpy as np

from core.base.kernels import kernel


def dilate(region: np.ndarray, radius: float) -> np.ndarray:
    rows = np.arange(int(radius) + 1)
    half_widths = np.sqrt(radius**2 - rows**2).astype(np.int64)
    return _dilate(np.require(region, bool, ["C", "W"]).view(np.uint8), half_widths).view(bool)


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
    border = np.ones(region.shape, bool)
    border[1:-1, 1:-1] = False
    return ~parts_touching(~region, border)


def large_parts(region: np.ndarray, share: float = 1.0) -> np.ndarray:
    """The parts, joined at their sides, with at least `share` of the largest one's area."""
    runs, areas = _parts(region, region)
    return _painted(runs[areas >= share * areas.max(initial=0)], region.shape)


def parts_touching(region: np.ndarray, seed: np.ndarray) -> np.ndarray:
    runs, overlaps = _parts(region, seed)
    return _painted(runs[overlaps > 0], region.shape)


def _parts(region: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The region's runs as (start, stop) in `_lined` order, and how much of `counted` each one's part holds.

    A slice has a hundred times fewer runs than pixels, so this is far quicker than labelling the pixels.
    """
    flat = _lined(region)
    runs = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2) + 1
    roots, counts = np.arange(len(runs)), np.zeros(len(runs))
    _join(runs, region.shape[1] + 2, _lined(counted).view(np.uint8), roots, counts)
    return runs, np.bincount(roots, counts)[roots]


def _lined(region: np.ndarray) -> np.ndarray:
    """Row after row, each between two empty pixels."""
    lined = np.zeros((len(region), region.shape[1] + 2), bool)
    lined[:, 1:-1] = region
    return lined.ravel()


def _painted(runs: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    lengths = np.diff(np.concatenate([[0], runs.ravel(), [shape[0] * (shape[1] + 2)]]))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(shape[0], -1)[:, 1:-1].copy()


@kernel()
def _join(runs: np.ndarray, width: int, counted: np.ndarray, roots: np.ndarray, counts: np.ndarray) -> None:
    """Union-find over the runs that overlap from row to row. A part's root is its first run."""
    above = 0
    for run in range(len(runs)):
        start, stop = runs[run, 0], runs[run, 1]
        count = 0
        for place in range(np.uint64(start), np.uint64(stop)):
            count += counted[place]
        counts[run] = count
        while runs[above, 1] <= start - width:
            above += 1
        other, own = above, run
        while runs[other, 0] < stop - width:
            root = other
            while roots[root] != root:
                roots[root] = roots[roots[root]]
                root = roots[root]
            roots[max(root, own)] = min(root, own)
            other, own = other + 1, min(root, own)
    for run in range(len(runs)):
        roots[run] = roots[roots[run]]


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
