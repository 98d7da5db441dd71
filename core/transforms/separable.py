"""Linear filters that work on rows and then on columns. Resizing, blurs, wavelets and Gabor are all such."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from core.base.kernels import kernel
from core.transforms.intensity import kernel_input

_TAPS_AT_ONCE = 4
_ROWS_AT_ONCE = 16


class Mixing(NamedTuple):
    """A sparse matrix: each new row is a weighted sum of a few old ones."""

    sources: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, sources: np.ndarray, weights: np.ndarray) -> Self:
        """From (new row, tap) indices of old rows, and weights that broadcast to them."""
        spare = ((0, 0), (0, -sources.shape[1] % _TAPS_AT_ONCE))
        return cls(
            np.pad(sources, spare, "edge").astype(np.int32, order="C"),
            np.pad(np.broadcast_to(weights, sources.shape), spare).astype(np.float32, order="C"),
        )

    @classmethod
    def sliding(cls, taps: np.ndarray, length: int) -> Self:
        """Correlation with an odd number of taps, over an axis that is mirrored at its ends."""
        mirrored = np.pad(np.arange(length), len(taps) // 2, "symmetric")
        return cls.of(np.lib.stride_tricks.sliding_window_view(mirrored, len(taps)), taps)


def mix_and_turn(pixels: np.ndarray, mixing: Mixing) -> np.ndarray:
    """The transpose of the mixed rows, as float32. A second call mixes the columns and turns it back."""
    turned = np.empty((pixels.shape[1], len(mixing.sources)), np.float32)
    block = np.empty((_ROWS_AT_ONCE, pixels.shape[1] + _ROWS_AT_ONCE), np.float32)
    _mix_and_turn(kernel_input(pixels), *mixing, block, turned)
    return turned


def mix(pixels: np.ndarray, down: Mixing, across: Mixing) -> np.ndarray:
    return mix_and_turn(mix_and_turn(pixels, down), across)


def gaussian_taps(sigma: float) -> np.ndarray:
    """Out to three sigmas, summing to 1."""
    reach = int(np.ceil(3 * sigma))
    taps = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2) if reach else np.ones(1)
    return taps / taps.sum()


def smooth(pixels: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur, as float32."""
    return mix(pixels, *(_blur(sigma, side) for side in pixels.shape))


@lru_cache(maxsize=64)
def _blur(sigma: float, length: int) -> Mixing:
    return Mixing.sliding(gaussian_taps(sigma), length)


@kernel(fastmath={"contract"})
def _mix_and_turn(
    pixels: np.ndarray, sources: np.ndarray, weights: np.ndarray, block: np.ndarray, turned: np.ndarray
) -> None:
    width = pixels.shape[1]
    for top in range(0, len(sources), _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, len(sources) - top)
        for row in range(rows):
            line, source, weight = block[row], sources[top + row], weights[top + row]
            for x in range(width):
                line[x] = 0
            for tap in range(0, len(source), _TAPS_AT_ONCE):
                a, b = pixels[source[tap]], pixels[source[tap + 1]]
                c, d = pixels[source[tap + 2]], pixels[source[tap + 3]]
                of_a, of_b, of_c, of_d = weight[tap], weight[tap + 1], weight[tap + 2], weight[tap + 3]
                for x in range(width):
                    line[x] += of_a * a[x] + of_b * b[x] + of_c * c[x] + of_d * d[x]
        first = np.uint64(top)
        for x in range(width):
            if rows == _ROWS_AT_ONCE:  # A fixed count unrolls.
                for row in range(_ROWS_AT_ONCE):
                    turned[x, first + np.uint64(row)] = block[row, x]
            else:
                for row in range(rows):
                    turned[x, first + np.uint64(row)] = block[row, x]
