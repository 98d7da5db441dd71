"""A lesion in a standard frame, and the six zones in and around it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from core.base.errors import UserError
from core.imaging.sample import Sample
from core.segmentation.network_frame import Frame, find_frame
from core.transforms.resizing import bounding_box

SIDE = 224
"""The head's box is resampled to this many pixels, which makes one about a millimetre."""
RINGS = (3, 8, 16)
OUTSIDE = 6
"""The zone number of everything beyond the last ring."""


@dataclass(frozen=True, eq=False)
class FramedLesion:
    frame: Frame
    picture: np.ndarray
    region: np.ndarray


def frame_lesion(sample: Sample) -> FramedLesion:
    if sample.region is None or not sample.region.any():
        raise UserError("has an empty mask, so there is no lesion to measure")
    frame = find_frame(sample.image, sample.spacing)
    if frame is None:
        raise UserError("is blank, so there is no lesion to measure")
    cover = frame.cut(sample.region, SIDE)
    if not cover.any():
        raise UserError("has its mask outside the head")
    return FramedLesion(frame, frame.picture(sample.image, SIDE), cover >= cover.max() / 2)


def signed_distance(region: np.ndarray) -> tuple[tuple[slice, ...], np.ndarray]:
    """The box that holds all zones, and in it each pixel's distance from the outline: negative inside."""
    box = bounding_box(region, RINGS[-1] + 1)
    distance = ndimage.distance_transform_edt(~region[box])
    tight = bounding_box(region[box])
    distance[tight] -= ndimage.distance_transform_edt(np.pad(region[box][tight], 1))[1:-1, 1:-1]
    return box, distance


def zones_of(distance: np.ndarray) -> np.ndarray:
    """0 core, 1 body, 2 inner rim, 3 to 5 the rings, and OUTSIDE."""
    deepest = distance.min()
    limits = [0.6 * deepest, max(0.3 * deepest, -3), 0, *RINGS]
    return np.searchsorted(limits, distance)


def zone_map(sample: Sample) -> np.ndarray:
    """The zones on the sample's own grid."""
    lesion = frame_lesion(sample)
    box, distance = signed_distance(lesion.region)
    # Counted from beyond the last ring, so that what lies outside the frame is in no zone.
    beyond = RINGS[-1] + 1
    framed = np.zeros(lesion.region.shape)
    framed[box] = np.minimum(distance, beyond) - beyond
    return zones_of(lesion.frame.restore(framed, sample.image.shape) + beyond)
