"""Local binary pattern codes, at the slice's own resolution."""

from math import ceil
from typing import ClassVar

from core.imaging.volume import Slice
from core.transforms.intensity import to_bytes
from core.transforms.lbp_variants import PATTERNS, REACH, Points, Radius, Uniform, VariantSetting, interior
from core.views.catalogue import Picture, View


class LbpView(View, frozen=True):
    """Each pixel's 8-bit code, from eight comparisons among it and its neighbours."""

    name: ClassVar[str] = "lbp"
    title: ClassVar[str] = "LBP"
    group: ClassVar[str] = "Local binary patterns"
    rank: ClassVar[int] = 10

    variant: VariantSetting = "classic"

    def caption(self) -> str:
        return PATTERNS[self.variant].title

    def render(self, image: Slice) -> Picture:
        from core.transforms.lbp import lbp_codes

        codes = lbp_codes(image.pixels, self.variant)
        return Picture(codes, levels=(0, 255), counted=interior(codes.shape, REACH[self.variant]))


class CircularLbpView(View, frozen=True):
    """The textbook LBP(P, R), whose neighbours are interpolated on a circle."""

    name: ClassVar[str] = "circular-lbp"
    title: ClassVar[str] = "Circular LBP"
    group: ClassVar[str] = "Local binary patterns"
    rank: ClassVar[int] = 11

    points: Points = 8
    radius: Radius = 1.0
    uniform: Uniform = False

    def caption(self) -> str:
        return f"{'Uniform' if self.uniform else 'Circular'} LBP({self.points}, {self.radius:g})"

    def render(self, image: Slice) -> Picture:
        from core.transforms.circular_lbp import circular_codes

        codes = circular_codes(to_bytes(image.pixels), self.points, self.radius, self.uniform)
        top = self.points + 1 if self.uniform else 2**self.points - 1
        return Picture(codes, levels=(0, top), counted=interior(codes.shape, (ceil(self.radius),) * 2))
