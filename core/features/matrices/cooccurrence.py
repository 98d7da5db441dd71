"""Statistics of co-occurrence matrices (GLCM), and of the grey-level differences (GLDS) that they hold."""

import math
from collections.abc import Sequence

import numpy as np

from core.base.errors import UserError
from core.base.kernels import kernel
from core.features.matrices.counting import Matrix

_JOINT = (
    "Autocorrelation",
    "Correlation",
    "Imc1",
    "Imc2",
    "JointAverage",
    "JointEnergy",
    "JointEntropy",
    "MaximumProbability",
    "SumSquares",
    "Moment1",
    "Moment3",
)
_SUMS = ("ClusterProminence", "ClusterShade", "ClusterTendency", "SumAverage", "SumEntropy")
_DIFFERENCES = (
    "Contrast",
    "DifferenceAverage",
    "DifferenceEnergy",
    "DifferenceEntropy",
    "DifferenceVariance",
    "Id",
    "Idm",
    "Idmn",
    "Idn",
    "InverseVariance",
    "Moment4",
)
STATISTICS = (*_JOINT, *_SUMS, *_DIFFERENCES)
"""PyRadiomics' names where it has one. Entropies are in bits. Moment n is the mean of (i − j)ⁿ."""


def cooccurrence_statistics(matrices: Sequence[Matrix]) -> np.ndarray:
    """A row for each matrix and a column for each of STATISTICS.

    A matrix with no pairs, from a region too thin in that direction, gets the mean of the others.
    """
    table = np.empty((len(matrices), len(STATISTICS)))
    filled = [len(matrix.cells) > 0 for matrix in matrices]
    if not any(filled):
        raise UserError("the mask is too small: no two of its pixels are neighbours")
    for matrix, row in zip(matrices, table, strict=True):
        if len(matrix.cells):
            _describe(matrix.cells, matrix.rows, np.zeros((4, 2 * matrix.rows + 1)), row)
    if not all(filled):
        table[np.logical_not(filled)] = table[filled].mean(0)
    return table


@kernel()
def _describe(cells: np.ndarray, levels: int, margins: np.ndarray, out: np.ndarray) -> None:
    firsts, seconds, sums, gaps = margins[0], margins[1], margins[2], margins[3]
    pairs = squares = bits = products = skew = cubes = peak = 0.0
    for cell in range(len(cells)):
        i, j, count = cells[cell, 0], cells[cell, 1], float(cells[cell, 2])
        firsts[i] += count
        seconds[j] += count
        sums[i + j] += count
        gaps[abs(i - j)] += count
        pairs += count
        squares += count * count
        if count > 1:
            bits += count * math.log2(count)
        products += count * (i * j)
        skew += count * (i - j)
        cubes += count * ((i - j) * (i - j) * (i - j))
        peak = max(peak, count)

    mean_i, variance_i, _, _, entropy_i, _ = _moments(firsts, pairs)
    _, variance_j, _, _, entropy_j, _ = _moments(seconds, pairs)
    mean_sum, tendency, shade, prominence, sum_entropy, _ = _moments(sums, pairs)
    mean_gap, gap_variance, _, _, gap_entropy, gap_energy = _moments(gaps, pairs)
    entropy = (pairs * math.log2(pairs) - bits) / pairs
    information = max(entropy_i + entropy_j - entropy, 0.0)
    spread = math.sqrt(variance_i * variance_j)

    contrast = inverse = inverse_square = scaled_square = scaled = inverse_variance = fourth = 0.0
    for gap in range(levels):
        share = gaps[gap] / pairs
        contrast += share * (gap * gap)
        fourth += share * (gap * gap * gap * gap)
        inverse += share / (1 + gap)
        inverse_square += share / (1 + gap * gap)
        scaled += share / (1 + gap / levels)
        scaled_square += share / (1 + gap * gap / (levels * levels))
        inverse_variance += share / (gap * gap) if gap else 0.0

    values = (
        products / pairs,
        (tendency - variance_i - variance_j) / (2 * spread) if spread else 1.0,
        -information / max(entropy_i, entropy_j) if information else 0.0,
        math.sqrt(1 - math.exp(-2 * information)),
        mean_i,
        squares / (pairs * pairs),
        entropy,
        peak / pairs,
        variance_i,
        skew / pairs,
        cubes / pairs,
        prominence,
        shade,
        tendency,
        mean_sum,
        sum_entropy,
        contrast,
        mean_gap,
        gap_energy,
        gap_entropy,
        gap_variance,
        inverse,
        inverse_square,
        scaled_square,
        scaled,
        inverse_variance,
        fourth,
    )
    for index in range(len(values)):
        out[index] = values[index]


@kernel()
def _moments(counts: np.ndarray, total: float) -> tuple[float, float, float, float, float, float]:
    """A histogram's mean, its second to fourth central moments, its entropy and its energy."""
    mean = second = third = fourth = entropy = energy = 0.0
    for value in range(len(counts)):
        mean += value * counts[value]
    mean /= total
    for value in range(len(counts)):
        if counts[value]:
            share, offset = counts[value] / total, value - mean
            second += share * offset * offset
            third += share * offset * offset * offset
            fourth += share * offset * offset * offset * offset
            entropy -= share * math.log2(share)
            energy += share * share
    return mean, second, third, fourth, entropy, energy
