"""Statistics of the matrices whose columns are sizes: run lengths, zone sizes and dependence counts."""

import math
from collections.abc import Sequence

import numpy as np

from core.base.kernels import kernel
from core.features.matrices.counting import Matrix

STATISTICS = (
    "Small",
    "Large",
    "Low",
    "High",
    "SmallLow",
    "SmallHigh",
    "LargeLow",
    "LargeHigh",
    "LevelNonUniformity",
    "LevelNonUniformityNormalized",
    "SizeNonUniformity",
    "SizeNonUniformityNormalized",
    "LevelVariance",
    "SizeVariance",
    "Entropy",
    "Percentage",
)
"""The first eight are emphases: means of size² (Large), level² (High), their inverses and their products."""


def emphasis_statistics(matrices: Sequence[Matrix]) -> np.ndarray:
    """A row for each matrix and a column for each of STATISTICS."""
    table = np.empty((len(matrices), len(STATISTICS)))
    for matrix, row in zip(matrices, table, strict=True):
        _describe(matrix.cells, np.zeros(matrix.rows + 1), np.zeros(matrix.columns + 1), row)
    return table


@kernel()
def _describe(cells: np.ndarray, by_level: np.ndarray, by_size: np.ndarray, out: np.ndarray) -> None:
    total = levels = voxels = level_squares = size_squares = bits = 0.0
    for cell in range(len(cells)):
        level, size, count = cells[cell, 0], cells[cell, 1], float(cells[cell, 2])
        total += count
        levels += count * level
        voxels += count * size
        # What this cell adds to the square of its row's sum, and of its column's.
        level_squares += count * (2 * by_level[level] + count)
        size_squares += count * (2 * by_size[size] + count)
        by_level[level] += count
        by_size[size] += count
        if count > 1:
            bits += count * math.log2(count)

    for index in range(len(out)):
        out[index] = 0
    for cell in range(len(cells)):
        level, size, share = float(cells[cell, 0]), float(cells[cell, 1]), cells[cell, 2] / total
        high, large = level * level, size * size
        low, small = 1 / high, 1 / large
        out[0] += share * small
        out[1] += share * large
        out[2] += share * low
        out[3] += share * high
        out[4] += share * small * low
        out[5] += share * small * high
        out[6] += share * large * low
        out[7] += share * large * high
        out[12] += share * (level - levels / total) * (level - levels / total)
        out[13] += share * (size - voxels / total) * (size - voxels / total)
    out[8], out[9] = level_squares / total, level_squares / (total * total)
    out[10], out[11] = size_squares / total, size_squares / (total * total)
    out[14] = (total * math.log2(total) - bits) / total
    out[15] = total / voxels
