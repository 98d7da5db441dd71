"""Cases from a folder: of classes, patients, series, .mat files or BraTS studies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.base.threads import parallel_map
from core.datasets import brats, names
from core.datasets.copies import join
from core.datasets.dataset import Case
from core.datasets.grouping import MOST_IDS_OF_ONE_PATIENT
from core.datasets.headers import CHENG_FOLDS, is_flat_picture, with_cheng_folds, with_header
from core.datasets.layout import Folders, read_layout
from core.datasets.pairing import Entry, mask_folders, pair_masks
from core.io.formats import Format
from core.io.locations import as_text
from core.io.sources import Found, Source, find_among


@dataclass(frozen=True)
class _Item:
    """An image, a series or a mask."""

    path: Path
    folders: Folders
    """From the data set's folder down to the one that holds its files."""
    source: Source | None = None
    is_outline: bool = False

    @property
    def is_series(self) -> bool:
        return self.source is not None and len(self.source.files) > 1

    @property
    def is_cheng(self) -> bool:
        return self.source is not None and self.source.format is Format.CHENG


def read_folder(root: Path, files: Sequence[Path], problems: list[str]) -> list[Case]:
    """`files` lie under `root`. Those that are images but cannot become a case are added to `problems`."""
    items = _items(root, brats.without_other_sequences(files, problems), problems)
    pairs, masks = pair_masks(_entries(items))
    for at in sorted(masks - set(pairs.values())):
        problems.append(
            f"{items[at].path}: is a mask, but it matches no single image, or is not that image's only one"
        )
    images = {at: item for at, item in enumerate(items) if at not in masks}
    places = read_layout(Counter(item.folders for item in images.values()))
    sharing = Counter(item.path for item in images.values())
    cases = []
    for at, item in images.items():
        place = places[item.folders]
        case = Case(
            name=_name(root, item, is_alone=sharing[item.path] == 1),
            image=item.path,
            mask=items[pairs[at]].path if at in pairs else None,
            part=place.part or names.part_named(root.name),
        )
        case = with_header(case, item.source) if item.source else case
        # A .mat knows its own class and patient, whatever batch it was filed under.
        cases.append(
            (replace(case, label=case.label or as_text(place.label)), "" if item.is_cheng else place.patient)
        )
    named = with_cheng_folds(brats.with_study_names(_with_patients(cases), files), files, problems)
    return sorted(named, key=lambda case: names.natural_order(case.name))


def _items(root: Path, files: Sequence[Path], problems: list[str]) -> list[_Item]:
    by_folder = defaultdict(list)
    for path in files:
        by_folder[path.parent].append(path)
    items = []
    # Folder by folder, since one series' slices may have been sorted into several classes.
    headers = parallel_map(_read_headers, _batches(by_folder), "Reading headers")
    found = defaultdict(list)
    for folder, each in headers:
        found[folder].append(each)
    for folder, paths in by_folder.items():
        folders = folder.relative_to(root).parts
        items += [_Item(path, folders) for path in paths if is_flat_picture(path)]
        for each in found[folder]:
            problems += each.problems
            items += [_Item(path, folders, is_outline=True) for path in each.masks]
            packed = {
                source.path for source in each.sources if source.series and source.format is not Format.DICOM
            }
            problems += [f"{path}: is a zip of images; unpack it to use them" for path in sorted(packed)]
            items += [
                _Item(folder if len(source.files) > 1 else source.path, folders, source)
                for source in each.sources
                if source.path not in packed
            ]
    return items


def _batches(by_folder: dict[Path, list[Path]]) -> list[tuple[Path, list[Path]]]:
    """Files that may make a series are read together, and the others one by one."""
    batches = []
    for folder, paths in by_folder.items():
        alone, together = [], []
        for path in paths:
            if path.name.lower().endswith((".mat", ".nii", ".nii.gz", ".nrrd", ".tif", ".tiff", ".zip")):
                alone.append((folder, [path]))
            elif not is_flat_picture(path):
                together.append(path)
        batches += [*alone, (folder, together)] if together else alone
    return batches


def _read_headers(batch: tuple[Path, list[Path]]) -> tuple[Path, Found]:
    folder, paths = batch
    return folder, find_among(path for path in paths if path.name != CHENG_FOLDS)


def _entries(items: Sequence[_Item]) -> list[Entry]:
    in_masks = mask_folders([(item.folders, item.path.name) for item in items])
    entries = []
    for item in items:
        folders, stem = item.folders, brats.study_stem(item.path)
        if item.is_series:
            folders, stem = folders[:-1], folders[-1] if folders else ""
        hint = "sure" if item.is_outline or item.folders in in_masks else names.mask_hint(stem)
        entries.append(Entry(folders, stem, "" if item.is_cheng else hint, item.is_series))
    return entries


def _name(root: Path, item: _Item, is_alone: bool) -> str:
    parts = item.folders if item.is_series else (*item.folders, item.path.name)
    if item.source and not is_alone:
        parts = (*parts, item.source.name.replace("/", "-"))
    return as_text("/".join(parts) or root.resolve().name)


def _with_patients(cases: Sequence[tuple[Case, str]]) -> list[Case]:
    """Each case comes with its patient's folder. Cases that share either that or a header's ID are one patient."""
    id_counts = Counter(
        folder for _, folder in {(case.patient, folder) for case, folder in cases if case.patient}
    )
    # A folder of many IDs is a batch, whatever its name.
    cases = [(case, folder if id_counts[folder] <= MOST_IDS_OF_ONE_PATIENT else "") for case, folder in cases]
    folders_with_ids = {folder for case, folder in cases if case.patient and folder}
    # Anonymising sometimes gives everyone one ID.
    ids_tell = len({case.patient for case, _ in cases if case.patient}) > 1 or len(folders_with_ids) < 2
    firsts: dict[tuple[str, str], int] = {}
    links = [
        (at, firsts.setdefault((kind, name.casefold()), at))
        for at, (case, folder) in enumerate(cases)
        for kind, name in (("folder", folder), ("id", case.patient if ids_tell else ""))
        if name
    ]
    sets = np.arange(len(cases))
    join(sets, *np.array(links, np.intp).reshape(-1, 2).T)
    titles = [(case.patient if ids_tell else "") or folder for case, folder in cases]
    return [replace(case, patient=titles[first]) for (case, _), first in zip(cases, sets, strict=True)]
