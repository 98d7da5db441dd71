"""What a view is."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

import numpy as np

from core.base.catalogue import Catalogue, Declaration
from core.imaging.volume import Slice


class Shading(Enum):
    WINDOWED = auto()
    """The slice's own values: grey, following the user's window and level."""
    GREY = auto()
    HEAT = auto()
    SIGNED = auto()
    """Diverging, with zero in the middle."""
    LABELS = auto()
    """A colour for each small integer, black for 0."""


@dataclass(frozen=True, eq=False)
class Picture:
    values: np.ndarray
    """2D. The read-out and the histogram show these."""
    shading: Shading = Shading.GREY
    levels: tuple[float, float] | None = None
    """The values at the two ends of the colour scale. None leaves them to the values' own range."""
    covers_slice: bool = True
    """Whether it spans the slice, at any resolution, and so shares its pan, zoom and cursor."""
    overlay: np.ndarray | None = None
    """Labels of the values' shape, drawn over them as outline or fill."""
    counted: tuple[slice, slice] = (slice(None), slice(None))
    """The part that the histogram counts."""
    label_names: tuple[str, ...] = ()
    """What 1, 2, … mean, with LABELS shading."""
    note: str = ""
    """A few words shown with it, such as the threshold found."""


class View(Declaration, frozen=True):
    group: ClassVar[str]
    """The sub-menu that lists it."""

    def caption(self) -> str:
        """The pane's heading, with the settings that tell it from its siblings."""
        return self.title

    def render(self, image: Slice) -> Picture:
        """Raises UserError, which the pane shows, where there is nothing to draw."""
        raise NotImplementedError


VIEWS = Catalogue("view", View, "core.views.kinds")
