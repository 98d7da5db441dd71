"""The bilateral filter, and the detail that wavelet shrinkage wins back from what it removed."""

from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel
from core.transforms.wavelet import Bands, dwt, inverse_dwt

_WAVELET = "db2"
_LEVELS = 2
_MEDIAN_OF_UNIT_NOISE = 0.6745
_RUN = 1024
_BELL_SIGMA = 0.204695


class Denoised(NamedTuple):
    """float32, in the image's own units."""

    bilateral: np.ndarray
    restored: np.ndarray
    """The bilateral image plus its shrunken residual: the method's result."""


def denoise(pixels: np.ndarray, spread: float = 2.0, tolerance: float = 0.06) -> Denoised:
    """`spread` is the spatial sigma in pixels; `tolerance` the grey sigma, as a share of the image's range."""
    grey_range = float(pixels.max()) - float(pixels.min())
    filtered = bilateral(pixels, spread, tolerance * grey_range or 1.0)
    return Denoised(filtered, filtered + bayes_shrink(np.subtract(pixels, filtered, dtype=np.float32)))


def bilateral(pixels: np.ndarray, spread: float, grey_sigma: float) -> np.ndarray:
    """Over a disc of two `spread`s' radius, with the image mirrored at its edges. float32."""
    reach = max(round(2 * spread), 1)
    gain = _BELL_SIGMA / grey_sigma
    padded = np.multiply(np.pad(pixels, reach, "reflect"), gain, dtype=np.float32, order="C")
    down, right = np.arange(reach + 1)[:, None], np.arange(-reach, reach + 1)
    steps, distances = down * padded.shape[1] + right, down**2 + right**2
    onward = (steps > 0) & (distances <= reach**2)
    nearness = np.exp(-distances[onward] / (2 * spread**2)).astype(np.float32)
    moves = np.empty_like(padded)
    _bilateral(padded.ravel(), steps[onward], nearness, np.empty((2, _RUN), np.float32), moves.ravel())
    filtered = moves[reach:-reach, reach:-reach] / np.float32(gain)
    filtered += pixels
    return filtered


def bayes_shrink(noisy: np.ndarray, levels: int = _LEVELS, noise: float | None = None) -> np.ndarray:
    """Soft-threshold each detail band at σ²/σ_w, with the noise σ from the finest diagonal band.

    Exact zeros, which a stripped background gives, count in no estimate.
    """
    tiled = dwt(noisy, _WAVELET)
    bands = Bands.of(tiled)
    if noise is None:
        sizes = np.abs(bands.HH[bands.HH != 0])
        noise = float(np.sort(sizes)[sizes.size // 2]) / _MEDIAN_OF_UNIT_NOISE if sizes.size else 0.0
    for band in bands[1:]:
        power = np.square(band, dtype=float).sum() / max(np.count_nonzero(band != 0), 1)
        threshold = float(noise**2 / np.sqrt(power - noise**2)) if power > noise**2 else np.inf
        band -= np.clip(band, -threshold, threshold)
    if levels > 1:
        bands.LL[:] = bayes_shrink(bands.LL, levels - 1, noise)
    return inverse_dwt(tiled, _WAVELET, noisy.shape)


@kernel(fastmath=True)
def _bilateral(
    flat: np.ndarray, steps: np.ndarray, nearness: np.ndarray, sums: np.ndarray, moves: np.ndarray
) -> None:
    """How far each value moves toward its neighbours, which lie these steps before and after it."""
    margin, pulls, weights = steps[-1], sums[0], sums[1]
    for start in range(margin, len(flat) - margin, _RUN):
        own, out = flat[start : min(start + _RUN, len(flat) - margin)], moves[start:]
        for x in range(len(own)):
            pulls[x], weights[x] = 0, 1
        for pair in range(len(steps)):
            after, before, near = flat[start + steps[pair] :], flat[start - steps[pair] :], nearness[pair]
            for x in range(len(own)):
                rise, fall = after[x] - own[x], before[x] - own[x]
                of_rise, of_fall = _bell(rise), _bell(fall)
                pulls[x] += near * (of_rise * rise + of_fall * fall)
                weights[x] += near * (of_rise + of_fall)
        for x in range(len(own)):
            out[x] = pulls[x] / weights[x]


@kernel(fastmath=True, inline="always")
def _bell(gap: float) -> float:
    """A Gaussian of sigma _BELL_SIGMA to 0.0006, in steps that vectorise. It ends at zero, four sigmas out."""
    root = max(np.float32(0.74176144) - gap * gap, np.float32(0))
    root = root * root + np.float32(0.45)
    root *= root
    root *= root
    return root * root - np.float32(0.45**8)  # type: ignore[return-value]
