"""Carrying voxels onto another grid, through patient space."""

from itertools import product

import numpy as np

from core.base.errors import UserError
from core.imaging.geometry import Geometry
from core.imaging.volume import Grid, Mask

NO_OVERLAP = "the mask does not overlap its image in the patient; is it from another scan?"
# Breaks the ties of a grid that lies exactly between another's voxels, all in one direction.
_NUDGE_VOXELS = 1e-3


def regrid_mask(mask: Mask, target: Grid) -> Mask:
    """Each voxel of the target takes the label that its centre lies in."""
    if mask.voxels.shape == target.voxels.shape and mask.geometry.matches(target.geometry):
        return Mask(mask.voxels, target.geometry)
    placed = Mask(np.zeros(target.voxels.shape, mask.voxels.dtype), target.geometry)
    stamp(mask, placed)
    return placed


def stamp(mask: Mask, target: Mask) -> None:
    """Draw the mask's labels over the target's, in place."""
    if (box := occupied_box(mask.voxels)) is None:
        return
    corners = list(product(*((side.start - 0.5, side.stop - 0.5) for side in box)))
    reach = target.geometry.to_index(mask.geometry.to_patient(corners))
    low = np.clip(np.floor(reach.min(axis=0)), 0, target.voxels.shape).astype(int)
    high = np.clip(np.ceil(reach.max(axis=0)) + 1, 0, target.voxels.shape).astype(int)
    part = target.voxels[tuple(map(slice, low, high))]
    if part.size:
        labels = np.empty(part.shape, part.dtype)
        _sample(mask, target.geometry.starting_at(low), labels)
        np.copyto(part, labels, where=labels != 0)


def overlapping(mask: Mask, target: Grid) -> Mask:
    """`regrid_mask`, for a mask that claims to outline the target."""
    placed = regrid_mask(mask, target)
    if not placed.voxels.any() and mask.voxels.any():
        raise UserError(NO_OVERLAP)
    return placed


def occupied_box(voxels: np.ndarray) -> tuple[slice, ...] | None:
    """The smallest box around all that is not zero."""
    box: list[slice] = []
    for axis in range(voxels.ndim):
        others = tuple(other for other in range(voxels.ndim) if other != axis)
        used = np.flatnonzero(voxels[tuple(box)].any(axis=others))
        if not used.size:
            return None
        box.append(slice(int(used[0]), int(used[-1]) + 1))
    return tuple(box)


def _sample(source: Grid, geometry: Geometry, output: np.ndarray) -> None:
    from scipy.ndimage import affine_transform

    to_source = np.linalg.inv(source.geometry.index_to_patient) @ geometry.index_to_patient
    to_source[:3, 3] += _NUDGE_VOXELS
    affine_transform(source.voxels, to_source, output=output, order=0, mode="grid-constant")
