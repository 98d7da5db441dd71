"""A scan's kind and its automatic outline, and the separate lesions in any outline."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from core.base.threads import parallel_map
from core.imaging.regridding import occupied_box
from core.imaging.scan import Header, Scan
from core.imaging.volume import Mask
from core.segmentation.network_outline import find_lesions
from core.segmentation.network_screening import Screening, screen_stack
from core.segmentation.threshold import threshold_outline

# Pieces nearer than this share of the image's side are one lesion, as are those a few slices apart.
_NEAR = 0.025
_DEPTH_A_BRIDGED_SLICE = 12
# A piece whose widest section is under both these shares, of the largest piece's and of the image, is a speck.
_SPECK_OF_LESION, _SPECK_OF_IMAGE = 0.25, 0.0015
# Another processor may round a few voxels of the same outline differently.
_ROUNDING_VOXELS = 3


@dataclass(frozen=True, eq=False)
class Outline:
    mask: Mask
    certainty: float | None = None
    """The network's, where it drew the outline. None for a person's."""


def attributed(mask: Mask, own: Outline | None) -> Outline:
    """The network's doubt of its `own` outline holds until a person changes that outline."""
    if own and np.count_nonzero((mask.voxels != 0) != (own.mask.voxels != 0)) <= _ROUNDING_VOXELS:
        return Outline(mask, own.certainty)
    return Outline(mask)


def as_shown(pixels: np.ndarray, header: Header) -> np.ndarray:
    """With air dark, as the networks learned it."""
    return pixels.max() - pixels.astype(np.float32) if header.inverted else pixels


def screen_scan(scan: Scan) -> Screening:
    return screen_stack(_present(scan)[1], scan.volume.slice(0).spacing)


def outline_scan(scan: Scan, screening: Screening) -> Outline:
    indices, stack = _present(scan)
    finding = find_lesions(stack, scan.volume.slice(0).spacing, screening)
    return Outline(_as_mask(scan, indices, finding.region), finding.certainty)


def threshold_scan(scan: Scan) -> Mask:
    """The threshold method, slice by slice."""
    indices, stack = _present(scan)
    return _as_mask(scan, indices, np.array(list(parallel_map(threshold_outline, stack, "Thresholding"))))


def largest_lesion(region: np.ndarray) -> tuple[np.ndarray | None, int]:
    """Of a stack of booleans, and how many lesions it holds."""
    box = occupied_box(region)
    if box is None:
        return None, 0
    # An outline drawn on every few slices, or around a patchy lesion, is still one lesion.
    reach = max(1, round(_NEAR * max(region.shape[1:])))
    bridged = ndimage.maximum_filter(region[box], (len(region) // _DEPTH_A_BRIDGED_SLICE + 2, reach, reach))
    pieces, count = ndimage.label(bridged)
    pieces *= region[box]
    sections = np.array([np.bincount(cut.ravel(), minlength=count + 1)[1:] for cut in pieces])
    widest, main = sections.max(axis=0), int(sections.sum(axis=0).argmax())
    least = min(_SPECK_OF_LESION * widest[main], _SPECK_OF_IMAGE * region[0].size)
    lesion = np.zeros(region.shape, bool)
    lesion[box] = pieces == main + 1
    return lesion, int((widest >= least).sum())


def _present(scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """The slices that show something, and their indices. A gap in a series must not cut a lesion in two."""
    stack = scan.volume.facing(scan.volume.plane).voxels
    varied = stack.max(axis=(1, 2)) > stack.min(axis=(1, 2))
    if varied.all() or not varied.any():
        return np.arange(len(stack)), as_shown(stack, scan.header)
    return np.flatnonzero(varied), as_shown(stack[varied], scan.header)


def _as_mask(scan: Scan, indices: np.ndarray, region: np.ndarray) -> Mask:
    mask = Mask.empty_like(scan.volume)
    mask.facing(scan.volume.plane).voxels[indices] = region
    return mask
