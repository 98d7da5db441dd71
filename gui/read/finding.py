"""What the paths that the user gave hold. All of it runs in jobs."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal

from core.base.errors import UserError
from core.datasets import brats, names
from core.datasets.dataset import Case
from core.datasets.opening import looks_like_dataset
from core.datasets.pairing import Entry, pair_masks
from core.imaging.scan import Scan
from core.io.formats import Format
from core.io.labels import has_few_values
from core.io.reading import read_preview
from core.io.sources import Source, find_sources
from core.views.workspace import SAMPLE, SUFFIX, Marked
from gui.series import Series
from gui.work import Work

Kind = Literal["workspace", "data set", "mask", "images"]

_MANY_FILES = 30
_FOLDERS_GLANCED_AT = 20


def kind_of(paths: Sequence[Path], open_voxels: int) -> Kind:
    """A file as large as the open image is its mask if its values say so, whatever its name."""
    if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
        return "workspace"
    if any(map(looks_like_dataset, paths)):
        return "data set"
    if len(paths) == 1 and paths[0].is_file() and paths[0].suffix.lower() != ".zip":
        if names.mask_hint(names.stem(paths[0].name)) == "sure":
            return "mask"
        if paths[0].name.upper() != "DICOMDIR":
            found = find_sources(paths[0])
            if found.masks or any(_is_mask_by_values(source, open_voxels) for source in found.sources):
                return "mask"
    return "images"


def glance(paths: Sequence[Path]) -> Scan | None:
    """One slice from a large DICOM folder, to show while its headers are read."""
    for folder, _, files in islice(os.walk(paths[0]), _FOLDERS_GLANCED_AT):
        if len(files) >= _MANY_FILES:
            for source in find_sources(Path(folder, sorted(files)[len(files) // 2])).sources[:1]:
                with suppress(UserError):
                    return read_preview(source) if source.format is Format.DICOM else None
            break
    return None


def find_series(paths: Sequence[Path]) -> tuple[list[Series], list[str]]:
    """The images, each with the mask that its name points to; and the files that cannot be opened."""
    found = find_sources(*paths).or_error()
    levels = zip(*(source.path.absolute().parent.parts for source in found.sources), strict=False)
    shared = list(takewhile(lambda folders: len(set(folders)) == 1, levels))
    pairs, _ = pair_masks([_entry(source, len(shared)) for source in found.sources])
    masks = set(pairs.values())
    namesakes = Counter(source.name for source in found.sources)
    outlines = tuple(sorted(found.masks, key=_saved_at, reverse=True))
    listed = []
    for place, source in enumerate(found.sources):
        if place not in masks:
            mask = found.sources[pairs[place]].path if place in pairs else None
            folders = source.path.absolute().parent.parts[len(shared) :] if namesakes[source.name] > 1 else ()
            name = source.name if source.format is Format.DICOM else "/".join([*folders[-2:], source.name])
            case = Case(name, source.path, mask, series=source.series)
            listed.append(Series(case, source, outlines))
    if len(listed) == len(outlines) == 1 and not listed[0].case.mask:
        listed = [Series(replace(listed[0].case, mask=outlines[0]), listed[0].source)]
    return listed, found.problems


def likeliest_first(listed: Sequence[Series]) -> list[Series]:
    """An outlined image, or else the one with most slices: never the localiser that a study starts with."""
    return sorted(listed, key=lambda each: (not each.case.mask, -each.source.shape[0] if each.source else 0))


def restored_series(images: Sequence[Marked]) -> list[Series]:
    """A workspace's images. One whose files are gone stays listed, with its outline."""
    sources: dict[tuple[Path, str], Source] = {}
    for path in {marked.case.image for marked in images if marked.case != SAMPLE}:
        sources |= {(path, source.series): source for source in find_sources(path).sources}
    listed = []
    for marked in images:
        source = sources.get((marked.case.image, marked.case.series))
        work = Work(marked.mask, marked.rulers) if marked.position else None
        listed.append(Series(marked.case, source, work=work, position=marked.position, digest=marked.digest))
    return listed


def _saved_at(path: Path) -> float:
    """0 inside a zip."""
    return path.stat().st_mtime if path.exists() else 0


def _is_mask_by_values(source: Source, open_voxels: int) -> bool:
    if source.format is Format.DICOM or math.prod(source.shape) != open_voxels:
        return False
    return has_few_values(read_preview(source).volume.voxels)


def _entry(source: Source, shared_folders: int) -> Entry:
    stem = brats.study_stem(source.path)
    folders = source.path.absolute().parent.parts[shared_folders:]
    is_own_file = source.format not in (Format.DICOM, Format.CHENG) and not source.series
    hint = "sure" if any(map(names.is_mask_folder, folders)) else names.mask_hint(stem)
    return Entry(folders, stem, hint if is_own_file else "")
