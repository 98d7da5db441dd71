"""From what the user names to a data set."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.base.threads import parallel_map
from core.base.words import first_of
from core.datasets import brats, names
from core.datasets.dataset import MAX_CASES, Case, Dataset, Reading
from core.datasets.folders import read_folder
from core.datasets.headers import completed, is_flat_picture, with_header
from core.datasets.layout import part_of
from core.datasets.loading import lesion_areas, load_scan
from core.datasets.merging import merged, prefixes, under, with_one_spelling
from core.datasets.patients import with_named_patients
from core.datasets.spreadsheet import is_table
from core.datasets.table import read_table
from core.io.locations import files_under
from core.io.reading import chosen_source, read_header
from core.io.sources import find_sources

LABELS_TABLES = ("labels.csv", "labels.tsv", "labels.xlsx")

_FOLDERS_GLANCED_AT = 60
_SYNTHETIC_SAMPLES = 8
_DEFAULT_READING = Reading()


def open_dataset(
    paths: Sequence[Path], reading: Reading = _DEFAULT_READING, *, mask: Path | None = None
) -> Dataset:
    """Several paths merge. One image or series, with `mask`, is a data set of one case."""
    paths = list(dict.fromkeys(paths))
    problems: list[str] = []
    sets = [_cases_at(path, problems) for path in paths]
    if len(paths) > 1:
        sets = [
            [replace(each[0], name=prefix)] if path == each[0].image else under(prefix, each)
            for path, prefix, each in zip(paths, prefixes(paths), sets, strict=True)
        ]
    cases = with_one_spelling(merged(sets))
    if mask is not None:
        cases = [_with_mask(cases, paths[0], mask)]
        problems = [problem for problem in problems if not problem.startswith(f"{mask}:")]
    if reading.volumes == "every":
        slices = parallel_map(partial(_lesion_slices, reading), cases, "Finding lesions")
        cases = [case for each in slices for case in each]
    if len(cases) > MAX_CASES:
        raise UserError(f"{paths[0]}: gives {len(cases):,} cases, over the limit of {MAX_CASES:,}")
    return Dataset(
        name=" + ".join(map(_title, paths)),
        cases=tuple(cases),
        sources=tuple(paths),
        reading=reading,
        problems=tuple(dict.fromkeys(problems)),
        synthetic=any(map(_is_synthetic, sets)),
    )


def looks_like_dataset(path: Path) -> bool:
    """By a glance at names. A study's folder of series, or a plain folder of pictures, is not one."""
    if not path.is_dir():
        return is_table(path)
    picture_folders, studies, mats = set(), 0, 0
    for folder, folders, files in islice(os.walk(path), _FOLDERS_GLANCED_AT):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if any(name.lower() in LABELS_TABLES for name in files):
            return True
        if len(folders) > 1 and any(names.is_class_name(name) or names.part_named(name) for name in folders):
            return True
        mats += sum(name.lower().endswith(".mat") for name in files)
        studies += sum(brats.is_contrast(Path(name)) for name in files)
        if any(is_flat_picture(Path(name)) for name in files) and folder != str(path):
            picture_folders.add(folder)
        if max(mats, studies, len(picture_folders)) > 1:
            return True
    return False


def _cases_at(path: Path, problems: list[str]) -> list[Case]:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for some names)
        raise UserError(f"{path}: no such file or folder")
    known = len(problems)
    if path.name.upper() == "DICOMDIR":
        path = path.parent
    if path.is_dir():
        cases = _folder_cases(path, problems)
    elif is_table(path):
        cases = _table_cases(path, problems)
    else:
        found = find_sources(path)
        if path.suffix.lower() == ".zip" and len(found.sources) > 1:
            raise UserError(
                f"{path}: holds {len(found.sources)} images or series; unpack it and open the folder"
            )
        cases = [with_header(Case(path.name, path), chosen_source(found, path, ""))]
        problems += found.problems
    if not cases:
        raise UserError(first_of(problems[known:] or [f"{path}: holds no images"], "file"))
    return with_named_patients(cases)


def _folder_cases(root: Path, problems: list[str]) -> list[Case]:
    """A folder with a labels table means what the table says, at whatever depth it lies."""
    if table := _labels_table(root):
        return _table_cases(table, problems)
    files = _without_plots([location.path for location in files_under(root, problems)])
    tabled = list(dict.fromkeys(path.parent for path in files if path.name.lower() in LABELS_TABLES))
    cases = []
    for folder in tabled:
        inside = folder.relative_to(root)
        part = part_of(inside.parts)
        listed = under(inside.as_posix(), _folder_cases(folder, problems))
        cases += [replace(case, part=case.part or part) for case in listed]
    if tabled:
        taken = {case.image for case in cases} | {case.mask for case in cases} | set(tabled)
        files = [path for path in files if taken.isdisjoint([path, *path.parents])]
    return cases + read_folder(root, files, problems)


def _without_plots(files: Sequence[Path]) -> list[Path]:
    """Results that were saved inside the data set hold each of their plots as PNG and as SVG."""
    drawn = {
        path.with_suffix(".png") for path in files if path.suffix == ".svg" and path.parent.name == "plots"
    }
    return [path for path in files if path not in drawn] if drawn else list(files)


def _labels_table(folder: Path) -> Path | None:
    try:
        found = {path.name.lower(): path for path in folder.iterdir() if path.name.lower() in LABELS_TABLES}
    except OSError as error:
        raise UserError(f"{folder}: cannot be read: {error.strerror}") from error
    return next((found[name] for name in LABELS_TABLES if name in found), None)


def _table_cases(path: Path, problems: list[str]) -> list[Case]:
    cases = read_table(path)
    if all(is_flat_picture(case.image) for case in cases):
        return cases
    outcomes = list(parallel_map(completed, cases, "Reading headers"))
    problems += [problem for _, each in outcomes for problem in each]
    return [case for case, _ in outcomes if case]


def _with_mask(cases: Sequence[Case], path: Path, mask: Path) -> Case:
    if not os.path.exists(mask):  # noqa: PTH110
        raise UserError(f"{mask}: no such file or folder")
    cases = [case for case in cases if len(cases) == 1 or case.image.resolve() != mask.resolve()]
    if len(cases) != 1:
        raise UserError(
            f"{path}: holds {len(cases)} images, and one mask fits one; list their masks in a table's 'mask' column"
        )
    return replace(cases[0], mask=mask)


def _lesion_slices(reading: Reading, case: Case) -> list[Case]:
    """A volume with no lesion keeps its middle slice. One that cannot be read is reported when it is measured."""
    if case.mask in (None, case.image) or is_flat_picture(case.image):
        return [case]
    try:
        scan, mask = load_scan(case)
    except UserError:
        return [case]
    if mask is None or scan.volume.depth() == 1:
        return [case]
    indices = np.flatnonzero(lesion_areas(scan, mask, reading)).tolist()
    return [replace(case, name=f"{case.name}#{index + 1}", slice_index=index) for index in indices] or [case]


def _is_synthetic(cases: Sequence[Case]) -> bool:
    for case in cases[:: max(len(cases) // _SYNTHETIC_SAMPLES, 1)]:
        try:
            if not case.series and read_header(case.image).synthetic:
                return True
        except UserError:
            continue  # It is reported when it is measured.
    return False


def _title(path: Path) -> str:
    path = path.resolve()
    return path.parent.name if path.name.lower() in LABELS_TABLES else path.name
