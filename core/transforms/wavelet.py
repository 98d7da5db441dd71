"""The 2D discrete wavelet transform with orthogonal wavelets. It equals PyWavelets' "periodization" mode."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pywt

from core.transforms.separable import Mixing, mix


class Bands(NamedTuple):
    """Named by the filter along the rows, then down the columns: LH holds the horizontal edges."""

    LL: np.ndarray
    LH: np.ndarray
    HL: np.ndarray
    HH: np.ndarray

    @classmethod
    def of(cls, tiled: np.ndarray) -> "Bands":
        """Views of the quarters of `dwt`'s result."""
        rows, columns = tiled.shape[0] // 2, tiled.shape[1] // 2
        return cls(
            tiled[:rows, :columns], tiled[rows:, :columns], tiled[:rows, columns:], tiled[rows:, columns:]
        )


def dwt(pixels: np.ndarray, wavelet: str) -> np.ndarray:
    """One level, as float32 with the four bands tiled. An odd side gains a row or column."""
    return mix(pixels, *(_analysis(wavelet, side) for side in pixels.shape))


def inverse_dwt(tiled: np.ndarray, wavelet: str, shape: tuple[int, ...]) -> np.ndarray:
    return mix(tiled, *(_synthesis(wavelet, side) for side in shape))


def decompose(pixels: np.ndarray, wavelet: str, levels: int) -> list[Bands]:
    """Finest level first. Each splits the LL band of the one before."""
    found = []
    for _ in range(levels):
        found.append(Bands.of(dwt(pixels, wavelet)))
        pixels = found[-1].LL
    return found


def _filter_matrix(wavelet: str, even_length: int) -> tuple[np.ndarray, np.ndarray]:
    """The samples and weights of each low-pass coefficient, then of each high-pass one."""
    filters = np.array(pywt.Wavelet(wavelet).filter_bank[:2])
    taps = filters.shape[1]
    samples = (np.arange(0, even_length, 2)[:, None] + taps // 2 - np.arange(taps)) % even_length
    return np.tile(samples, (2, 1)), np.repeat(filters, even_length // 2, 0)


@lru_cache(maxsize=64)
def _analysis(wavelet: str, length: int) -> Mixing:
    samples, weights = _filter_matrix(wavelet, length + length % 2)
    return Mixing.of(np.minimum(samples, length - 1), weights)


@lru_cache(maxsize=64)
def _synthesis(wavelet: str, length: int) -> Mixing:
    """The transpose of the analysis, which is its inverse."""
    samples, weights = _filter_matrix(wavelet, length + length % 2)
    by_sample = np.argsort(samples, axis=None, kind="stable").reshape(samples.shape)[:length]
    return Mixing.of(by_sample // samples.shape[1], weights.take(by_sample))
