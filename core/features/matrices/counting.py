"""Texture matrices. Each has a row a grey level, and keeps only its filled cells, so that thousands of levels
cost no more than the voxels that have them."""

from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel
from core.base.progress import checkpoint
from core.features.matrices.levels import GreyLevels


class Matrix(NamedTuple):
    cells: np.ndarray
    """int32 (row, column, count) of each filled cell. Rows and columns count from 1."""
    rows: int
    columns: int

    def dense(self) -> np.ndarray:
        """Counts by [row − 1, column − 1]."""
        counts = np.zeros((self.rows, self.columns), np.int64)
        counts[self.cells[:, 0] - 1, self.cells[:, 1] - 1] = self.cells[:, 2]
        return counts


def cooccurrences(levels: GreyLevels, symmetric: bool) -> list[Matrix]:
    """The GLCM of each direction: how often level i has level j as its neighbour, or either way round."""
    tally = _Tally(levels, levels.highest)
    matrices = []
    for step in levels.steps:
        _read_neighbours(levels.grid.ravel(), levels.places, step, tally.columns)
        matrices.append(tally.count(symmetric))
    return matrices


class _Tally:
    """Counts voxels by their level and by the column that the caller gives each. Column 0 is left out."""

    def __init__(self, levels: GreyLevels, width: int) -> None:
        self.columns = np.empty(len(levels.values), np.uint16)
        self._levels = levels
        self._width = width
        self._counts = np.zeros((levels.highest + 1, width + 1), np.int32)
        self._filled = np.empty(min(len(levels.values), self._counts.size) + 1, np.uint32)

    def count(self, symmetric: bool = False) -> Matrix:
        checkpoint()
        cells = np.empty((len(self._filled) * (1 + symmetric), 3), np.int32)
        found = _count(self._levels.values, self.columns, symmetric, self._counts, self._filled, cells)
        return Matrix(cells[:found], self._levels.highest, self._width)


@kernel()
def _count(
    rows: np.ndarray,
    columns: np.ndarray,
    symmetric: bool,
    counts: np.ndarray,
    filled: np.ndarray,
    cells: np.ndarray,
) -> int:
    """Fills `cells` and says how many there are. `counts` comes and is left as zeros."""
    touched = 0
    for voxel in range(len(rows)):
        row, column = rows[voxel], columns[voxel]
        before = counts[row, column]
        counts[row, column] = before + 1
        if before == 0:
            filled[touched] = row << 16 | column
            touched += 1
    found = 0
    for cell in range(touched):
        i, j = filled[cell] >> 16, filled[cell] & 0xFFFF
        count = counts[i, j]
        if symmetric and j:
            count += counts[j, i]
            counts[j, i] = 0
        counts[i, j] = 0
        if count and j:
            cells[found, 0], cells[found, 1], cells[found, 2] = i, j, count
            found += 1
            if symmetric and i != j:
                cells[found, 0], cells[found, 1], cells[found, 2] = j, i, count
                found += 1
    return found


@kernel()
def _read_neighbours(grid: np.ndarray, places: np.ndarray, step: int, neighbours: np.ndarray) -> None:
    for voxel in range(len(places)):
        neighbours[voxel] = grid[places[voxel] + np.uint64(step)]
