"""The Slantlet sub-bands of the slice and of its neutrosophic planes."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.features.sets.ns_slt import Scales, Window
from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View
from core.views.kinds.neutrosophic import detail_reach, neutrosophic_plane
from core.views.sharing import shared


class SlantletView(View, frozen=True):
    """The approximation (LL) and the details that a Slantlet filter bank splits an image into."""

    name: ClassVar[str] = "slantlet"
    title: ClassVar[str] = "Slantlet"
    group: ClassVar[str] = "Neutrosophic and Slantlet"
    rank: ClassVar[int] = 31

    source: Annotated[
        Literal["slice", "T", "I", "F"], Meta(description="The slice, or a neutrosophic plane")
    ] = "slice"
    band: Annotated[
        Literal["all", "LL", "LH", "HL", "HH"],
        Meta(description="All tiled, or one: low or high pass along the rows, then down the columns"),
    ] = "all"
    channel: Annotated[
        int,
        Meta(
            description="Which filter H is, from coarse to fine: 1 is f, 2 is g, 3 is g reversed", ge=1, le=9
        ),
    ] = 1
    scales: Scales = 2
    window: Window = 5

    def caption(self) -> str:
        band = "" if self.band == "all" else f" {self.band}"
        return f"Slantlet{band}" + ("" if self.source == "slice" else f" of {self.source}")

    def render(self, image: Slice) -> Picture:
        from core.transforms.slantlet import channel_spans, filter_bank, slantlet

        plane = (
            image.pixels if self.source == "slice" else neutrosophic_plane(image, self.source, self.window)
        )
        coefficients = shared(slantlet, plane, self.scales)
        rows, columns = (channel_spans(side, self.scales) for side in coefficients.shape)
        # The plane's own range, since the approximation overshoots it at sharp edges.
        darkest, brightest = (float(end) * 2**self.scales for end in (plane.min(), plane.max()))
        if self.band == "all":
            return self._tiled(coefficients, darkest, brightest)
        if self.band != "LL" and self.channel >= len(rows):
            raise UserError(f"at this number of scales, the last channel is {len(rows) - 1}")
        across, down = (self.channel if letter == "H" else 0 for letter in self.band)
        band = np.ascontiguousarray(coefficients[rows[down], columns[across]])
        if self.band == "LL":
            return Picture(band, levels=(darkest, min(brightest, float(band.max()))))
        reach = detail_reach(band, max(-darkest, brightest))
        note = f"H is {filter_bank(self.scales)[self.channel].name}"
        return Picture(band, Shading.SIGNED, (-reach, reach), note=note)

    def _tiled(self, coefficients: np.ndarray, darkest: float, brightest: float) -> Picture:
        from core.transforms.intensity import unit_range
        from core.transforms.slantlet import sub_bands

        sizes = np.abs(coefficients)
        approximation, *details = sub_bands(sizes, self.scales)
        approximation[:] = unit_range(sub_bands(coefficients, self.scales)[0].clip(darkest, brightest))
        for band in details:
            band *= 1 / detail_reach(band, max(-darkest, brightest))
        return Picture(sizes, levels=(0.0, 1.0), covers_slice=False, note="each sub-band on its own scale")
