"""Log-Gabor filters, which have no response to a constant. Angles run as in `gabor`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import fft

from core.base.progress import checkpoint
from core.transforms.intensity import unit_range

# The ratio of the radial sigma to the centre frequency: about an octave and a half.
_BANDWIDTH = 0.65
_ANGULAR_SIGMA = np.radians(20)
# Below this share of the grey range a response is rounding or noise, and has no direction.
_FAINTEST_EDGE = 0.002


def log_gabor_bank(pixels: np.ndarray, wavelength: float, angles: Sequence[float]) -> np.ndarray:
    """The magnitude of each response, as a share of the grey range: float32 (angle, row, column)."""
    # The transform is periodic. A mirrored margin keeps opposite edges from meeting.
    margin = int(np.ceil(wavelength))
    margins = [
        (margin, fft.next_fast_len(side + 2 * margin, real=True) - side - margin) for side in pixels.shape
    ]
    spectrum = fft.fft2(np.pad(unit_range(pixels), margins, "symmetric"))
    spectrum *= _ring(spectrum.shape, wavelength)
    height, width = pixels.shape
    magnitudes = np.empty((len(angles), height, width), np.float32)
    for angle, magnitude in zip(angles, magnitudes, strict=True):
        checkpoint()
        response = fft.ifft2(spectrum * _wedge(spectrum.shape, angle), overwrite_x=True)
        np.abs(response[margin : margin + height, margin : margin + width], out=magnitude)
    return magnitudes


def edge_orientations(pixels: np.ndarray, wavelength: float, count: int) -> np.ndarray:
    """Which of `count` evenly spread angles answers most at each pixel, from 1; 0 where there is no edge."""
    strongest = np.full(pixels.shape, _FAINTEST_EDGE, np.float32)
    orientations = np.zeros(pixels.shape, np.uint8)
    for label, magnitude in enumerate(log_gabor_bank(pixels, wavelength, spread_angles(count)), start=1):
        np.maximum(orientations, (magnitude > strongest) * np.uint8(label), out=orientations)
        np.maximum(strongest, magnitude, out=strongest)
    return orientations


def spread_angles(count: int) -> list[float]:
    return [180 * index / count for index in range(count)]


def _frequencies(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Cycles a pixel, upward and rightward."""
    return -fft.fftfreq(shape[0]).astype(np.float32)[:, None], fft.fftfreq(shape[1]).astype(np.float32)


@lru_cache(maxsize=8)
def _ring(shape: tuple[int, int], wavelength: float) -> np.ndarray:
    radii = np.hypot(*_frequencies(shape))
    with np.errstate(divide="ignore"):
        return _bell(np.log(radii * wavelength) / np.log(_BANDWIDTH))


@lru_cache(maxsize=32)
def _wedge(shape: tuple[int, int], angle: float) -> np.ndarray:
    turns = (np.arctan2(*_frequencies(shape)) - np.radians(angle) + np.pi) % (2 * np.pi) - np.pi
    return _bell(turns / _ANGULAR_SIGMA)


def _bell(sigmas: np.ndarray) -> np.ndarray:
    """Cut to zero far out, since denormal numbers would slow the transform many times over."""
    return np.where(np.abs(sigmas) < 5, np.exp(-0.5 * sigmas**2), 0).astype(np.float32)
