"""Histograms of oriented gradients, equal to scikit-image's with L2-Hys blocks."""

from functools import cache

import numpy as np

from core.base.kernels import kernel

_EPSILON = 1e-5
_CLIP = 0.2
_STEEPEST = 255


def hog(patches: np.ndarray, cell: int = 8, block: int = 2, bins: int = 9) -> np.ndarray:
    """One float32 descriptor for each uint8 patch: (..., rows, columns) → (..., values).

    Values run by block row, block column, cell row, cell column and bin.
    """
    stack = patches.reshape(-1, *patches.shape[-2:])
    return _normalise_blocks(cell_histograms(stack, cell, bins), block).reshape(*patches.shape[:-2], -1)


def cell_histograms(patches: np.ndarray, cell: int = 8, bins: int = 9) -> np.ndarray:
    """Mean gradient magnitude by unsigned direction: (patch, cell row, cell column, bin), from uint8."""
    if patches.dtype != np.uint8:
        raise TypeError("HOG reads 8-bit patches: see intensity.to_bytes")
    return _vote(np.require(patches, requirements=["C", "W"]), cell, _bin_table(bins), bins)


@cache
def _bin_table(bins: int) -> np.ndarray:
    """The bin of every gradient that 8-bit pixels can have, by (down + 255, right + 255)."""
    steps = np.arange(-_STEEPEST, _STEEPEST + 1.0)
    degrees = np.rad2deg(np.arctan2(steps[:, None], steps)) % 180
    return (degrees * bins / 180).astype(np.uint8)


@kernel()
def _vote(patches: np.ndarray, cell: int, bin_table: np.ndarray, bins: int) -> np.ndarray:
    count, height, width = patches.shape
    cells = np.zeros((count, height // cell, width // cell, bins), np.float32)
    share = np.float32(1 / cell**2)
    for patch in range(count):
        for row in range(height // cell * cell):
            line = patches[patch, row]
            inside = 0 < row < height - 1
            above, below = patches[patch, row - inside], patches[patch, row + inside]
            for across in range(width // cell):
                votes = cells[patch, row // cell, across]
                for column in range(across * cell, (across + 1) * cell):
                    side = 0 < column < width - 1
                    down = np.int32(below[np.uint64(column)]) - np.int32(above[np.uint64(column)])
                    right = np.int32(line[np.uint64(column + side)]) - np.int32(
                        line[np.uint64(column - side)]
                    )
                    direction = bin_table[np.uint64(down + _STEEPEST), np.uint64(right + _STEEPEST)]
                    votes[direction] += share * np.sqrt(np.float32(down * down + right * right))
    return cells


@kernel(fastmath=True)
def _normalise_blocks(cells: np.ndarray, block: int) -> np.ndarray:
    count, rows, columns, bins = cells.shape
    blocks = np.empty((count, rows - block + 1, columns - block + 1, block * block * bins), np.float32)
    for patch, top, left in np.ndindex(blocks.shape[:3]):
        values = blocks[patch, top, left]
        for down in range(block):
            source, target = (
                cells[patch, top + down].reshape(-1)[left * bins :],
                values[down * block * bins :],
            )
            for index in range(block * bins):
                target[index] = source[index]
        for limit in (np.float32(_CLIP), np.float32(1)):
            squares = np.float32(_EPSILON**2)
            for index in range(len(values)):
                squares += values[index] * values[index]
            gain = np.float32(1) / np.sqrt(squares)
            for index in range(len(values)):
                values[index] = min(values[index] * gain, limit)
    return blocks
