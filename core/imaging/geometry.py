"""Where voxels lie in the patient. Arrays run (slice, row, column); patient space is DICOM's LPS, in mm."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import permutations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

SAME_POSITION_MM = 1e-2
# An edge gets a second letter once it leans about 20° toward that side.
OBLIQUE_COSINE = 0.35
THICKER_RATIO = 1.05


class Plane(StrEnum):
    AXIAL = "axial"
    CORONAL = "coronal"
    SAGITTAL = "sagittal"


_LEFT, _BACK, _UP, _DOWN = (0, 1), (1, 1), (2, 1), (2, -1)
# Radiological convention: the patient axis and sign of rising slice, row and column.
_SCREEN_AXES = {
    Plane.AXIAL: (_UP, _BACK, _LEFT),
    Plane.CORONAL: (_BACK, _DOWN, _LEFT),
    Plane.SAGITTAL: (_LEFT, _DOWN, _BACK),
}


class EdgeLetters(NamedTuple):
    left: str
    right: str
    top: str
    bottom: str


class Turn(NamedTuple):
    """A reordering of an array's axes, then a reversal of some. It moves no data."""

    order: tuple[int, ...]
    reversed_axes: tuple[int, ...]

    @property
    def changes_nothing(self) -> bool:
        return self == ((0, 1, 2), ())

    def apply(self, voxels: np.ndarray) -> np.ndarray:
        return np.flip(voxels.transpose(self.order), self.reversed_axes)


@dataclass(frozen=True, eq=False)
class Geometry:
    index_to_patient: np.ndarray
    """4×4, from (slice, row, column, 1) to the voxel's centre. Sheared where the gantry was tilted."""
    has_spacing: bool = True
    """False where the file gives none: lengths are then in pixels."""
    has_orientation: bool = True
    """False where the file gives none: slices then show as stored, with no letters."""

    @classmethod
    def unoriented(cls, spacing: tuple[float, float, float] | None = None) -> Self:
        affine = np.eye(4)
        affine[:3, :3] = np.eye(3)[::-1] * (spacing or 1.0)
        return cls(affine, has_spacing=spacing is not None, has_orientation=False)

    @property
    def steps(self) -> np.ndarray:
        """The length of one step along each array axis: mm, or 1 with no spacing."""
        return np.linalg.norm(self.index_to_patient[:3, :3], axis=0)

    @property
    def directions(self) -> np.ndarray:
        """The unit vector of each array axis, one a column."""
        return self.index_to_patient[:3, :3] / self.steps

    @property
    def unit(self) -> str:
        return "mm" if self.has_spacing else "px"

    @property
    def in_plane(self) -> np.ndarray:
        """2×2, from (row, column) to square axes in the slice's plane, where lengths and angles are true."""
        return np.linalg.qr(self.index_to_patient[:3, 1:3]).R

    def to_patient(self, indices: ArrayLike) -> np.ndarray:
        return np.asarray(indices) @ self.index_to_patient[:3, :3].T + self.index_to_patient[:3, 3]

    def to_index(self, positions: ArrayLike) -> np.ndarray:
        inverse = np.linalg.inv(self.index_to_patient)
        return np.asarray(positions) @ inverse[:3, :3].T + inverse[:3, 3]

    def matches(self, other: "Geometry") -> bool:
        return np.allclose(self.index_to_patient, other.index_to_patient, rtol=0, atol=SAME_POSITION_MM)

    def plane_across(self, axis: int) -> Plane:
        """The plane nearest to the slices taken along that array axis."""
        return next(plane for plane in Plane if self.turn_to(plane).order[0] == axis)

    def likely_plane(self, shape: tuple[int, ...]) -> Plane:
        """For files that do not say how they were acquired: across the thickest axis, else axial."""
        if 1 in shape:
            return self.plane_across(shape.index(1))
        _, middle, thickest = np.sort(self.steps)
        if self.has_orientation and thickest > THICKER_RATIO * middle:
            return self.plane_across(int(self.steps.argmax()))
        return Plane.AXIAL

    def turn_to(self, plane: Plane) -> Turn:
        """What brings the array nearest to the radiological view of that plane."""
        return self._turns[plane]

    @cached_property
    def _turns(self) -> dict[Plane, Turn]:
        cosines = self.directions.tolist()
        # One pairing of array and patient axes serves all planes, so they agree even at exactly 45°.
        nearest = max(
            permutations(range(3)), key=lambda axes: sum(abs(cosines[n][axes[n]]) for n in range(3))
        )
        return {
            plane: Turn(
                tuple(nearest[axis] for axis, _ in wanted),
                tuple(
                    at for at, (axis, sign) in enumerate(wanted) if cosines[axis][nearest[axis]] * sign < 0
                ),
            )
            for plane, wanted in _SCREEN_AXES.items()
        }

    def turned(self, turn: Turn, shape: tuple[int, ...]) -> Self:
        """The geometry of `turn.apply(voxels)`, for voxels of that shape."""
        affine = self.index_to_patient[:, [*turn.order, 3]]
        for axis in turn.reversed_axes:
            affine[:, 3] += affine[:, axis] * (shape[turn.order[axis]] - 1)
            affine[:, axis] *= -1
        return replace(self, index_to_patient=affine)

    def starting_at(self, index: ArrayLike) -> Self:
        """The geometry of a crop whose first voxel is `index`."""
        affine = self.index_to_patient.copy()
        affine[:3, 3] = self.to_patient(index)
        return replace(self, index_to_patient=affine)

    @property
    def letters(self) -> EdgeLetters | None:
        if not self.has_orientation:
            return None
        _, down, right = self.directions.T
        return EdgeLetters(_letters(-right), _letters(right), _letters(-down), _letters(down))


def _letters(direction: np.ndarray) -> str:
    strongest_first = np.argsort(-np.abs(direction), kind="stable")
    return "".join(
        ("LPS" if direction[axis] > 0 else "RAI")[axis]
        for axis in strongest_first
        if abs(direction[axis]) > OBLIQUE_COSINE
    )


def spans_space(affine: np.ndarray) -> bool:
    """Whether a 4×4 from a file can place voxels: it is finite, and its axes point three ways."""
    axes = affine[:3, :3]
    return bool(
        np.isfinite(affine).all() and abs(np.linalg.det(axes)) > 1e-3 * np.linalg.norm(axes, axis=0).prod()
    )
