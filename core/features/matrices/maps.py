"""GLCM statistics of the window around every pixel, without building any window's matrix.

Most statistics are means, over a window's pairs, of some function of the two levels' sum or difference, so running
sums give them. The others need a histogram, which is updated as the window slides.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from core.base.kernels import kernel
from core.base.progress import checkpoint
from core.features.matrices.levels import ANGLES

# Sliding sums are kept in whole multiples of this, so that they never drift and flat windows give exactly 0.
_QUANTUM = 2.0**-40
_NO_SPREAD = 1e-9


def glcm_maps(levels: np.ndarray, statistics: Sequence[str], window: int) -> np.ndarray:
    """(statistic, row, column): that statistic of the symmetric GLCM, as the mean of the four directions.

    `levels` is a slice of up to 255 uint16 levels from 1. The window's side is odd, and it repeats the edge pixels.
    """
    padded = np.pad(levels, window // 2, "edge")
    maps = np.zeros((len(statistics), *levels.shape))
    for step in ANGLES.values():
        windows = _Windows(padded, step, window)
        for total, name in zip(maps, statistics, strict=True):
            checkpoint()
            total += _FORMULAS[name](windows)
    maps /= len(ANGLES)
    return maps


class _Windows:
    """The pairs of one direction. A window's pairs fill a rectangle of them."""

    def __init__(self, padded: np.ndarray, step: tuple[int, int], window: int) -> None:
        down, across = -step[0], step[1]
        height, width = padded.shape[0] - down, padded.shape[1] - abs(across)
        self.first = padded[down:, max(-across, 0) :][:, :width]
        self.second = padded[:height, max(across, 0) :][:, :width]
        self.highest = int(padded.max())
        self.rows, self.columns = window - down, window - abs(across)
        self.pairs = self.rows * self.columns
        self.shape = (height - self.rows + 1, width - self.columns + 1)

    @cached_property
    def sums(self) -> np.ndarray:
        return self.first + self.second

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.maximum(self.first, self.second) - np.minimum(self.first, self.second)

    def mean(self, codes: np.ndarray, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        means = np.empty(self.shape)
        table = function(np.arange(2.0 * self.highest + 1))
        _box_means(codes, table, self.rows, self.columns, np.zeros(codes.shape[1]), means)
        return means

    @cached_property
    def sum_mean(self) -> np.ndarray:
        return self.mean(self.sums, lambda total: total)

    @cached_property
    def sum_variance(self) -> np.ndarray:
        return self.mean(self.sums, np.square) - self.sum_mean**2

    @cached_property
    def sum_skew(self) -> np.ndarray:
        mean = self.sum_mean
        return self.mean(self.sums, lambda total: total**3) - mean * (3 * self.sum_variance + mean**2)

    @cached_property
    def gap_mean(self) -> np.ndarray:
        return self.mean(self.gaps, lambda gap: gap)

    @cached_property
    def contrast(self) -> np.ndarray:
        return self.mean(self.gaps, np.square)

    def prominence(self) -> np.ndarray:
        mean = self.sum_mean
        lower = mean * (4 * self.sum_skew + mean * (6 * self.sum_variance + mean**2))
        return self.mean(self.sums, lambda total: total**4) - lower

    def correlation(self) -> np.ndarray:
        spread = self.sum_variance + self.contrast
        return 1 - 2 * self.contrast / np.maximum(spread, _NO_SPREAD)

    def entropy(self, codes: np.ndarray, layers: int = 1) -> np.ndarray:
        shares = np.arange(layers * self.pairs + 1) / (layers * self.pairs)
        return self._slide(codes, np.zeros(2 * self.highest + 1, np.uint32), _bits(shares), layers)

    def over_cells(self, function: Callable[[np.ndarray], np.ndarray], greatest: bool = False) -> np.ndarray:
        """The sum, or the greatest, of a function of each cell's share of the symmetric matrix."""
        cells = self.gaps * np.uint16(self.highest + 1) + np.minimum(self.first, self.second)
        # A pair of equal levels fills one cell, and any other is split between two. The diagonal's counters
        # start further along, where the table has the values for them.
        shares = np.arange(self.pairs + 1) / self.pairs
        table = np.concatenate([function(shares / 2) * (1 if greatest else 2), function(shares)])
        counters = np.zeros((self.highest + 1) ** 2, np.uint32)
        counters[: self.highest + 1] = len(shares)
        return self._slide(cells, counters, table, 1, greatest)

    @cached_property
    def joint_entropy(self) -> np.ndarray:
        return self.over_cells(_bits)

    @cached_property
    def level_entropy(self) -> np.ndarray:
        both = np.stack([self.first, self.second], 1)
        return self.entropy(both.reshape(-1, both.shape[2]), layers=2)

    @cached_property
    def information(self) -> np.ndarray:
        information = 2 * self.level_entropy - self.joint_entropy
        return information * (information > _NO_SPREAD)

    def _slide(
        self, codes: np.ndarray, counters: np.ndarray, table: np.ndarray, layers: int, greatest: bool = False
    ) -> np.ndarray:
        out = np.empty(self.shape)
        whole = np.rint(table / _QUANTUM).astype(np.int64)
        gains = np.diff(whole, append=0)
        _slide(codes, counters, whole, gains, layers, layers * self.rows, self.columns, greatest, out)
        return out


def _bits(shares: np.ndarray) -> np.ndarray:
    return -shares * np.log2(np.maximum(shares, _QUANTUM))


_FORMULAS: dict[str, Callable[[_Windows], np.ndarray]] = {
    "Autocorrelation": lambda w: (w.sum_variance + w.sum_mean**2 - w.contrast) / 4,
    "ClusterProminence": _Windows.prominence,
    "ClusterShade": lambda w: w.sum_skew,
    "ClusterTendency": lambda w: w.sum_variance,
    "Contrast": lambda w: w.contrast,
    "Correlation": _Windows.correlation,
    "DifferenceAverage": lambda w: w.gap_mean,
    "DifferenceEntropy": lambda w: w.entropy(w.gaps),
    "DifferenceVariance": lambda w: w.contrast - w.gap_mean**2,
    "Id": lambda w: w.mean(w.gaps, lambda gap: 1 / (1 + gap)),
    "Idm": lambda w: w.mean(w.gaps, lambda gap: 1 / (1 + gap**2)),
    "Idmn": lambda w: w.mean(w.gaps, lambda gap: 1 / (1 + (gap / w.highest) ** 2)),
    "Idn": lambda w: w.mean(w.gaps, lambda gap: 1 / (1 + gap / w.highest)),
    "Imc1": lambda w: -w.information / np.maximum(w.level_entropy, _NO_SPREAD),
    "Imc2": lambda w: np.sqrt(-np.expm1(-2 * w.information)),
    "InverseVariance": lambda w: w.mean(w.gaps, lambda gap: (gap > 0) / np.maximum(gap, 1) ** 2),
    "JointAverage": lambda w: w.sum_mean / 2,
    "JointEnergy": lambda w: w.over_cells(np.square),
    "JointEntropy": lambda w: w.joint_entropy,
    "MaximumProbability": lambda w: w.over_cells(lambda share: share, greatest=True),
    "SumAverage": lambda w: w.sum_mean,
    "SumEntropy": lambda w: w.entropy(w.sums),
    "SumSquares": lambda w: (w.sum_variance + w.contrast) / 4,
}
STATISTICS = tuple(_FORMULAS)


@kernel()
def _box_means(
    codes: np.ndarray, table: np.ndarray, rows: int, columns: int, column_sums: np.ndarray, out: np.ndarray
) -> None:
    """The mean of `table[codes]` in every rectangle of that size."""
    for row in range(len(codes)):
        entering = codes[row]
        if row < rows:
            for x in range(len(entering)):
                column_sums[x] += table[entering[x]]
        else:
            leaving = codes[row - rows]
            for x in range(len(entering)):
                column_sums[x] += table[entering[x]] - table[leaving[x]]
        if row >= rows - 1:
            target = out[row - rows + 1]
            for x in range(len(target)):
                target[x] = 0
            for shift in range(columns):
                source = column_sums[shift:]
                for x in range(len(target)):
                    target[x] += source[x]
            for x in range(len(target)):
                target[x] /= rows * columns


@kernel()
def _slide(
    codes: np.ndarray,
    counters: np.ndarray,
    table: np.ndarray,
    gains: np.ndarray,
    layers: int,
    rows: int,
    columns: int,
    greatest: bool,
    out: np.ndarray,
) -> None:
    """The sum, or the greatest, of `table[count]` over the codes in each rectangle. `gains` are its steps."""
    width = codes.shape[1]
    for y in range(len(out)):
        strip, total = codes[y * layers :], 0
        for x in range(width + columns):
            if x >= columns:
                for row in range(rows):
                    code = strip[row, np.uint64(x - columns)]
                    counters[code] -= 1
                    total -= gains[counters[code]]
            if x >= width:
                continue
            for row in range(rows):
                code = strip[row, x]
                total += gains[counters[code]]
                counters[code] += 1
            if x >= columns - 1:
                if greatest:
                    total = 0
                    for row in range(rows):
                        for column in range(columns):
                            total = max(total, table[counters[strip[row, np.uint64(x - column)]]])
                out[y, x - columns + 1] = total * _QUANTUM
