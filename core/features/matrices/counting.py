"""Texture matrices. Each has a row a grey level, and keeps only its filled cells, so that thousands of levels
cost no more than the voxels that have them."""

from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel
from core.base.progress import checkpoint
from core.features.matrices.levels import GreyLevels

# Neighbours are summed for this many voxels at a time, so that the sums stay in the processor's cache.
_STRETCH = np.uint64(1024)
# A stretch also ends before this many places outside the region.
_GAP = np.uint64(32)
# One number holds three sums over up to 26 neighbours: their levels, how many there are, how many are alike.
_PRESENT = 1 << 17
_ALIKE = 1 << 22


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
    for step in levels.steps * levels.distance:
        _read_neighbours(levels.grid.ravel(), levels.places, step, tally.columns)
        matrices.append(tally.count(symmetric))
    return matrices


def run_lengths(levels: GreyLevels) -> list[Matrix]:
    """The GLRLM of each direction: how many unbroken lines of level i are j voxels long."""
    longest = max(levels.grid.shape)
    reaching = np.zeros((levels.highest + 1, longest + 2), np.int32)
    voxels = np.bincount(levels.values)
    behind, links = np.zeros(levels.grid.size, np.uint16), np.empty_like(levels.places)
    matrices = []
    for step in np.abs(levels.steps).astype(np.uint64):
        checkpoint()
        reaching[:, 1] = voxels
        cells = np.empty((min(len(links), reaching.size), 3), np.int32)
        found = _count_runs(levels.grid.ravel(), levels.places, step, links, behind, reaching, cells)
        matrices.append(Matrix(cells[:found], levels.highest, longest))
    return matrices


def size_zones(levels: GreyLevels) -> Matrix:
    """The GLSZM: how many patches of level i, joined at sides or corners, have j voxels."""
    zones = np.empty(len(levels.places), np.int64)
    found = _flood_zones(
        levels.grid.flatten(), levels.places, levels.steps, np.empty_like(levels.places), zones
    )
    kinds, counts = np.unique(zones[:found], return_counts=True)
    cells = np.empty((len(kinds), 3), np.int32)
    cells[:, 0], cells[:, 1], cells[:, 2] = kinds & 0xFFFF, kinds >> 16, counts
    return Matrix(cells, levels.highest, int(cells[-1, 1]))


class Tones(NamedTuple):
    """The NGTDM, indexed by grey level."""

    counts: np.ndarray
    differences: np.ndarray
    """The summed distance of that level's voxels from the mean of their neighbours."""


def neighbourhoods(levels: GreyLevels) -> tuple[Matrix, Tones]:
    """The GLDM (how many voxels of level i have j − 1 neighbours of the same level) and the NGTDM."""
    steps = np.abs(levels.steps)
    tally = _Tally(levels, 2 * len(steps) + 1)
    tones = Tones(np.zeros(levels.highest + 1), np.zeros(levels.highest + 1))
    _survey(levels.grid.ravel(), levels.places, steps, np.empty(_STRETCH, np.uint32), tally.columns, *tones)
    return tally.count(), tones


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


@kernel()
def _count_runs(
    grid: np.ndarray,
    places: np.ndarray,
    step: int,
    links: np.ndarray,
    behind: np.ndarray,
    reaching: np.ndarray,
    cells: np.ndarray,
) -> int:
    """Fills `cells` and says how many there are. Only the voxels that continue a run need any work.

    `reaching[level, n]` counts the voxels that are the n-th of their run, so the runs of at least that length.
    It comes with all voxels as firsts. It and `behind` are left as zeros.
    """
    linked = np.uint64(0)
    for here in places:
        links[linked] = here + step
        linked += np.uint64(grid[here] == grid[here + step])
    for here in links[:linked]:
        behind[here] = behind[here - step] + 1
        reaching[grid[here], np.uint64(behind[here] + 1)] += 1
    for here in links[:linked]:
        behind[here] = 0
    found = 0
    for level in range(1, len(reaching)):
        counts, stop = reaching[level], 2
        while counts[stop]:
            counts[1] -= counts[stop]
            stop += 1
        for length in range(1, stop):
            if counts[length] > counts[length + 1]:
                cells[found, 0], cells[found, 1] = level, length
                cells[found, 2] = counts[length] - counts[length + 1]
                found += 1
            counts[length] = 0
    return found


@kernel()
def _flood_zones(
    grid: np.ndarray, places: np.ndarray, steps: np.ndarray, queue: np.ndarray, zones: np.ndarray
) -> int:
    """Wipes the grid zone by zone, notes each as `size << 16 | level`, and says how many there were."""
    found = 0
    for start in places:
        level = grid[start]
        if not level:
            continue
        grid[start] = 0
        queue[0] = start
        done, size = 0, 1
        while done < size:
            here = queue[done]
            done += 1
            for step in steps:
                for near in (here + np.uint64(step), here - np.uint64(step)):
                    if grid[near] == level:
                        grid[near] = 0
                        queue[size] = near
                        size += 1
        zones[found] = size << 16 | level
        found += 1
    return found


@kernel()
def _survey(
    grid: np.ndarray,
    places: np.ndarray,
    steps: np.ndarray,
    sums: np.ndarray,
    dependence: np.ndarray,
    counts: np.ndarray,
    differences: np.ndarray,
) -> None:
    voxel = 0
    while voxel < len(places):
        first = np.int64(places[voxel])
        last = voxel
        while last + 1 < len(places) and places[last + 1] < min(
            places[last] + _GAP, places[voxel] + _STRETCH
        ):
            last += 1
        length = np.int64(places[last]) + 1 - first
        own = grid[first:]
        for at in range(length):
            sums[at] = 0
        for index in range(2 * len(steps)):
            near = grid[first + steps[index >> 1] * (1 - 2 * (index & 1)) :]
            for at in range(length):
                sums[at] += near[at] + (_PRESENT if near[at] else 0) + (_ALIKE if near[at] == own[at] else 0)
        while voxel <= last:
            offset = places[voxel] - np.uint64(first)
            level, packed = own[offset], sums[offset]
            total, present = packed & (_PRESENT - 1), (packed & (_ALIKE - 1)) // _PRESENT
            dependence[voxel] = packed // _ALIKE + 1
            counts[level] += 1
            if present:
                differences[level] += abs(level - total / present)
            voxel += 1
