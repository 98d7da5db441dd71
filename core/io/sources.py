"""Finding the images and series at a path, from their headers alone."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from core.base.errors import UserError
from core.base.progress import report
from core.base.words import first_of
from core.imaging.geometry import Geometry, Plane
from core.imaging.scan import Header
from core.io.formats import (
    HEAD_BYTES,
    Format,
    Summary,
    format_in,
    reader_of,
    should_be_image,
    unsupported,
)
from core.io.locations import Location, files_inside, files_under

if TYPE_CHECKING:
    from core.io.dicom.instances import Instance
    from core.io.dicom.series import Stack


@dataclass(frozen=True)
class Source:
    """One image or series that can be opened."""

    path: Path
    """Its file, its zip, or the nearest folder that holds all of its files."""
    series: str
    """Its key at that path, stable and free of identity. Empty for a file that can hold only one image."""
    name: str
    """For lists: a series' number and description, or a file's name."""
    files: tuple[Path, ...]
    format: Format
    summary: Summary = field(compare=False, repr=False)
    content: "Location | Stack" = field(compare=False, repr=False)

    @property
    def header(self) -> Header:
        return self.summary.header

    @property
    def geometry(self) -> Geometry:
        return self.summary.geometry

    @property
    def shape(self) -> tuple[int, ...]:
        """Slices, rows and columns, as stored."""
        return self.summary.shape

    @property
    def plane(self) -> Plane:
        """The plane that it opens in."""
        if self.format is Format.DICOM:
            return self.geometry.plane_across(0)
        return self.geometry.likely_plane(self.shape)


@dataclass(frozen=True)
class Found:
    sources: list[Source] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One line for each file that should be an image and cannot be opened, with its name and the cause."""
    masks: list[Path] = field(default_factory=list)
    """The DICOM SEG and RTSTRUCT files that lie among them, as `read_mask` takes them."""

    def or_error(self) -> "Found":
        """Raises the first problem, where nothing can be opened."""
        if not self.sources:
            raise UserError(first_of(self.problems, "file"))
        return self


def find_among(files: Iterable[Path]) -> Found:
    """Like `find_sources`, for files that nobody named: those that are no images are passed over."""
    return _find([Location(path) for path in files], set(), Found())


def find_sources(*paths: Path) -> Found:
    """In files, folders of any depth, DICOMDIRs and zips. Raises only where there are too many files."""
    found = Found()
    locations = dict.fromkeys(each for path in paths for each in _locations(path, found.problems))
    _find(list(locations), {Location(path) for path in paths if not _is_dicomdir(path)}, found)
    if not found.sources and not found.problems:
        cause = (
            "holds outlines but no image; open it as the mask of its series"
            if found.masks
            else "holds no images"
        )
        found.problems.extend(f"{path}: {cause}" for path in paths)
    return found


def _find(locations: list[Location], named: set[Location], found: Found) -> Found:
    instances: list[Instance] = []

    def examine_all(locations: list[Location]) -> None:
        for done, location in enumerate(locations):
            report("Reading headers", done, len(locations))
            try:
                examine_all(_examine(location, location in named, found, instances))
            except UserError as error:
                found.problems.append(str(error))

    examine_all(locations)
    if instances:
        found.sources[:0] = _series(instances, found.problems)
    return found


def _is_dicomdir(path: Path) -> bool:
    return path.name.upper().startswith("DICOMDIR") and path.is_file()


def _locations(path: Path, problems: list[str]) -> list[Location]:
    if path.is_dir():
        return files_under(path, problems)
    # The files say all that a DICOMDIR does, and it is often stale or names them in the wrong case.
    if _is_dicomdir(path):
        return files_under(path.parent, problems)
    header = path.with_suffix({".img": ".hdr", ".IMG": ".HDR"}.get(path.suffix, path.suffix))
    return [Location(header if header.is_file() else path)]


def _examine(
    location: Location, was_named: bool, found: Found, instances: "list[Instance]"
) -> list[Location]:
    """Adds what the file holds to `found` or `instances`. Gives the files inside it, if it is a zip."""
    with location.open() as stream:
        head = stream.read(HEAD_BYTES)
        kind = format_in(head)
        if kind is Format.DICOM:
            from core.io.dicom.instances import read_instance

            instance = read_instance(location, stream)
            if instance.is_outline:
                found.masks.append(location.path / location.member)
            elif instance.frames:
                instances.append(instance)
            elif was_named:
                raise UserError(f"is DICOM, but holds no image ({instance.kind})")
            return []
    if kind is Format.ZIP:
        # Office documents are zips too.
        if not (was_named or location.name.lower().endswith(".zip")):
            return []
        if location.member:
            raise UserError(f"{location}: is a zip inside a zip; unpack the outer one first")
        return files_inside(location.path)
    if kind:
        summary = reader_of(kind).summarise(location)
        key = hashlib.sha256(location.member.encode()).hexdigest()[:12] if location.member else ""
        found.sources.append(
            Source(location.path, key, location.name, (location.path,), kind, summary, location)
        )
    elif was_named or should_be_image(location.name, head):
        raise unsupported(location)
    return []


def _series(instances: "list[Instance]", problems: list[str]) -> Iterator[Source]:
    from core.io.dicom.series import stacks_of

    for stack in stacks_of(instances, problems):
        files = tuple(dict.fromkeys(frame.file.location.path for frame in stack.frames))
        path = (
            files[0]
            if len(files) == 1
            else Path(os.path.commonpath({file.parent.absolute() for file in files}))
        )
        yield Source(path, stack.key, stack.name, files, Format.DICOM, stack.summary, stack)
