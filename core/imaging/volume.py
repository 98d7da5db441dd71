"""Voxels with their geometry, and the slices cut from them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.imaging.geometry import Geometry, Plane
from core.imaging.sample import Sample


@dataclass(frozen=True, eq=False)
class Grid:
    """A (slice, row, column) array in its file's own order. A picture is a grid of one slice."""

    voxels: np.ndarray
    geometry: Geometry

    def facing(self, plane: Plane) -> Self:
        """A view of the same memory whose slices are that plane, radiologically oriented."""
        turn = self.geometry.turn_to(plane)
        if turn.changes_nothing:
            return self
        return replace(
            self, voxels=turn.apply(self.voxels), geometry=self.geometry.turned(turn, self.voxels.shape)
        )


@dataclass(frozen=True, eq=False)
class Mask(Grid):
    """Unsigned labels, 0 for background, on the grid of the volume that they outline."""

    @classmethod
    def empty_like(cls, grid: Grid) -> Self:
        return cls(np.zeros(grid.voxels.shape, np.uint8), grid.geometry)


@dataclass(frozen=True, eq=False)
class Slice:
    """One slice as a radiologist expects it on screen: rows run down, columns run right."""

    pixels: np.ndarray
    geometry: Geometry
    """Places (0, row, column) in the patient."""
    labels: np.ndarray | None = None
    """The mask on this slice, if the volume has one."""

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """Millimetres from row to row and from column to column, where the file gives them."""
        return tuple(self.geometry.steps[1:].tolist()) if self.geometry.has_spacing else None

    def sample(self) -> Sample:
        return Sample(self.pixels, None if self.labels is None else self.labels != 0, self.spacing)


@dataclass(frozen=True, eq=False)
class Volume(Grid):
    """Real-world values, finite, in the smallest type that holds them."""

    plane: Plane = Plane.AXIAL
    """The plane that it was acquired in, and opens in."""

    def depth(self, plane: Plane | None = None) -> int:
        return self.voxels.shape[self.geometry.turn_to(plane or self.plane).order[0]]

    def slice(self, index: int, mask: Mask | None = None, plane: Plane | None = None) -> Slice:
        """The slice at that index of `facing(plane)`."""
        plane = plane or self.plane
        turned = self.facing(plane)
        labels = None if mask is None else np.ascontiguousarray(mask.facing(plane).voxels[index])
        geometry = turned.geometry.starting_at((index, 0, 0)) if index else turned.geometry
        return Slice(np.ascontiguousarray(turned.voxels[index]), geometry, labels)
