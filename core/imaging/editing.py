"""Outlining tools. Each changes a slice's labels in place; a label of 0 erases.

Points are (row, column), with pixel centres at whole numbers. Lengths are in the geometry's unit.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core.imaging.geometry import Geometry

# Click-to-grow accepts values this far from the seed's, as a share of the slice's range.
DEFAULT_TOLERANCE = 0.12


def paint_stroke(
    labels: np.ndarray, points: ArrayLike, radius: float, label: int, geometry: Geometry
) -> None:
    """Drag a brush, round in the patient, through the points. It always covers the pixels under them."""
    path = np.asarray(points, float).reshape(-1, 2)
    to_plane = geometry.in_plane
    reach = radius * np.linalg.norm(np.linalg.inv(to_plane), axis=1)
    for start, end in pairwise([*path[:1], *path]):
        low = np.clip(np.floor(np.minimum(start, end) - reach), 0, labels.shape).astype(int)
        high = np.clip(np.ceil(np.maximum(start, end) + reach) + 1, 0, labels.shape).astype(int)
        rows, columns = np.ogrid[low[0] : high[0], low[1] : high[1]]
        x, y = (down * (rows - start[0]) + across * (columns - start[1]) for down, across in to_plane)
        dx, dy = to_plane @ (end - start)
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
        covered = (x - along * dx) ** 2 + (y - along * dy) ** 2 <= radius**2
        labels[low[0] : high[0], low[1] : high[1]][covered] = label

        under = np.rint(np.linspace(start, end, int(np.abs(end - start).max()) + 2)).astype(int)
        labels[tuple(under[((under >= 0) & (under < labels.shape)).all(axis=1)].T)] = label


def fill_polygon(labels: np.ndarray, corners: ArrayLike, label: int) -> None:
    labels[inside_polygon(corners, labels.shape)] = label


def inside_polygon(corners: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """The pixels whose centres the polygon encloses, by the even-odd rule."""
    path = np.asarray(corners, float).reshape(-1, 2)
    rows, columns = crossings(path, np.roll(path, -1, axis=0), np.arange(shape[0]))
    flips = np.zeros((shape[0], shape[1] + 1), bool)
    np.logical_xor.at(flips, (rows, np.clip(np.ceil(columns), 0, shape[1]).astype(int)), True)
    return np.logical_xor.accumulate(flips[:, :-1], axis=1)


def crossings(starts: np.ndarray, ends: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where edges cross rising levels of one coordinate: the level's index, and the other coordinate."""
    first = np.searchsorted(levels, np.minimum(starts[:, 0], ends[:, 0]))
    counts = np.searchsorted(levels, np.maximum(starts[:, 0], ends[:, 0])) - first
    edge = np.repeat(np.arange(len(starts)), counts)
    level = np.arange(len(edge)) + (first - np.cumsum(counts) + counts)[edge]
    start, step = starts[edge], (ends - starts)[edge]
    return level, start[:, 1] + (levels[level] - start[:, 0]) / step[:, 0] * step[:, 1]


def grow_region(
    labels: np.ndarray, pixels: np.ndarray, seed: ArrayLike, label: int, tolerance: float = DEFAULT_TOLERANCE
) -> None:
    """Label what joins the seed and looks like it, holes included, without leaking through thin bridges."""
    from scipy import ndimage

    row, column = np.rint(np.asarray(seed)).astype(int)
    if not (0 <= row < labels.shape[0] and 0 <= column < labels.shape[1]):
        return
    smooth = ndimage.median_filter(pixels, 3).astype(np.float32)
    low, high = np.percentile(smooth, (0.5, 99.5))
    span = max(high, smooth[row, column]) - min(low, smooth[row, column])
    alike = np.abs(smooth - smooth[row, column]) <= tolerance * span

    def joined(region: np.ndarray) -> np.ndarray:
        pieces, _ = ndimage.label(region)
        return pieces == pieces[row, column]

    region = joined(alike)
    square = np.ones((3, 3), bool)
    opened = ndimage.binary_opening(region, square)
    if opened[row, column]:
        region &= ndimage.binary_dilation(joined(opened), square)
    labels[ndimage.binary_fill_holes(region)] = label
