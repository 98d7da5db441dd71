"""Responses of oriented filters."""

from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.features.sets.log_gabor import Orientations
from core.features.sets.mmtf import Wavelength
from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View
from core.views.colours import default_window

_GROUP = "Wavelet and Gabor"


def _reduced(image: Slice) -> np.ndarray:
    """At MMTF's working size, so that a wavelength means the same here as there."""
    from core.transforms.resizing import WORKING_SIZE, fitted, resize

    return resize(image.pixels, fitted(image.pixels.shape, WORKING_SIZE))


class _Oriented(View, frozen=True):
    group: ClassVar[str] = _GROUP

    angle: Annotated[
        int, Meta(description="Where the grey values vary, in degrees. 0 finds upright edges.", ge=0, le=179)
    ] = 0
    wavelength: Wavelength = 8.0

    def caption(self) -> str:
        return f"{self.title}, {self.angle}°, λ {self.wavelength:g}"

    def render(self, image: Slice) -> Picture:
        (magnitude,) = self._bank(_reduced(image))
        return Picture(magnitude, Shading.HEAT, (0, default_window(magnitude)[1]))

    def _bank(self, pixels: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class GaborView(_Oriented, frozen=True):
    """The magnitude of a complex Gabor filter's response."""

    name: ClassVar[str] = "gabor"
    title: ClassVar[str] = "Gabor"
    rank: ClassVar[int] = 41

    def _bank(self, pixels: np.ndarray) -> np.ndarray:
        from core.transforms.gabor import gabor_bank

        return gabor_bank(pixels, self.wavelength, [self.angle])


class LogGaborView(_Oriented, frozen=True):
    """The magnitude of a Log-Gabor filter's response, as a share of the slice's range."""

    name: ClassVar[str] = "log-gabor"
    title: ClassVar[str] = "Log-Gabor"
    rank: ClassVar[int] = 42

    def _bank(self, pixels: np.ndarray) -> np.ndarray:
        from core.transforms.log_gabor import log_gabor_bank

        return log_gabor_bank(pixels, self.wavelength, [self.angle])


class EdgeOrientationView(View, frozen=True):
    """The angle whose Log-Gabor filter answers most at each pixel."""

    name: ClassVar[str] = "edge-orientation"
    title: ClassVar[str] = "Edge orientation"
    group: ClassVar[str] = _GROUP
    rank: ClassVar[int] = 43

    orientations: Orientations = 6
    wavelength: Wavelength = 8.0

    def render(self, image: Slice) -> Picture:
        from core.transforms.log_gabor import edge_orientations, spread_angles

        labels = edge_orientations(_reduced(image), self.wavelength, self.orientations)
        names = tuple(f"{angle:.0f}°" for angle in spread_angles(self.orientations))
        return Picture(labels, Shading.LABELS, label_names=names)
