"""The three planes of the neutrosophic domain."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from core.features.sets.ns_slt import Window
from core.imaging.volume import Slice
from core.views.bands import detail_reach, source_plane
from core.views.catalogue import Picture, View

PLANE_NAMES = {"T": "Truth", "I": "Indeterminacy", "F": "Falsity"}


class NeutrosophicView(View, frozen=True):
    """How far each pixel belongs to the bright objects (T), to the background (F), or is undecided (I)."""

    name: ClassVar[str] = "neutrosophic"
    title: ClassVar[str] = "Neutrosophic"
    group: ClassVar[str] = "Neutrosophic and Slantlet"
    rank: ClassVar[int] = 30

    plane: Annotated[Literal["T", "I", "F"], Meta(description="Truth, indeterminacy or falsity")] = "T"
    window: Window = 5

    def caption(self) -> str:
        return f"{PLANE_NAMES[self.plane]} ({self.plane})"

    def render(self, image: Slice) -> Picture:
        values = source_plane(image, self.plane, self.window)
        return Picture(values, levels=(0.0, min(detail_reach(values), 1.0) if self.plane == "I" else 1.0))
