"""Grey levels: intensities put into bins, and laid out so that one step along a flat array is a direction."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from core.base.errors import UserError
from core.features.matrices import MOST_LEVELS
from core.transforms.resizing import bounding_box

# Whole numbers often lie exactly on a bin's edge. This keeps them in the same bin at any intensity scale.
_EDGE_SLACK = 1e-5

ANGLES = {0: (0, 1), 45: (-1, 1), 90: (-1, 0), 135: (-1, -1)}
"""The (row, column) step of each direction in a slice, by its angle on screen."""

DIRECTIONS = {
    2: np.array(list(ANGLES.values())),
    3: np.array([step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]),
}
"""One of each opposite pair of steps to a neighbour: 4 in a slice, 13 in a volume."""


def bins_of_count(values: np.ndarray, count: int, flat_range: float = 0.0) -> np.ndarray:
    """Levels 1…count, in equal bins from the least value to the greatest.

    Values whose range is no more than `flat_range` all get level 1.
    """
    least, most = float(values.min()), float(values.max())
    scaled = np.subtract(values, least, dtype=np.float64)
    scaled *= count / (most - least) if most - least > flat_range else 0
    scaled += _EDGE_SLACK
    levels = scaled.astype(np.uint16)
    levels += levels < count
    return levels


def bins_of_width(values: np.ndarray, width: float) -> np.ndarray:
    """Levels from 1, in bins whose edges are the multiples of `width`."""
    bins = np.floor(np.divide(values, width, dtype=np.float64))
    bins -= bins.min() - 1
    if not bins.max() <= MOST_LEVELS:
        raise UserError(
            f"a bin width of {width:g} gives {bins.max():,.0f} grey levels (limit {MOST_LEVELS:,}); "
            "widen the bins or set a bin count"
        )
    return bins.astype(np.uint16)


@dataclass(frozen=True, eq=False)
class GreyLevels:
    """The grey levels of a region, in a slice or a volume."""

    grid: np.ndarray
    """uint16 levels from 1, with 0 outside the region and in a margin all round."""
    places: np.ndarray
    """Where the region's voxels are in the flattened grid, rising."""
    values: np.ndarray
    """Their levels."""
    highest: int
    distance: int
    """Steps between the two voxels of a GLCM pair, which is also the margin's width."""

    @classmethod
    def within(cls, region: np.ndarray, values: np.ndarray, distance: int = 1) -> Self:
        """From the levels of a region's voxels, in the order of `image[region]`."""
        inside = np.zeros([side + 2 * distance for side in region.shape], bool)
        inside[(slice(distance, -distance),) * region.ndim] = region
        places = inside.ravel().nonzero()[0]
        grid = np.zeros(inside.shape, np.uint16)
        grid.ravel()[places] = values
        return cls(grid, places.view(np.uint64), values.ravel(), int(values.max()), distance)

    @classmethod
    def of_image(
        cls, image: np.ndarray, count: int, region: np.ndarray | None = None, distance: int = 1
    ) -> Self:
        """The region, or else the whole image, in `count` equal bins over its own range."""
        if region is None:
            return cls.within(np.ones(image.shape, bool), bins_of_count(image.ravel(), count), distance)
        box = bounding_box(region)
        return cls.within(region[box], bins_of_count(image[box][region[box]], count), distance)

    @property
    def steps(self) -> np.ndarray:
        """How far along the flattened grid the next voxel lies, for each of DIRECTIONS."""
        return DIRECTIONS[self.grid.ndim] @ self.grid.strides // self.grid.itemsize

    def crosses_twice(self, direction: int) -> bool:
        """Whether any line in that one of DIRECTIONS meets two of the region's voxels."""
        step = DIRECTIONS[self.grid.ndim][direction]
        voxels = np.argwhere(self.grid)
        axis = step.nonzero()[0][0]
        starts = voxels - np.outer(voxels[:, axis] * step[axis], step)
        return len(np.unique(starts, axis=0)) < len(voxels)
