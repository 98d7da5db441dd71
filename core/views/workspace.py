"""The workspace file: which images were open, how they were shown, and the outlines and rulers on them."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from core.base.archive import ArchiveFormat
from core.base.errors import UserError
from core.datasets.dataset import Case
from core.imaging.geometry import Geometry, Plane
from core.imaging.scan import Scan
from core.imaging.volume import Mask

SUFFIX = ".cortexture"
MAX_PANES = 16

Point = tuple[float, float, float]
Mode = Literal["views", "planes", "compare"]


class Ruler(msgspec.Struct, frozen=True):
    start: Point
    """In the patient: mm, or pixels where the file gives no spacing."""
    end: Point
    plane: Plane

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.subtract(self.end, self.start)))


class Layout(msgspec.Struct, frozen=True):
    mode: Mode = "views"
    views: Annotated[tuple[dict[str, Any], ...], msgspec.Meta(max_length=MAX_PANES)] = ()
    """One table of the views' catalogue a pane."""
    show_mask: bool = True
    fill_mask: bool = False
    histograms: bool = False
    diameters: bool = True
    annotations: bool = True


class Position(msgspec.Struct, frozen=True):
    """How an image was last shown."""

    plane: Plane
    voxel: tuple[int, int, int]
    volume: int
    window: tuple[float, float]


@dataclass(frozen=True)
class Marked:
    """One image and what is drawn on it."""

    case: Case
    mask: Mask | None = None
    rulers: tuple[Ruler, ...] = ()
    position: Position | None = None
    """None for one that was only listed: it takes its mask from its own files."""
    digest: str = ""
    """From `image_digest`. Version 1 has none."""


@dataclass(frozen=True)
class Workspace:
    images: Sequence[Marked]
    layout: Layout
    shown: tuple[int, ...]
    """The place among `images` of the open one, then of any that it is compared with."""
    offset: Point | None = None
    """From a position in the open image to the same in the compared one."""


class _Path(msgspec.Struct):
    whole: str
    from_workspace: str
    """The same path from the workspace's folder, so that the two can move together."""


class _Image(msgspec.Struct):
    name: str
    path: _Path | None
    series: str
    mask_path: _Path | None
    position: Position | None
    rulers: tuple[Ruler, ...]
    grid: tuple[Annotated[tuple[float, ...], msgspec.Meta(min_length=16, max_length=16)], bool, bool] | None
    digest: str = ""


class _Document(msgspec.Struct):
    images: list[_Image]
    layout: Layout
    shown: Annotated[tuple[int, ...], msgspec.Meta(min_length=1, max_length=2)]
    offset: Point | None


_FORMAT = ArchiveFormat("workspace", 2, _Document)

SAMPLE = Case("Synthetic patient", Path("<synthetic sample>"))
"""Stands for the synthetic patient of a first start, who is in no file."""


def image_digest(scan: Scan) -> str:
    """Tells an image from another of the same name. A DICOM series needs none: its key does that."""
    pixels = scan.volume.slice(scan.volume.depth() // 2).pixels
    return "" if scan.is_dicom else f"{zlib.crc32(pixels.astype('<f4').tobytes()):08x}"


def save_workspace(path: Path, workspace: Workspace) -> None:
    """Holds paths and drawings, and nothing else of the images."""
    images = [_stored(marked, path.absolute().parent) for marked in workspace.images]
    masks = {f"mask{n}": marked.mask.voxels for n, marked in enumerate(workspace.images) if marked.mask}
    _FORMAT.save(path, _Document(images, workspace.layout, workspace.shown, workspace.offset), masks)


def load_workspace(path: Path) -> Workspace:
    document, arrays = _FORMAT.load(path)
    whole = all(0 <= place < len(document.images) for place in document.shown) and all(
        labels.ndim == 3 and labels.dtype.kind == "u" for labels in arrays.values()
    )
    if not whole:
        raise UserError(f"{path}: is damaged: its images and outlines do not agree")
    images = [
        _restored(image, arrays.get(f"mask{n}"), path.absolute().parent)
        for n, image in enumerate(document.images)
    ]
    return Workspace(images, document.layout, document.shown, document.offset)


def _stored(marked: Marked, folder: Path) -> _Image:
    case, grid = marked.case, None
    if marked.mask:
        geometry = marked.mask.geometry
        affine = tuple(geometry.index_to_patient.ravel().tolist())
        grid = affine, bool(geometry.has_spacing), bool(geometry.has_orientation)
    path = None if case == SAMPLE else _noted(case.image, folder)
    mask_path = _noted(case.mask, folder) if case.mask else None
    return _Image(
        case.name, path, case.series, mask_path, marked.position, marked.rulers, grid, marked.digest
    )


def _noted(path: Path, folder: Path) -> _Path:
    whole = path.absolute()
    near = Path(os.path.relpath(whole, folder)) if whole.anchor == folder.anchor else whole
    return _Path(str(whole), near.as_posix())


def _found(noted: _Path, folder: Path) -> Path:
    path, beside = Path(noted.whole), Path(os.path.normpath(folder / noted.from_workspace))
    # What lay inside the workspace's folder has moved with it, whatever has taken its old place.
    is_inside = ".." not in Path(noted.from_workspace).parts
    return beside if beside.exists() and (is_inside or not path.exists()) else path


def _restored(image: _Image, labels: np.ndarray | None, folder: Path) -> Marked:
    case, mask = SAMPLE, None
    if image.path:
        outline = _found(image.mask_path, folder) if image.mask_path else None
        case = Case(image.name, _found(image.path, folder), outline, series=image.series)
    if labels is not None and image.grid:
        affine, has_spacing, has_orientation = image.grid
        mask = Mask(labels, Geometry(np.reshape(affine, (4, 4)), has_spacing, has_orientation))
    return Marked(case, mask, image.rulers, image.position, image.digest)
