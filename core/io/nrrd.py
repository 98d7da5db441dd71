"""NRRD with its pixels in the same file."""

import math
import re
from itertools import product
from typing import Any

import nrrd
import numpy as np
from isal.igzip import IGzipFile

from core.base.errors import UserError
from core.base.progress import report
from core.imaging.geometry import Geometry, spans_space
from core.imaging.scan import Header, Scan
from core.imaging.volume import Volume
from core.io.formats import Summary
from core.io.limits import check_size
from core.io.locations import Location
from core.io.values import VoxelStore, real_values

_TO_LPS = {
    "left-posterior-superior": (1, 1, 1),
    "lps": (1, 1, 1),
    "right-anterior-superior": (-1, -1, 1),
    "ras": (-1, -1, 1),
    "left-anterior-superior": (1, -1, 1),
    "las": (1, -1, 1),
}
_C_TYPES = {"char": "int8", "uchar": "uint8", "int": "int32", "uint": "uint32", "float": "float32"}
_MM_PER_UNIT = {"m": 1000.0, "cm": 10.0, "um": 0.001, "microns": 0.001}


def summarise(location: Location) -> Summary:
    with location.open() as stream:
        return _summary(nrrd.read_header(stream))


def read(location: Location) -> Scan:
    """A slice at a time. pynrrd would hold the whole file twice, and unpack it without any limit."""
    with location.open() as stream:
        fields = nrrd.read_header(stream)
        summary, dtype = _summary(fields), _stored_type(fields)
        depth, *sides = summary.shape
        # A fourth axis may come before the spatial ones, and then each pixel holds several volumes' values.
        interleaved = math.prod(fields["sizes"][: _spatial_axes(fields)[0]].tolist())
        size = math.prod(sides) * interleaved * dtype.itemsize
        check_size((summary.volumes, *summary.shape), dtype.itemsize)
        store = VoxelStore((summary.volumes, *summary.shape))
        pixels = stream if fields["encoding"] == "raw" else IGzipFile(fileobj=stream)
        for first, index in product(range(0, summary.volumes, interleaved), range(depth)):
            report("Reading slices", index, depth)
            if len(block := pixels.read(size)) < size:
                raise EOFError
            for offset, stored in enumerate(np.frombuffer(block, dtype).reshape(-1, interleaved).T):
                store.put((first + offset, index), real_values(stored.reshape(sides)))
        # gzip checks its sum only on reaching the end.
        pixels.read(1)
    plane = summary.geometry.likely_plane(summary.shape)
    return Scan(
        tuple(Volume(voxels, summary.geometry, plane) for voxels in store.finished()), (location.path,)
    )


def _stored_type(fields: dict[str, Any]) -> np.dtype:
    """NRRD names its types as C does."""
    name = re.sub(r"^signed | int$|_t$| ", "", fields["type"].replace("unsigned ", "u"))
    return np.dtype(_C_TYPES.get(name, name)).newbyteorder(">" if fields.get("endian") == "big" else "<")


def tags(location: Location) -> dict[str, object]:
    with location.open() as stream:
        return {key: np.asarray(value).tolist() for key, value in nrrd.read_header(stream).items()}


def _spatial_axes(fields: dict[str, Any]) -> list[int]:
    """Fastest first, as the file lists them."""
    if "space directions" not in fields:
        return list(range(min(fields["dimension"], 3)))
    return [axis for axis, step in enumerate(fields["space directions"]) if np.isfinite(step).all()]


def _summary(fields: dict[str, Any]) -> Summary:
    if "data file" in fields or "datafile" in fields:
        raise UserError("keeps its pixels in another file; save it as one .nrrd")
    spatial = _spatial_axes(fields)
    skips = any(fields.get(name) for name in ("line skip", "lineskip", "byte skip", "byteskip"))
    if fields["encoding"] not in ("raw", "gzip", "gz") or skips or (np.diff(spatial) > 1).any():
        raise UserError("is a kind of NRRD that cannot be read; save it with raw or gzip encoding")
    if len(spatial) not in (2, 3):
        raise UserError(f"is no image: it has {len(spatial)} axes in space")
    sizes = [int(size) for size in fields["sizes"]]
    shape = (1, *(sizes[axis] for axis in spatial[::-1]))[-3:]
    volumes = math.prod(size for axis, size in enumerate(sizes) if axis not in spatial)
    check_size((volumes, *shape), 1)
    return Summary(shape, _geometry(fields, spatial[::-1]), Header(), volumes)


def _geometry(fields: dict[str, Any], axes: list[int]) -> Geometry:
    scale = _MM_PER_UNIT.get(fields.get("space units", ["mm"])[0].strip('"'), 1.0)
    if "space directions" not in fields:
        steps = np.abs(fields.get("spacings", np.zeros(fields["dimension"])))[axes]
    else:
        vectors = scale * fields["space directions"][axes]
        steps = np.linalg.norm(vectors, axis=1)
        if signs := _TO_LPS.get(fields.get("space", "").lower()):
            if len(axes) == 2:
                vectors = np.vstack([np.cross(*vectors) / steps.prod(), vectors])
            affine = np.eye(4)
            affine[:3] = (np.vstack([vectors, scale * fields.get("space origin", np.zeros(3))]) * signs).T
            if spans_space(affine):
                return Geometry(affine)
    depth, row, column = (1.0, *steps.tolist())[-3:]
    return Geometry.unoriented((depth, row, column) if (steps > 0).all() else None)
