"""The pixels of a case."""

from pathlib import Path

import numpy as np

from core.base.errors import UserError, naming
from core.datasets.dataset import Case, Reading
from core.datasets.headers import is_flat_picture
from core.imaging.sample import Sample
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.io.locations import files_under
from core.io.masks import read_mask
from core.io.reading import chosen_source, read_scan, read_source
from core.io.sources import Source, find_sources


def load_scan(case: Case) -> tuple[Scan, Mask | None]:
    with naming(case.name):
        scan = _scan(case)
        return scan, _mask(case, scan)


def load_sample(case: Case, reading: Reading, *, volumes_allowed: bool, with_mask: bool = True) -> Sample:
    """`with_mask` False saves reading a single slice's mask. A volume's still chooses the slice."""
    with naming(case.name):
        scan = _scan(case)
        volume = scan.volume
        is_volume = volume.depth() > 1
        mask = lesion_of(_mask(case, scan), reading) if with_mask or is_volume else None
        if is_volume and case.slice_index is None and reading.volumes in ("auto", "3d"):
            if volumes_allowed:
                return whole_sample(scan, mask)
            if reading.volumes == "3d":
                raise UserError(
                    "these features read single slices; choose another setting for volumes than 3d"
                )
        index = chosen_slice(scan, mask, case, reading)
        if scan.missing and _gaps(scan)[index].any():
            raise UserError(f"slice {index + 1} is missing or unreadable")
        return volume.slice(index, mask).sample()


def chosen_slice(scan: Scan, mask: Mask | None, case: Case, reading: Reading) -> int:
    """The index, in the plane that the scan opens in, of the slice that stands for the case."""
    depth = scan.volume.depth()
    if case.slice_index is not None:
        if not 0 <= case.slice_index < depth:
            raise UserError(f"{case.name}: has {depth} slices now, so no slice {case.slice_index + 1}")
        return case.slice_index
    if depth == 1:
        return 0
    present = np.flatnonzero(~_gaps(scan).all(axis=(1, 2))) if scan.missing else np.arange(depth)
    if mask is not None and reading.volumes != "middle":
        areas = lesion_areas(scan, mask, reading)[present]
        if areas.any():
            return int(present[areas.argmax()])
    return int(present[np.abs(present - depth // 2).argmin()])


def lesion_of(mask: Mask | None, reading: Reading) -> Mask | None:
    """The mask with only the chosen labels. They keep their numbers."""
    if mask is None or not reading.mask_labels:
        return mask
    return Mask(mask.voxels * np.isin(mask.voxels, reading.mask_labels), mask.geometry)


def lesion_areas(scan: Scan, mask: Mask, reading: Reading) -> np.ndarray:
    """The lesion's pixels on each slice."""
    lesion = lesion_of(mask, reading) or mask
    return np.count_nonzero(lesion.facing(scan.volume.plane).voxels, axis=(1, 2))


def case_files(case: Case, with_mask: bool) -> list[Path]:
    """Every file whose bytes decide the sample."""
    files = list(case.files) or _files_at(case.image)
    if case.mask and case.mask != case.image and (with_mask or not is_flat_picture(case.image)):
        files += _files_at(case.mask)
    return files


def source_of_case(case: Case) -> Source:
    return chosen_source(find_sources(*case.files or [case.image]), case.image, case.series)


def _files_at(path: Path) -> list[Path]:
    if path.suffix.lower() in (".hdr", ".img"):
        return sorted(each for each in path.parent.iterdir() if each.name.startswith(f"{path.stem}."))
    return [location.path for location in files_under(path, [])] if path.is_dir() else [path]


def _scan(case: Case) -> Scan:
    if not case.files:
        return read_scan(case.image, case.series)
    return read_source(source_of_case(case))


def _mask(case: Case, scan: Scan) -> Mask | None:
    return scan.mask if case.mask in (None, case.image) else read_mask(case.mask, scan)


def whole_sample(scan: Scan, mask: Mask | None) -> Sample:
    volume = scan.volume.facing(scan.volume.plane)
    region = None if mask is None else np.ascontiguousarray(mask.facing(volume.plane).voxels != 0)
    if scan.missing and (region is None or (region & _gaps(scan)).any()):
        raise UserError("cannot be measured in 3D, since slices of it are missing or unreadable")
    spacing = tuple(volume.geometry.steps.tolist()) if volume.geometry.has_spacing else None
    turn = scan.volume.geometry.turn_to(volume.plane)
    return Sample(np.ascontiguousarray(volume.voxels), region, spacing, turn)


def _gaps(scan: Scan) -> np.ndarray:
    """The voxels of missing slices, in the plane that the scan opens in."""
    volume = scan.volume
    absent = np.isin(np.arange(len(volume.voxels)), list(scan.missing))
    return volume.geometry.turn_to(volume.plane).apply(
        np.broadcast_to(absent[:, None, None], volume.voxels.shape)
    )
