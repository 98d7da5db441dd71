"""The Log-Gabor edge-orientation histogram."""

from itertools import product
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.features.catalogue import FeatureSet
from core.features.sets.lbp import Size, square_bytes
from core.imaging.sample import Sample

Orientations = Annotated[int, Meta(description="How many angles, spread over 180°.", ge=2, le=8)]

_SHORTEST_WAVELENGTH = 3.0
_SCALE_STEP = 1.6


class LogGabor(FeatureSet, frozen=True):
    """At each scale and in each cell of a grid, the share of pixels whose strongest edge has each angle."""

    name: ClassVar[str] = "log-gabor"
    title: ClassVar[str] = "Log-Gabor edge histogram"
    rank: ClassVar[int] = 61

    scales: Annotated[int, Meta(description="Wavelengths, from 3 pixels up by 1.6 times.", ge=1, le=6)] = 4
    orientations: Orientations = 6
    grid: Annotated[int, Meta(description="Cells along each side.", ge=1, le=8)] = 4
    size: Size = 128

    @property
    def uses_mask(self) -> bool:
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        places = product(*map(range, (self.scales, self.grid, self.grid, self.orientations)))
        return [
            f"loggabor_s{scale + 1}r{row}c{column}_{180 * turn // self.orientations}"
            for scale, row, column, turn in places
        ]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.transforms.log_gabor import edge_orientations

        grey = square_bytes(sample, self.size)
        strips = np.arange(self.size) * self.grid // self.size
        labels = self.orientations + 1
        first_bins = (strips[:, None] * self.grid + strips) * labels
        shares = []
        for scale in range(self.scales):
            found = edge_orientations(grey, _SHORTEST_WAVELENGTH * _SCALE_STEP**scale, self.orientations)
            counts = np.bincount((first_bins + found).ravel(), minlength=self.grid**2 * labels).reshape(
                -1, labels
            )
            shares.append(counts[:, 1:] / counts.sum(1, keepdims=True))
        return np.ravel(shares)
