"""The workspace file: which images were open, how they were shown, and the outlines and rulers on them."""

import os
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


class Position(msgspec.Struct, frozen=True):
    image: int
    """Its place among the workspace's images."""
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
    visited: bool = False
    """False for one that was only listed: it takes its mask from its own files."""


@dataclass(frozen=True)
class Workspace:
    images: Sequence[Marked]
    layout: Layout
    positions: tuple[Position, ...]
    """The open image, then the one that it is compared with."""


class _Image(msgspec.Struct):
    name: str
    path: str
    from_workspace: str
    """The same path from the workspace's folder, so that the two can move together."""
    series: str
    mask_path: str
    visited: bool
    rulers: tuple[Ruler, ...]
    grid: tuple[Annotated[tuple[float, ...], msgspec.Meta(min_length=16, max_length=16)], bool, bool] | None


class _Document(msgspec.Struct):
    images: list[_Image]
    layout: Layout
    positions: tuple[Position, ...]


_FORMAT = ArchiveFormat("workspace", 1, _Document)

SAMPLE = Case("Synthetic patient", Path("<synthetic sample>"))
"""Stands for the synthetic patient of a first start, who is in no file."""


def save_workspace(path: Path, workspace: Workspace) -> None:
    """Holds paths and drawings, and nothing else of the images."""
    images = [_stored(marked, path.absolute().parent) for marked in workspace.images]
    masks = {f"mask{n}": marked.mask.voxels for n, marked in enumerate(workspace.images) if marked.mask}
    _FORMAT.save(path, _Document(images, workspace.layout, workspace.positions), masks)


def load_workspace(path: Path) -> Workspace:
    document, arrays = _FORMAT.load(path)
    whole = all(0 <= position.image < len(document.images) for position in document.positions) and all(
        labels.ndim == 3 and labels.dtype.kind == "u" for labels in arrays.values()
    )
    if not whole or not document.positions:
        raise UserError(f"{path}: is damaged: its images and outlines do not agree")
    images = [
        _restored(image, arrays.get(f"mask{n}"), path.absolute().parent)
        for n, image in enumerate(document.images)
    ]
    return Workspace(images, document.layout, document.positions)


def _stored(marked: Marked, folder: Path) -> _Image:
    case, grid = marked.case, None
    if marked.mask:
        geometry = marked.mask.geometry
        affine = tuple(geometry.index_to_patient.ravel().tolist())
        grid = affine, bool(geometry.has_spacing), bool(geometry.has_orientation)
    path = "" if case.image == SAMPLE.image else str(case.image.absolute())
    near = os.path.relpath(path, folder) if Path(path).anchor == folder.anchor else path
    mask_path = str(case.mask.absolute()) if case.mask else ""
    return _Image(case.name, path, near, case.series, mask_path, marked.visited, marked.rulers, grid)


def _restored(image: _Image, labels: np.ndarray | None, folder: Path) -> Marked:
    case, mask = SAMPLE, None
    if image.path:
        path, beside = Path(image.path), Path(os.path.normpath(folder / image.from_workspace))
        if not path.exists() and beside.exists():
            path = beside
        case = Case(image.name, path, Path(image.mask_path) if image.mask_path else None, series=image.series)
    if labels is not None and image.grid:
        affine, has_spacing, has_orientation = image.grid
        mask = Mask(labels, Geometry(np.reshape(affine, (4, 4)), has_spacing, has_orientation))
    return Marked(case, mask, image.rulers, image.visited)
