"""Local binary patterns: the nine square-grid variants."""

import numpy as np

from core.base.kernels import kernel
from core.transforms.intensity import kernel_input
from core.transforms.lbp_variants import PATTERNS, REACH

CODES = 256
_PAIRS = {variant: np.array(pattern.pairs) for variant, pattern in PATTERNS.items()}
# Pixels coded at a time: few enough to stay in the fastest cache for all eight bits.
_RUN = 4096


def lbp_codes(pixels: np.ndarray, variant: str = "classic") -> np.ndarray:
    """uint8, of the image's shape. Pixels without a whole neighbourhood get 0."""
    codes = np.zeros(pixels.shape, np.uint8)
    _compare(kernel_input(pixels), _PAIRS[variant], *REACH[variant], codes)
    return codes


def lbp_histogram(pixels: np.ndarray, variant: str = "classic") -> np.ndarray:
    """How many of the pixels with a whole neighbourhood have each of the 256 codes."""
    counts = count_bytes(lbp_codes(pixels, variant))
    (height, width), (rows, columns) = pixels.shape, REACH[variant]
    counts[0] -= pixels.size - max(height - 2 * rows, 0) * max(width - 2 * columns, 0)
    return counts


@kernel()
def _compare(pixels: np.ndarray, pairs: np.ndarray, rows: int, columns: int, codes: np.ndarray) -> None:
    height, width = pixels.shape
    if height <= 2 * rows or width <= 2 * columns:
        return
    # As one long row the loops vectorise fully; the side margins, which wrap, are cleared afterwards.
    flat, flat_codes = pixels.reshape(-1), codes.reshape(-1)
    margin = rows * width + columns
    for start in range(margin, flat.size - margin, _RUN):
        run = flat_codes[start : min(start + _RUN, flat.size - margin)]
        for bit in range(len(pairs)):
            first = flat[start + pairs[bit, 0, 0] * width + pairs[bit, 0, 1] :]
            second = flat[start + pairs[bit, 1, 0] * width + pairs[bit, 1, 1] :]
            for index in range(len(run)):
                run[index] = 2 * run[index] + (first[index] > second[index])
    for row in range(height):
        for column in range(columns):
            codes[row, column] = codes[row, width - 1 - column] = 0


@kernel()
def count_bytes(values: np.ndarray) -> np.ndarray:
    """The 256-bin histogram of a contiguous 2D uint8 array."""
    flat = values.reshape(-1)
    # Equal neighbours would each wait for the other's increment, so they count in separate tables.
    tables = np.zeros((8, CODES + 8), np.uint32)
    for group in range(flat.size // 8):
        for lane in range(8):
            tables[lane, flat[8 * group + lane]] += 1
    for index in range(flat.size - flat.size % 8, flat.size):
        tables[0, flat[index]] += 1
    counts = np.zeros(CODES, np.int64)
    for lane in range(8):
        for code in range(CODES):
            counts[code] += tables[lane, code]
    return counts
