"""DICOM SEG and RTSTRUCT as a mask, placed by geometry: their references to slices are often stale."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydicom import uid

from core.base.errors import UserError
from core.base.progress import checkpoint
from core.imaging.editing import inside_polygon
from core.imaging.geometry import Geometry
from core.imaging.regridding import NO_OVERLAP, occupied_box, stamp
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.io.dicom.fields import Fields, Parsed, parse
from core.io.dicom.instances import SEGMENTATION_CLASSES, frame_of_reference, frames_of
from core.io.dicom.loading import decoded
from core.io.dicom.series import frame_geometry, normal_of
from core.io.dicom.stacking import ON_GRID_MM, distinct_levels
from core.io.limits import check_size
from core.io.locations import Location

NUMBERED_LABEL = "Label {}"
"""How our own SEG files keep a mask's label numbers, since segments must count from 1."""
_CLOSED = ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR")


class Piece(NamedTuple):
    """A region's part in one plane."""

    label: int
    slab: Mask


def read_outlines(location: Location, scan: Scan) -> Mask | None:
    """None for any other DICOM file. Where regions overlap, the smaller lies on top."""
    with location.open() as stream:
        parsed = parse(stream)
        if parsed.sop_class in SEGMENTATION_CLASSES:
            pieces = list(_segments(parsed, location, scan))
        elif parsed.sop_class == uid.RTStructureSetStorage:
            if parsed.is_cut_short:
                raise EOFError
            pieces = list(_structures(parsed.fields, scan))
        else:
            return None
    sizes: dict[int, int] = defaultdict(int)
    for piece in pieces:
        sizes[piece.label] += int(np.count_nonzero(piece.slab.voxels))
    mask = Mask(
        np.zeros(scan.volume.voxels.shape, np.min_scalar_type(max(sizes, default=1))), scan.volume.geometry
    )
    for label, slab in sorted(pieces, key=lambda piece: -sizes[piece.label]):
        checkpoint()
        stamp(Mask(slab.voxels.astype(mask.voxels.dtype) * label, slab.geometry), mask)
    if pieces and not mask.voxels.any():
        raise UserError(NO_OVERLAP)
    return mask


def _check_space(names: list[str], scan: Scan) -> None:
    if not (scan.volume.geometry.has_orientation and scan.volume.geometry.has_spacing):
        raise UserError("is placed in the patient, but its image has no position to match")
    theirs, ours = {frame_of_reference(name) for name in names if name}, scan.header.frame_of_reference
    if ours and theirs and ours not in theirs:
        raise UserError("does not overlap its image: it was drawn on a scan with another frame of reference")


def _segments(parsed: Parsed, location: Location, scan: Scan) -> Iterator[Piece]:
    fields = parsed.fields
    if parsed.pixels is None:
        raise EOFError
    frames = frames_of(parsed, location)
    if not all(frame.position and frame.orientation and frame.spacing for frame in frames):
        raise UserError("does not say where in the patient its frames lie")
    _check_space([fields.text("FrameOfReferenceUID")], scan)
    normal = normal_of(frames[0])
    intervals = np.diff(np.sort(np.array([frame.position for frame in frames]) @ normal))
    # Empty frames are left out, so the others may lie farther apart than they are thick.
    apart = min(intervals[intervals > ON_GRID_MM], default=math.inf)
    thickness = min(frames[0].slice_spacing or frames[0].thickness or 1.0, apart)
    kind, numbers = fields.text("SegmentationType"), _label_numbers(fields)
    least = fields.hint("MaximumFractionalValue", 255) / 2 if kind == "FRACTIONAL" else 0
    problems: list[str] = []
    for index, values in decoded(dict(enumerate(frames)), problems):
        frame = frames[index]
        geometry = frame_geometry(frame, np.array(frame.position), normal * thickness)
        if kind == "LABELMAP":
            regions = {int(number): values == number for number in np.unique(values) if number}
        else:
            regions = {frame.segment or 1: values > least}
        for number, region in regions.items():
            if box := occupied_box(region):
                cropped = geometry.starting_at((0, box[0].start, box[1].start))
                yield Piece(numbers.get(number, number), Mask(region[box][None].copy(), cropped))
    if problems:
        raise UserError(problems[0])


def _label_numbers(fields: Fields) -> dict[int, int]:
    pattern = NUMBERED_LABEL.format(r"([1-9]\d{0,4})")
    named = {
        int(segment.hint("SegmentNumber")): re.fullmatch(pattern, segment.text("SegmentLabel"))
        for segment in fields.items("SegmentSequence")
    }
    numbers = {segment: int(match[1]) for segment, match in named.items() if match}
    return numbers if len(set(numbers.values())) == len(named) else {}


def _structures(fields: Fields, scan: Scan) -> Iterator[Piece]:
    _check_space(
        [each.text("ReferencedFrameOfReferenceUID") for each in fields.items("StructureSetROISequence")], scan
    )
    regions = {}
    for region in fields.items("ROIContourSequence"):
        contours = [
            np.array(contour.values("ContourData"), float).reshape(-1, 3)
            for contour in region.items("ContourSequence")
            if contour.text("ContourGeometricType") in _CLOSED
        ]
        if contours := [contour for contour in contours if _area_vector(contour).any()]:
            regions[region.hint("ReferencedROINumber")] = contours
    if not regions:
        raise UserError("holds no closed contours")
    # The outline of the body would make a lesion of everything.
    for observation in fields.items("RTROIObservationsSequence"):
        if observation.text("RTROIInterpretedType") == "EXTERNAL" and len(regions) > 1:
            regions.pop(observation.hint("ReferencedROINumber"), None)
    for label, contours in enumerate(regions.values(), start=1):
        for slab in _slabs(contours, scan.volume.geometry):
            yield Piece(label, slab)


def _area_vector(contour: np.ndarray) -> np.ndarray:
    return np.cross(contour - contour[0], np.roll(contour, -1, axis=0) - contour[0]).sum(axis=0)


def _slabs(contours: list[np.ndarray], image: Geometry) -> Iterator[Mask]:
    """A contour inside another in the same plane is a hole."""
    normal = max(map(_area_vector, contours), key=lambda vector: vector @ vector)
    normal /= np.linalg.norm(normal)
    heights = np.array([contour.mean(axis=0) @ normal for contour in contours])
    levels = distinct_levels(heights)
    axes = image.index_to_patient[:3, :3]
    across = int(np.abs(normal @ image.directions).argmax())
    in_plane = np.delete(axes, across, axis=1)
    in_plane = in_plane - np.outer(normal, normal @ in_plane)
    # Contours that repeat at one interval were drawn on slices of that thickness, perhaps another series'.
    intervals = np.diff(heights[np.unique(levels, return_index=True)[1]])
    repeats = intervals[intervals < min(intervals, default=0) + ON_GRID_MM]
    thickness = repeats.max() if len(repeats) > 1 else abs(normal @ axes[:, across])
    for level in range(levels.max() + 1):
        checkpoint()
        members = np.flatnonzero(levels == level)
        # The origin slides along the image's own axis, which keeps the slab's pixels on the image's.
        origin = image.index_to_patient[:3, 3]
        origin = origin + axes[:, across] * (heights[members[0]] - origin @ normal) / (
            normal @ axes[:, across]
        )
        affine = np.eye(4)
        affine[:3] = np.column_stack([normal * thickness, in_plane, origin])
        plane = Geometry(affine)
        polygons = [plane.to_index(contours[member])[:, 1:] for member in members]
        low = np.floor(np.vstack(polygons).min(axis=0))
        shape = tuple(int(side) + 2 for side in np.vstack(polygons).max(axis=0) - low)
        check_size(shape, 1)
        region = np.zeros(shape, bool)
        for polygon in polygons:
            region ^= inside_polygon(polygon - low, shape)
        yield Mask(region[None], plane.starting_at((0, *low)))
