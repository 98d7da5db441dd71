"""The MATLAB files of Jun Cheng's brain tumor data set: a `cjdata` with one slice, its mask and its class."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import h5py
import numpy as np

from core.base.errors import UserError
from core.imaging.geometry import Geometry
from core.imaging.scan import Header, Scan
from core.imaging.volume import Mask, Volume
from core.io.formats import Summary
from core.io.limits import check_size
from core.io.locations import Location
from core.io.values import real_values

_CLASSES = {1: "meningioma", 2: "glioma", 3: "pituitary"}
# The files hold no spacing. The data set's description gives it, for its 512 × 512 slices only.
_PUBLISHED_SHAPE = (512, 512)
_PUBLISHED_SPACING = (7.0, 0.49, 0.49)
# A repeat scan has the patient's number and one more letter.
_REPEAT_LETTER = re.compile(r"(?<=\d)[A-Z]$")


def summarise(location: Location) -> Summary:
    with _fields(location) as fields:
        return _summary(fields)


def read(location: Location) -> Scan:
    with _fields(location) as fields:
        summary = _summary(fields)
        volume = Volume(real_values(_matrix(fields["image"])), summary.geometry)
        mask = None
        if "tumorMask" in fields:
            if fields["tumorMask"].shape != fields["image"].shape:
                raise UserError("its tumorMask is not the size of its image")
            mask = Mask((_matrix(fields["tumorMask"]) != 0).astype(np.uint8), summary.geometry)
        return Scan((volume,), (location.path,), summary.header, mask)


def tags(location: Location) -> dict[str, object]:
    header = summarise(location).header
    return {"PID": header.patient, "label": header.label}


def read_folds(location: Location) -> list[int]:
    """From `cvind.mat`: the fold of 1.mat, 2.mat and so on."""
    with _opened(location) as file:
        check_size(file["cvind"].shape, 8)
        return file["cvind"][()].ravel().astype(int).tolist()


@contextmanager
def _opened(location: Location) -> Iterator[h5py.File]:
    with location.open() as stream:
        if not stream.read(10).startswith(b"MATLAB 7.3"):
            raise UserError("is not in the MATLAB 7.3 format of the Cheng data set; save it with -v7.3")
        with h5py.File(stream, "r") as file:
            yield file


@contextmanager
def _fields(location: Location) -> Iterator[Mapping[str, Any]]:
    with _opened(location) as file:
        names = ("image", "tumorMask", "label", "PID")
        fields = {name: each for name in names if (each := file.get(f"cjdata/{name}")) is not None}
        if "image" not in fields or fields["image"].ndim != 2:
            raise UserError("is a MATLAB file with no cjdata.image, so not one of the Cheng data set")
        yield fields


def _matrix(stored: h5py.Dataset) -> np.ndarray:
    """MATLAB stores columns first."""
    return np.ascontiguousarray(stored[()].T)[None]


def _summary(fields: Mapping[str, Any]) -> Summary:
    shape = fields["image"].shape[::-1]
    check_size(shape, fields["image"].dtype.itemsize)
    patient = "".join(map(chr, _few(fields, "PID"))).strip("\0 ")
    label = "".join(_CLASSES.get(code, str(code)) for code in _few(fields, "label"))
    header = Header(modality="MR", patient=_REPEAT_LETTER.sub("", patient), label=label, contrast=True)
    return Summary(
        (1, *shape), Geometry.unoriented(_PUBLISHED_SPACING if shape == _PUBLISHED_SHAPE else None), header
    )


def _few(fields: Mapping[str, Any], name: str) -> list[int]:
    return [int(value) for value in fields[name][:256, :256].flat] if name in fields else []
