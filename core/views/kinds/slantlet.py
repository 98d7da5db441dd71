"""The Slantlet sub-bands of the slice and of its neutrosophic planes."""

from typing import Annotated, ClassVar

from msgspec import Meta

from core.base.errors import UserError
from core.features.sets.ns_slt import Scales, Window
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


class SlantletView(View, frozen=True):
    """The approximation (LL) and the details that a Slantlet filter bank splits an image into."""

    name: ClassVar[str] = "slantlet"
    title: ClassVar[str] = "Slantlet"
    group: ClassVar[str] = "Neutrosophic and Slantlet"
    rank: ClassVar[int] = 31

    source: Source = "slice"
    band: Band = "all"
    channel: Annotated[
        int,
        Meta(
            description="Which filter H is, from coarse to fine: 1 is f, 2 is g, 3 is g reversed", ge=1, le=9
        ),
    ] = 1
    scales: Scales = 2
    window: Window = 5

    def caption(self) -> str:
        return source_caption(self.title, self.band, self.source)

    def render(self, image: Slice) -> Picture:
        from core.transforms.slantlet import channel_spans, filter_bank, slantlet, sub_bands

        plane, gain = source_plane(image, self.source, self.window), 2**self.scales
        if self.band == "all":
            canvas = slantlet(plane, self.scales)
            return tiled_picture(canvas, sub_bands(canvas, self.scales), plane, gain)
        coefficients = shared(slantlet, plane, self.scales)
        rows, columns = (channel_spans(side, self.scales) for side in coefficients.shape)
        if self.band == "LL":
            return approximation_picture(coefficients[rows[0], columns[0]], plane, gain)
        if self.channel >= len(rows):
            raise UserError(f"At this number of scales, the last channel is {len(rows) - 1}.")
        across, down = (self.channel if letter == "H" else 0 for letter in self.band)
        note = f"high-pass filter {filter_bank(self.scales)[self.channel].name}"
        return detail_picture(coefficients[rows[down], columns[across]], plane, gain, note)
