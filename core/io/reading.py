"""Opening what `find_sources` found."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.imaging.scan import Header, Scan
from core.imaging.volume import Mask, Volume
from core.io.formats import Format, format_of, reader_of
from core.io.locations import Location
from core.io.sources import Found, Source, find_sources
from core.io.tags import Tag, plain_tags

_CHOICES_SHOWN = 8


def read_source(source: Source) -> Scan:
    if isinstance(source.content, Location):
        return replace(reader_of(source.format).read(source.content), series=source.series)
    from core.io.dicom.loading import read_stack

    return replace(read_stack(source.content), files=source.files, series=source.series)


def read_preview(source: Source) -> Scan:
    """The middle slice alone, in its true place in the patient."""
    if not isinstance(source.content, Location):
        from core.io.dicom.loading import read_middle

        return replace(read_middle(source.content), files=source.files, series=source.series)
    if source.format is Format.NIFTI and source.geometry.plane_across(0) is source.plane:
        from core.io.nifti import read_slice

        middle = source.shape[0] // 2
        geometry = source.geometry.starting_at((middle, 0, 0))
        volume = Volume(read_slice(source.content, middle)[None], geometry, source.plane)
        return Scan((volume,), source.files, source.header, series=source.series)
    scan = read_source(source)
    cut = scan.volume.slice(scan.volume.depth() // 2, scan.mask)
    mask = None if cut.labels is None else Mask(cut.labels[None], cut.geometry)
    return replace(scan, volumes=(Volume(np.array(cut.pixels[None]), cut.geometry, source.plane),), mask=mask)


def read_scan(path: Path, series: str = "") -> Scan:
    """The one image or series at the path, or the one with that key, name or series number."""
    if kind := _single_image_format(path):
        return reader_of(kind).read(Location(path))
    found = find_sources(path)
    scan = read_source(chosen_source(found, path, series))
    return replace(scan, problems=tuple(dict.fromkeys([*found.problems, *scan.problems])))


def read_header(path: Path, series: str = "") -> Header:
    if kind := _single_image_format(path):
        return reader_of(kind).summarise(Location(path)).header
    return chosen_source(find_sources(path), path, series).header


def read_tags(opened: Source | Scan, index: int = 0) -> list[Tag]:
    """The header of the slice at that index of `facing(plane)`, in the plane that it opens in.

    A source is quick. A scan has its files looked through again, and one made in memory has no tags.
    """
    if isinstance(opened, Scan):
        if not opened.files:
            return []
        opened = source_of(opened)
    if isinstance(opened.content, Location):
        return plain_tags(opened.format, opened.summary, reader_of(opened.format).tags(opened.content))
    from core.io.dicom.tags import dicom_tags

    backwards = 0 in opened.geometry.turn_to(opened.plane).reversed_axes
    return dicom_tags(opened.content.frame_near(opened.shape[0] - 1 - index if backwards else index))


def source_of(scan: Scan) -> Source:
    """Found again from its files."""
    found = find_sources(*(scan.files if scan.is_dicom else scan.files[:1]))
    return chosen_source(found, scan.files[0], scan.series if len(found.sources) > 1 else "")


def _single_image_format(path: Path) -> Format | None:
    kind = None if path.is_dir() else format_of(Location(path))
    return None if kind in (Format.DICOM, Format.ZIP) else kind


def chosen_source(found: Found, path: Path, series: str) -> Source:
    found.or_error()
    matching = [
        source
        for source in found.sources
        if series in ("", source.series, source.name, source.name.split()[0])
    ]
    if len(matching) == 1:
        return matching[0]
    choices = matching or found.sources
    names = "; ".join(source.name for source in choices[:_CHOICES_SHOWN])
    names += "; …" if len(choices) > _CHOICES_SHOWN else ""
    if matching:
        raise UserError(f"{path}: holds {len(matching)} images or series where one is needed: {names}")
    raise UserError(f"{path}: has no series '{series}'; it holds: {names}")
