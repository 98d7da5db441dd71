"""The slice and its mask, as they are."""

from typing import ClassVar

from core.base.errors import UserError
from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View


class SliceView(View, frozen=True):
    """The slice, with its outline if it has one."""

    name: ClassVar[str] = "slice"
    title: ClassVar[str] = "Slice"
    group: ClassVar[str] = "Image"
    rank: ClassVar[int] = 0

    def render(self, image: Slice) -> Picture:
        return Picture(image.pixels, Shading.WINDOWED, overlay=image.labels)


class MaskView(View, frozen=True):
    """The loaded or drawn mask, with a colour for each label."""

    name: ClassVar[str] = "mask"
    title: ClassVar[str] = "Mask"
    group: ClassVar[str] = "Image"
    rank: ClassVar[int] = 1

    def render(self, image: Slice) -> Picture:
        if image.labels is None:
            raise UserError("No mask. Open or draw one to see it here.")
        return Picture(image.labels, Shading.LABELS, note="" if image.labels.any() else "empty on this slice")
