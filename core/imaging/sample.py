"""What features are measured on."""

from dataclasses import dataclass

import numpy as np

from core.imaging.geometry import Turn


@dataclass(frozen=True, eq=False)
class Sample:
    """A radiologically oriented slice (row, column) or a whole volume (slice, row, column)."""

    image: np.ndarray
    region: np.ndarray | None = None
    """The lesion, as booleans of the image's shape. None where no mask was given."""
    spacing: tuple[float, ...] | None = None
    """Millimetres along each axis, where known."""
    turn: Turn | None = None
    """What brought a volume from its file's order to this one. Shape is measured in the file's order."""
