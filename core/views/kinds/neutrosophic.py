"""The three planes of the neutrosophic domain."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.features.sets.ns_slt import Window
from core.imaging.volume import Slice
from core.views.catalogue import Picture, View
from core.views.sharing import shared

PLANE_NAMES = {"T": "Truth", "I": "Indeterminacy", "F": "Falsity"}


# Details are mostly near zero, so their scale ends at this many times the typical size, and edges saturate.
_DETAIL_REACH = 2.5


def detail_reach(details: np.ndarray, brightest: float = 1.0) -> float:
    """The end of the colour scale. Never so small that a flat image's rounding errors show."""
    sizes = np.abs(details[:: max(1, len(details) // 32)]).ravel()
    # Weighting each size by itself leaves out the air, however much of it there is.
    typical = float(sizes @ sizes) / (float(sizes.sum()) or 1.0)
    return max(_DETAIL_REACH * typical, 1e-4 * brightest) or 1.0


def neutrosophic_plane(image: Slice, plane: str, window: int) -> np.ndarray:
    from core.transforms.neutrosophic import neutrosophic

    return getattr(shared(neutrosophic, image.pixels, window), plane)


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
        values = neutrosophic_plane(image, self.plane, self.window)
        return Picture(values, levels=(0.0, min(detail_reach(values), 1.0) if self.plane == "I" else 1.0))
