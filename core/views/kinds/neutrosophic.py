"""The three planes of the neutrosophic domain."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.imaging.volume import Slice
from core.views.catalogue import Picture, View
from core.views.sharing import shared

PLANE_NAMES = {"T": "Truth", "I": "Indeterminacy", "F": "Falsity"}

Window = Annotated[int, Meta(description="The side of the square for the local mean, in pixels", ge=2, le=51)]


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
        return Picture(neutrosophic_plane(image, self.plane, self.window), levels=(0.0, 1.0))
