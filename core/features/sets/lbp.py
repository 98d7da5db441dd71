"""Histograms of local binary patterns over the whole slice."""

from math import ceil
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.features.catalogue import FeatureSet
from core.imaging.sample import Sample
from core.transforms.intensity import to_bytes
from core.transforms.lbp_variants import Points, Radius, Uniform, VariantSetting, interior

Size = Annotated[
    int, Meta(description="The side of the square that the slice is resized to.", ge=20, le=2048)
]


class Lbp(FeatureSet, frozen=True):
    """The share of pixels with each of the 256 codes of classic LBP, nLBP or αLBP."""

    name: ClassVar[str] = "lbp"
    title: ClassVar[str] = "LBP histogram"
    rank: ClassVar[int] = 10

    variant: VariantSetting = "classic"
    size: Size = 256

    @property
    def uses_mask(self) -> bool:
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        family = "lbp" if self.variant == "classic" else self.variant.replace("-", "")
        return [f"{family}_{code:03}" for code in range(256)]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.transforms.lbp import lbp_histogram

        counts = lbp_histogram(square_bytes(sample, self.size), self.variant)
        return counts / counts.sum()


class CircularLbp(FeatureSet, frozen=True):
    """The histogram of the textbook LBP(P, R), whose neighbours lie on a circle."""

    name: ClassVar[str] = "circular-lbp"
    title: ClassVar[str] = "Circular LBP histogram"
    rank: ClassVar[int] = 60

    points: Points = 8
    radius: Radius = 1.0
    uniform: Uniform = True
    size: Size = 256

    @property
    def _codes(self) -> int:
        return self.points + 2 if self.uniform else 2**self.points

    @property
    def uses_mask(self) -> bool:
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        family = f"{'u' if self.uniform else 'c'}lbpP{self.points}R{self.radius:g}"
        return [f"{family}_{code:03}" for code in range(self._codes)]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.transforms.circular_lbp import circular_codes

        codes = circular_codes(square_bytes(sample, self.size), self.points, self.radius, self.uniform)
        whole = codes[interior(codes.shape, (ceil(self.radius),) * 2)]
        return np.bincount(whole.ravel(), minlength=self._codes) / whole.size


def square_bytes(sample: Sample, size: int) -> np.ndarray:
    from core.transforms.resizing import resize_bytes

    return resize_bytes(to_bytes(sample.image), (size, size))
