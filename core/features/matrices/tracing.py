"""From one cell of a matrix back to the voxels that it counts. Both give uint8 marks of the grid's shape."""

import numpy as np

from core.features.matrices.levels import GreyLevels


def pairs_in_cell(levels: GreyLevels, steps: np.ndarray, level: int, neighbour: int) -> np.ndarray:
    """1 on the voxels of that level with such a neighbour one of these steps away, and 2 on those neighbours."""
    marks = np.zeros(levels.grid.shape, np.uint8)
    starts = levels.places[levels.values == level].astype(np.int64)
    ends = starts[:, None] + steps
    paired = levels.grid.flat[ends] == neighbour
    marks.flat[ends[paired]] = 2
    marks.flat[starts[paired.any(1)]] = 1
    return marks


def runs_in_cell(
    levels: GreyLevels, steps: np.ndarray, level: int, shortest: int, longest: int
) -> np.ndarray:
    """1 on the runs of that level, along any of these steps, whose length is in that range."""
    marks = np.zeros(levels.grid.shape, np.uint8)
    places = levels.places[levels.values == level].astype(np.int64)
    for step in np.abs(steps):
        in_lines = places[np.argsort(places % step, kind="stable")]
        runs = np.cumsum(np.diff(in_lines, prepend=-step) != step)
        lengths = np.bincount(runs)[runs]
        marks.flat[in_lines[(lengths >= shortest) & (lengths <= longest)]] = 1
    return marks
