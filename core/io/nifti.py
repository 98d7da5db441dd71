"""NIfTI-1 and NIfTI-2, as one file or a .hdr/.img pair. The file's (i, j, k) are our (column, row, slice)."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import product
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from isal.igzip import IGzipFile
from nibabel.nifti1 import Nifti1Header
from nibabel.nifti2 import Nifti2Header
from numpy.lib.recfunctions import structured_to_unstructured

from core.base.errors import UserError
from core.base.files import replacing
from core.base.progress import report
from core.imaging.geometry import Geometry, spans_space
from core.imaging.scan import Header, Scan
from core.imaging.volume import Grid, Volume
from core.io.formats import GZIP_MAGIC, Summary
from core.io.limits import check_size
from core.io.locations import Location
from core.io.values import VoxelStore, grey_of, real_values

# Both are their own inverse.
_RAS_TO_LPS = np.diag([-1.0, -1.0, 1.0, 1.0])
_REVERSED_AXES = [2, 1, 0, 3]
_MM_PER_UNIT = {1: 1000.0, 2: 1.0, 3: 0.001}
_SYNTHETIC = b"Cortexture synthetic"
_FORMS_AGREE_MM = 0.1


def summarise(location: Location) -> Summary:
    return _summary(_header(location))


def read(location: Location) -> Scan:
    header = _header(location)
    summary = _summary(header)
    store = VoxelStore((summary.volumes, *summary.shape))
    indices = list(np.ndindex(summary.volumes, summary.shape[0]))
    for index, values in zip(indices, _slices(location, header, range(len(indices))), strict=True):
        store.put(index, values)
    plane = summary.geometry.likely_plane(summary.shape)
    volumes = tuple(Volume(voxels, summary.geometry, plane) for voxels in store.finished())
    files = tuple(dict.fromkeys([location.path, _pixel_file(location, header).path]))
    return Scan(volumes, files, summary.header, notes=_notes(header))


def read_slice(location: Location, index: int) -> np.ndarray:
    """One stored slice of the first volume."""
    (values,) = _slices(location, _header(location), range(index, index + 1))
    return values


def tags(location: Location) -> dict[str, object]:
    return {key: value.tolist() for key, value in _header(location).items()}


def write_nifti(path: Path, grids: Sequence[Grid], synthetic: bool = False, stamp: str = "") -> None:
    """Several grids make the fourth axis. Nothing but values and geometry is written."""
    geometry, shape = grids[0].geometry, grids[0].voxels.shape[::-1]
    shape += (len(grids),) if len(grids) > 1 else ()
    header = Nifti1Header() if max(shape) < 2**15 else Nifti2Header()
    header.set_data_shape(shape)
    header.set_data_dtype(grids[0].voxels.dtype)
    header.set_slope_inter(1, 0)
    header["pixdim"][1:4] = geometry.steps[::-1]
    header["descrip"] = _SYNTHETIC if synthetic else b""
    header["intent_name"] = stamp.encode()
    if geometry.has_spacing:
        header.set_xyzt_units("mm")
    if geometry.has_orientation and geometry.has_spacing:
        affine = (_RAS_TO_LPS @ geometry.index_to_patient)[:, _REVERSED_AXES]
        header.set_sform(affine, "scanner")
        # A qform cannot hold the shear of a tilted gantry.
        if np.allclose(geometry.directions.T @ geometry.directions, np.eye(3), atol=1e-4):
            header.set_qform(affine, "scanner")
    with replacing(path) as scratch, scratch.open("wb") as file:
        # An empty name and time keep gzip from recording either.
        packed = path.suffix.lower() == ".gz"
        with IGzipFile("", "wb", 1, file, mtime=0) if packed else nullcontext(file) as stream:
            header.write_to(stream)
            for done, (grid, index) in enumerate(product(grids, range(shape[2]))):
                report("Writing slices", done, len(grids) * shape[2])
                stream.write(grid.voxels[index].tobytes())


@contextmanager
def _unpacked(location: Location) -> Iterator[BinaryIO]:
    with location.open() as stream:
        packed = stream.read(2) == GZIP_MAGIC and not location.name.lower().endswith(".img")
        stream.seek(0)
        yield cast(BinaryIO, IGzipFile(fileobj=stream)) if packed else stream


def _header(location: Location) -> Nifti1Header:
    with _unpacked(location) as stream:
        block = stream.read(Nifti2Header.sizeof_hdr)
        kind = Nifti2Header if Nifti2Header.may_contain_header(block) else Nifti1Header
        if len(block) < kind.sizeof_hdr:
            raise EOFError
        # Unchecked, since nibabel's repairs would turn an absent spacing into 1 mm.
        header = kind(block[: kind.sizeof_hdr], check=False)
        if not 2 <= header["dim"][0] <= 7:
            raise UserError(f"is no image: it claims {header['dim'][0]} dimensions")
        check_size(_shape(header), header.get_data_dtype().itemsize)
        return header


def _shape(header: Nifti1Header) -> tuple[int, ...]:
    """Volumes, slices, rows and columns."""
    columns, rows, slices, *further = *map(int, header.get_data_shape()), 1
    return math.prod(further), slices, rows, columns


def _summary(header: Nifti1Header) -> Summary:
    volumes, *shape = _shape(header)
    low, high = float(header["cal_min"]), float(header["cal_max"])
    window = (low, high) if low < high and math.isfinite(high - low) else None
    facts = Header(window=window, synthetic=header["descrip"].item() == _SYNTHETIC)
    return Summary(tuple(shape), _geometry(header), facts, volumes)


def _geometry(header: Nifti1Header) -> Geometry:
    unit = int(header["xyzt_units"]) & 7
    scale = _MM_PER_UNIT.get(unit, 1.0)
    if forms := _forms(header):
        affine = (_RAS_TO_LPS @ forms[0])[:, _REVERSED_AXES]
        affine[:3] *= scale
        return Geometry(affine)
    column, row, depth = (np.abs(header["pixdim"][1:4]) * scale).tolist()
    spacing = (depth or 1.0) if _shape(header)[1] == 1 else depth, row, column
    is_placeholder = unit not in _MM_PER_UNIT and spacing == (1, 1, 1)
    is_known = all(0 < step < math.inf for step in spacing) and not is_placeholder
    return Geometry.unoriented(spacing if is_known else None)


def _forms(header: Nifti1Header) -> list[np.ndarray]:
    """The usable ones of the sform and the qform, in that order. Analyze files have neither."""
    if not header["magic"].item().startswith((b"n+", b"ni")):
        return []
    forms = [header.get_sform()] if header["sform_code"] > 0 else []
    if header["qform_code"] > 0:
        repaired = header.copy()
        repaired["pixdim"][0] = -1 if header["pixdim"][0] < 0 else 1
        repaired["pixdim"][1:4] = np.abs(header["pixdim"][1:4])
        with suppress(ValueError):
            forms.append(repaired.get_qform())
    for form in forms:
        if _shape(header)[1] == 1 and not form[:3, 2].any():
            form[:3, 2] = np.cross(form[:3, 0], form[:3, 1])
    return [form for form in forms if spans_space(form)]


def _notes(header: Nifti1Header) -> tuple[str, ...]:
    forms = _forms(header)
    if len(forms) < 2 or np.allclose(forms[0], forms[1], rtol=0, atol=_FORMS_AGREE_MM):
        return ()
    mirrored = np.linalg.det(forms[0]) * np.linalg.det(forms[1]) < 0
    conflict = "are mirror images, so check left and right" if mirrored else "differ"
    return (f"The file's sform and qform {conflict}. The sform is used.",)


def _pixel_file(location: Location, header: Nifti1Header) -> Location:
    if header["magic"].item().startswith(b"n+"):
        return location
    return location.beside(location.name.replace(".hdr", ".img").replace(".HDR", ".IMG"))


def _slices(location: Location, header: Nifti1Header, wanted: range) -> Iterator[np.ndarray]:
    shape, dtype = _shape(header), header.get_data_dtype()
    size = math.prod(shape[2:]) * dtype.itemsize
    pixel_file = _pixel_file(location, header)
    with _unpacked(pixel_file) as stream:
        slope, intercept = header.get_slope_inter()
        offset = max(header.get_data_offset(), header.single_vox_offset if pixel_file is location else 0)
        stream.seek(offset + wanted.start * size)
        for done in range(len(wanted)):
            report("Reading slices", done, len(wanted))
            if len(block := stream.read(size)) < size:
                raise EOFError
            stored = np.frombuffer(block, dtype).reshape(shape[2:])
            if dtype.names:
                yield grey_of(structured_to_unstructured(stored))
            else:
                yield real_values(stored, slope or 1, intercept or 0)
        # gzip checks its sum only on reaching the end.
        stream.read(1)
