"""The sub-bands of the discrete wavelet transform."""

from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.features.sets.mmtf import Wavelet
from core.imaging.volume import Slice
from core.views.bands import (
    Band,
    Source,
    approximation_picture,
    detail_picture,
    source_caption,
    source_plane,
    tiled_picture,
)
from core.views.catalogue import Picture, View
from core.views.sharing import shared


class WaveletView(View, frozen=True):
    """The approximation (LL) and the horizontal (LH), upright (HL) and diagonal (HH) details."""

    name: ClassVar[str] = "dwt"
    title: ClassVar[str] = "DWT"
    group: ClassVar[str] = "Wavelet and Gabor"
    rank: ClassVar[int] = 35

    source: Source = "slice"
    band: Band = "all"
    level: Annotated[int, Meta(description="How often the approximation is split.", ge=1, le=4)] = 1
    wavelet: Wavelet = "db2"

    def caption(self) -> str:
        return source_caption(
            self.title, "all" if self.band == "all" else f"{self.band}{self.level}", self.source
        )

    def render(self, image: Slice) -> Picture:
        from core.transforms.wavelet import decompose

        plane = source_plane(image, self.source)
        levels = shared(decompose, plane, self.wavelet, self.level)
        gain = 2**self.level
        if self.band == "LL":
            return approximation_picture(levels[-1].LL, plane, gain)
        if self.band != "all":
            return detail_picture(getattr(levels[-1], self.band), plane, gain, self.wavelet)
        canvas = np.zeros(np.multiply(levels[-1].LL.shape, gain), np.float32)
        details = []
        for depth, bands in enumerate(levels, start=1):
            rows, columns = (side >> depth for side in canvas.shape)
            for band, top, left in ((bands.LH, rows, 0), (bands.HL, 0, columns), (bands.HH, rows, columns)):
                details.append(canvas[top : top + band.shape[0], left : left + band.shape[1]])
                details[-1][:] = band
        corner = canvas[:rows, :columns]
        corner[:] = levels[-1].LL
        return tiled_picture(canvas, [corner, *details], plane, gain)
