"""Gabor filters.

An angle is the direction in which the grey values vary, anticlockwise on screen: 0 answers to upright stripes.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.base.progress import checkpoint
from core.transforms.separable import Mixing, gaussian_taps, mix_and_turn

SIGMA_PER_WAVELENGTH = 0.56
"""The envelope of a filter one octave wide."""


def gabor_bank(pixels: np.ndarray, wavelength: float, angles: Sequence[int]) -> np.ndarray:
    """The magnitude of each complex response: float32 (angle, row, column). Angles are degrees below 180."""
    height, width = pixels.shape
    magnitudes = np.empty((len(angles), height, width), np.float32)
    # A round envelope makes the filter separable, and θ and 180° − θ share their four real products.
    for acute in {min(angle, 180 - angle) for angle in angles}:
        checkpoint()
        down = _waves(wavelength, np.sin(np.radians(acute)), height)
        across = _waves(wavelength, np.cos(np.radians(acute)), width)
        (cos_cos, cos_sin), (sin_cos, sin_sin) = (
            [mix_and_turn(turned, wave) for wave in across]
            for turned in (mix_and_turn(pixels, wave) for wave in down)
        )
        for angle, magnitude in zip(angles, magnitudes, strict=True):
            if angle == acute:
                _modulus(cos_cos + sin_sin, cos_sin - sin_cos, magnitude)
            elif angle == 180 - acute:
                _modulus(cos_cos - sin_sin, cos_sin + sin_cos, magnitude)
    return magnitudes


def gabor_reach(wavelength: float) -> int:
    """How many pixels away a response is influenced."""
    return len(gaussian_taps(SIGMA_PER_WAVELENGTH * wavelength)) // 2


def _modulus(real: np.ndarray, imaginary: np.ndarray, out: np.ndarray) -> None:
    real *= real
    imaginary *= imaginary
    np.sqrt(np.add(real, imaginary, out=out), out=out)


@lru_cache(maxsize=64)
def _waves(wavelength: float, share: float, length: int) -> tuple[Mixing, Mixing]:
    """The cosine and the sine under the envelope, along an axis that gets that share of the frequency."""
    envelope = gaussian_taps(SIGMA_PER_WAVELENGTH * wavelength)
    phases = 2 * np.pi * share / wavelength * (np.arange(len(envelope)) - len(envelope) // 2)
    return Mixing.sliding(envelope * np.cos(phases), length), Mixing.sliding(
        envelope * np.sin(phases), length
    )
