"""Telling a file's format from its first bytes, whatever its name."""

import importlib
import re
import zlib
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, cast

from core.base.errors import UserError
from core.imaging.geometry import Geometry
from core.imaging.scan import Header, Scan
from core.io.locations import Location

IMAGE_SUFFIXES = (
    *(".dcm", ".dicom", ".ima", ".nii", ".nii.gz", ".hdr", ".nrrd", ".mat"),
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
)
# Images that cannot be read. They are listed among the problems, and not passed over as clutter.
_FOREIGN_SUFFIXES = (
    *(".mha", ".mhd", ".mgz", ".mgh", ".mnc", ".nhdr", ".par", ".npy", ".npz", ".h5", ".dcm.gz"),
    *(".heic", ".heif", ".avif", ".jp2", ".jxl", ".pgm", ".ppm", ".pbm", ".psd"),
)
GZIP_MAGIC = b"\x1f\x8b"
HEAD_BYTES = 2048

_PICTURE_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"GIF87a", b"GIF89a")
_NIFTI_HEADER_SIZES = {size.to_bytes(4, order) for size in (348, 540) for order in ("little", "big")}


class Format(StrEnum):
    PICTURE = "picture"
    DICOM = "DICOM"
    NIFTI = "NIfTI"
    NRRD = "NRRD"
    CHENG = "MATLAB"
    ZIP = "zip"


@dataclass(frozen=True, eq=False)
class Summary:
    """What is known of an image without its pixels."""

    shape: tuple[int, ...]
    """Slices, rows and columns."""
    geometry: Geometry
    header: Header
    volumes: int = 1
    number: int = 0
    """A DICOM series' number."""


class Reader(Protocol):
    """A module that reads one image from one file."""

    def summarise(self, location: Location) -> Summary: ...
    def read(self, location: Location) -> Scan: ...
    def tags(self, location: Location) -> dict[str, object]: ...


_READERS = {Format.PICTURE: "pictures", Format.NIFTI: "nifti", Format.NRRD: "nrrd", Format.CHENG: "cheng"}


def reader_of(kind: Format) -> Reader:
    """Imported on first use, so that opening a picture loads no other format's library."""
    return cast(Reader, importlib.import_module(f"core.io.{_READERS[kind]}"))


def should_be_image(name: str, head: bytes) -> bool:
    """By its suffix, or as a numbered file with none whose bytes were lost, like a series' IM0042."""
    is_lost = not any(head) and re.search(r"^[^.]*\d[^.]*$|\.\d+$", name) is not None
    return is_lost or name.lower().endswith((*IMAGE_SUFFIXES, *_FOREIGN_SUFFIXES))


def format_of(location: Location) -> Format | None:
    with location.open() as stream:
        return format_in(stream.read(HEAD_BYTES))


def format_in(head: bytes) -> Format | None:
    # First, since a DICOM preamble may be another format's header.
    if head[128:132] == b"DICM":
        return Format.DICOM
    if (
        head.startswith(_PICTURE_MAGIC)
        or head[8:12] == b"WEBP"
        or (head[:2], head[6:10]) == (b"BM", bytes(4))
    ):
        return Format.PICTURE
    if head.startswith(b"NRRD000"):
        return Format.NRRD
    if head.startswith(b"MATLAB "):
        return Format.CHENG
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Format.ZIP
    if head.startswith(GZIP_MAGIC):
        return Format.NIFTI if zlib.decompressobj(31).decompress(head, 4) in _NIFTI_HEADER_SIZES else None
    if head[:4] in _NIFTI_HEADER_SIZES:
        return Format.NIFTI
    return Format.DICOM if _starts_with_element(head) else None


def unsupported(location: Location) -> UserError:
    with location.open() as stream:
        if not stream.read(1):
            return UserError(f"{location}: is empty")
    return UserError(f"{location}: is not a DICOM, NIfTI, NRRD, PNG, JPEG, TIFF or Cheng .mat image")


def _starts_with_element(head: bytes) -> bool:
    """With no preamble, DICOM starts on an early tag of group 2 or 8, then a VR or a short length."""
    if head.startswith(b"DICM"):
        return True
    if len(head) < 16 or head[:2] not in (b"\x02\0", b"\x08\0", b"\0\x08"):
        return False
    has_vr = head[4:6] in (b"UL", b"OB", b"CS", b"UI", b"DA", b"TM")
    return 0 in head[2:4] and (has_vr or (head[4] > 0 and head[5:8] == bytes(3)))
