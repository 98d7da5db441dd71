"""A lesion's size: in mm where the file gives the spacing, else in pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.imaging.editing import crossings
from core.imaging.geometry import Geometry, Plane
from core.imaging.regridding import occupied_box
from core.imaging.volume import Mask

Point = tuple[float, float]
"""(row, column) on a slice, with pixel centres at whole numbers."""

_CHORDS_TRIED = 1024


@dataclass(frozen=True)
class Diameter:
    length: float
    start: Point
    end: Point


@dataclass(frozen=True)
class Section:
    """A lesion on one slice."""

    area: float
    """Of all that is outlined on the slice."""
    longest: Diameter
    """Edge to edge across the largest piece, so that it never spans two lesions."""
    perpendicular: Diameter
    unit: str
    """ "mm" or "px"."""


@dataclass(frozen=True)
class Lesion:
    section: Section
    """On the slice where its area is largest."""
    slice_index: int
    """That slice, in `facing(plane)`."""
    volume: float | None
    """In mm³. None for an image of one slice, and where the spacing is unknown."""


def distance(start: ArrayLike, end: ArrayLike, geometry: Geometry) -> float:
    """Between two points of a slice."""
    return float(np.linalg.norm(geometry.in_plane @ np.subtract(end, start)))


def measure_lesion(mask: Mask, plane: Plane) -> Lesion | None:
    """All of the mask's labels together. None where it is empty."""
    turned = mask.facing(plane)
    box = occupied_box(turned.voxels)
    if box is None:
        return None
    counts = np.count_nonzero(turned.voxels[box], axis=(1, 2))
    index = box[0].start + int(counts.argmax())
    section = measure_section(turned.voxels[index], turned.geometry)
    assert section is not None
    has_volume = mask.geometry.has_spacing and min(mask.voxels.shape) > 1
    voxel = abs(np.linalg.det(mask.geometry.index_to_patient))
    return Lesion(section, index, float(counts.sum() * voxel) if has_volume else None)


def measure_section(labels: np.ndarray, geometry: Geometry) -> Section | None:
    """From a slice's labels and geometry. None where nothing is outlined."""
    box = occupied_box(labels)
    if box is None:
        return None
    region = labels[box] != 0
    to_plane = geometry.in_plane
    outline = (_outline_of_largest(region) + np.array([side.start for side in box])) @ to_plane.T
    longest = _farthest_pair(outline)

    def diameter(ends: np.ndarray) -> Diameter:
        (top, left), (bottom, right) = np.linalg.solve(to_plane, ends.T).T.tolist()
        return Diameter(float(np.linalg.norm(ends[1] - ends[0])), (top, left), (bottom, right))

    area = float(region.sum() * abs(np.linalg.det(to_plane)))
    return Section(area, diameter(longest), diameter(_widest_across(outline, longest)), geometry.unit)


def _outline_of_largest(region: np.ndarray) -> np.ndarray:
    """A closed path through the middles of the outer pixel edges."""
    from scipy import ndimage
    from skimage.measure import find_contours

    pieces, _ = ndimage.label(region, np.ones((3, 3)))
    largest = pieces == np.bincount(pieces[region]).argmax()
    solid = np.pad(ndimage.binary_fill_holes(largest), 1)
    return max(find_contours(solid, 0.5, fully_connected="high"), key=len) - 1


def _farthest_pair(outline: np.ndarray) -> np.ndarray:
    from scipy.spatial import ConvexHull

    hull = outline[ConvexHull(outline).vertices]
    apart = np.linalg.norm(hull[:, None] - hull, axis=2)
    return hull[list(np.unravel_index(apart.argmax(), apart.shape))]


def _widest_across(outline: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The ends of the longest chord at right angles to the axis."""
    x, y = (axis[1] - axis[0]) / np.linalg.norm(axis[1] - axis[0])
    rotation = np.array([[x, y], [-y, x]])
    turned = outline @ rotation.T
    # The width changes linearly between corners, so it is greatest at one of them.
    levels = np.unique(turned[:, 0])
    levels = levels[:: len(levels) // _CHORDS_TRIED + 1]
    level, across = crossings(turned[:-1], turned[1:], levels)
    low, high = np.full(len(levels), np.inf), np.full(len(levels), -np.inf)
    np.minimum.at(low, level, across)
    np.maximum.at(high, level, across)
    widths = high - low
    ties = np.flatnonzero(np.isclose(widths, widths.max()))
    best = ties[len(ties) // 2]
    return np.array([[levels[best], low[best]], [levels[best], high[best]]]) @ rotation
