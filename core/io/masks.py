"""Masks in and out, always on the grid of the scan that they outline."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from core.base.errors import UserError, naming
from core.base.files import refuse_overwriting
from core.imaging.geometry import Geometry
from core.imaging.regridding import overlapping, regrid_mask
from core.imaging.scan import Scan
from core.imaging.volume import Mask, Volume
from core.io import pictures
from core.io.formats import Format, format_of, unsupported
from core.io.labels import labels_of, labels_of_colours, labels_of_grey
from core.io.limits import MAX_SLICE_PIXELS
from core.io.locations import Location, files_under, locate
from core.io.reading import read_scan
from core.io.stamps import stamp_of

MASK_SUFFIXES = (".png", ".nii", ".nii.gz", ".dcm")
_EXACT_LABELS = "labels"


def read_mask(path: Path, scan: Scan) -> Mask:
    """From a picture, NIfTI, NRRD, Cheng .mat, DICOM SEG, RTSTRUCT or plain DICOM series."""
    location = _only_file(path)
    kind = Format.DICOM if location is None else format_of(location)
    with naming(path):
        if location and kind is None:
            raise unsupported(location)
        if location and kind is Format.PICTURE:
            return _voxel_for_voxel(_picture_labels(location, scan.volume), scan.volume)
        if location and kind is Format.DICOM:
            from core.io.dicom.outlines import read_outlines

            if (mask := read_outlines(location, scan)) is not None:
                return mask
        other = read_scan(path)
        if kind is Format.CHENG:
            if other.mask is None:
                raise UserError("holds no tumorMask")
            return _voxel_for_voxel(other.mask.voxels, scan.volume)
        return _placed(Mask(_merged_labels(other), other.volume.geometry), scan)


def write_mask(path: Path, mask: Mask, scan: Scan, *, automatic: bool = False) -> None:
    """PNG, NIfTI or DICOM SEG, by the suffix. Only the SEG carries identity: that of its study."""
    refuse_overwriting([path], scan.files)
    mask = regrid_mask(mask, scan.volume)
    mask = replace(
        mask, voxels=mask.voxels.astype(np.uint8 if mask.voxels.max() < 256 else np.uint16, copy=False)
    )
    name, stamp = path.name.lower(), stamp_of(mask.voxels) if automatic else ""
    if name.endswith((".nii", ".nii.gz")):
        from core.io.nifti import write_nifti

        write_nifti(path, [mask], scan.header.synthetic, stamp)
    elif name.endswith(".dcm"):
        from core.io.dicom.segmentation import write_segmentation

        with naming(path):
            write_segmentation(path, mask, scan)
    elif name.endswith(".png"):
        labels = mask.voxels.reshape(_picture_shape(scan.volume))
        if labels.size > MAX_SLICE_PIXELS:
            raise UserError(f"{path}: this volume is too large for one PNG; save the mask as .nii.gz")
        pictures.write_marked(
            path, labels * np.uint8(255) if labels.max() == 1 else labels, _EXACT_LABELS, stamp
        )
    else:
        raise UserError(f"{path}: a mask's name must end in {', '.join(MASK_SUFFIXES)}")


def _only_file(path: Path) -> Location | None:
    locations = files_under(path, []) if path.is_dir() else [locate(path)]
    return locations[0] if len(locations) == 1 else None


def _picture_shape(volume: Volume) -> tuple[int, int]:
    """A picture holds the stored rows and columns, with any further slices below the first."""
    slices, rows, columns = volume.voxels.shape
    return (slices, rows) if columns == 1 and slices > 1 else (slices * rows, columns)


def _picture_labels(location: Location, volume: Volume) -> np.ndarray:
    with pictures.open_picture(location) as (picture, stream):
        lossy = picture.format in ("JPEG", "MPO", "WEBP")
        if picture.info.get(pictures.MARK_KEY) == _EXACT_LABELS or pictures.page_count(picture) > 1:
            labels = labels_of(pictures.grey_pages(picture, stream))
        elif _is_indexed(picture):
            labels = labels_of(np.asarray(pictures.upright(picture)))[None]
        elif Image.getmodebase(picture.mode) == "L" and picture.mode != "LA":
            labels = labels_of_grey(pictures.grey_pages(picture, stream)[0], lossy)[None]
        else:
            labels = labels_of_colours(np.asarray(pictures.upright(picture).convert("RGBA")), lossy)[None]
    return labels.reshape(volume.voxels.shape) if labels.shape == (1, *_picture_shape(volume)) else labels


def _is_indexed(picture: Image.Image) -> bool:
    """Whether the palette only tints label numbers: black first, then a few colours."""
    if picture.mode != "P":
        return False
    palette = np.reshape(picture.getpalette() or [], (-1, 3))
    used = np.flatnonzero(picture.histogram()[1 : len(palette)]) + 1
    return not palette[0].any() and len(used) <= 16 and bool(np.ptp(palette[used], axis=1).all())


def _merged_labels(other: Scan) -> np.ndarray:
    """A fourth axis holds a region a volume, as a network's output does."""
    layers = [labels_of(volume.voxels) for volume in other.volumes]
    if len(layers) == 1:
        return layers[0]
    if np.logical_or.reduce(layers).all():
        layers = layers[1:]  # The first is the background.
    if any(layer.max() > 1 for layer in layers):
        return np.maximum.reduce(layers)
    merged = np.zeros(layers[0].shape, np.min_scalar_type(len(layers)))
    for label, layer in enumerate(layers, start=1):
        merged[layer > 0] = label
    return merged


def _placed(mask: Mask, scan: Scan) -> Mask:
    volume = scan.volume
    if not (volume.geometry.has_orientation and volume.geometry.has_spacing):
        return _voxel_for_voxel(mask.voxels, volume)
    if mask.geometry.has_orientation and not _has_default_geometry(mask, volume):
        return overlapping(mask, volume)
    if scan.is_dicom and min(volume.voxels.shape) > 1:
        raise UserError("has no position in the patient, so its slices cannot be matched to a DICOM series")
    return _voxel_for_voxel(mask.voxels, volume)


def _has_default_geometry(mask: Mask, volume: Volume) -> bool:
    """A script that saves a bare array leaves 1 mm voxels at the origin, which is no real position."""
    bare = np.abs(Geometry.unoriented().index_to_patient)
    if mask.voxels.shape != volume.voxels.shape or not np.allclose(
        np.abs(mask.geometry.index_to_patient), bare
    ):
        return False
    half = (np.array(mask.voxels.shape) - 1) / 2
    centre = volume.geometry.to_index(mask.geometry.to_patient(half))
    return not np.allclose(volume.geometry.steps, 1) or bool((np.abs(centre - half) > half + 0.5).any())


def _voxel_for_voxel(labels: np.ndarray, volume: Volume) -> Mask:
    if labels.shape != volume.voxels.shape:
        ours, theirs = (
            " × ".join(map(str, shape[::-1])).removesuffix(" × 1")
            for shape in (labels.shape, volume.voxels.shape)
        )
        raise UserError(
            f"the mask is {ours} and its image is {theirs}, and no geometry says how to align them"
        )
    return Mask(labels if labels.flags.writeable else labels.copy(), volume.geometry)
