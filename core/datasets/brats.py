"""BraTS trees: several sequences a patient, of which the contrast T1 is the case."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.base.errors import naming
from core.datasets import names
from core.datasets.dataset import Case
from core.datasets.spreadsheet import read_sheets

_FILE = re.compile(r"(?:(.*)[_-])?(t1ce|t1c|t1gd|t1n|t1|t2w|t2f|t2|flair|seg)\.nii(?:\.gz)?", re.IGNORECASE)
_CONTRAST = ("t1ce", "t1c", "t1gd")
# Since 2023: the challenge, the patient, and which of the patient's scans it is.
_NEWER_NAME = re.compile(r"(BraTS-([A-Z]+)-\d+)-\d+", re.IGNORECASE)
_CHALLENGES = {
    "GLI": "glioma",
    "MEN": "meningioma",
    "MET": "metastasis",
    "PED": "paediatric",
    "SSA": "glioma",
}
_GRADES = ("HGG", "LGG")


class Name(NamedTuple):
    study: str
    sequence: str


def parse(path: Path) -> Name | None:
    match = _FILE.fullmatch(path.name)
    return Name(match[1] or "", match[2].lower()) if match else None


def is_contrast(path: Path) -> bool:
    name = parse(path)
    return name is not None and name.sequence in _CONTRAST


def without_other_sequences(files: Sequence[Path], problems: list[str]) -> list[Path]:
    """In a tree with contrast T1 files, those and their masks stand for their studies."""
    if not any(map(is_contrast, files)):
        return list(files)
    studies = defaultdict(list)
    for path in files:
        if name := parse(path):
            studies[path.parent, name.study].append((path, name.sequence))
    dropped = set()
    for (folder, study), found in studies.items():
        others = [path for path, sequence in found if sequence not in (*_CONTRAST, "seg")]
        if any(sequence in _CONTRAST for _, sequence in found):
            dropped.update(others)
        elif others and len(found) > 1:
            problems.append(f"{folder / study}: has no contrast T1 (t1ce) among its sequences")
            dropped.update(path for path, _ in found)
    return [path for path in files if path not in dropped]


def with_study_names(cases: Sequence[Case], files: Sequence[Path]) -> list[Case]:
    """Patients and classes as the BraTS releases give them: in names, folders or `name_mapping.csv`."""
    grades: dict[str, str] = {}
    for path in files:
        if path.name == "name_mapping.csv":
            grades |= _grades(path)
    return [_named(case, grades) if is_contrast(case.image) else case for case in cases]


def study_stem(path: Path) -> str:
    """The name that a contrast T1 shares with its mask."""
    name = parse(path)
    return name.study if name and is_contrast(path) else names.stem(path.name)


def _named(case: Case, grades: dict[str, str]) -> Case:
    study = study_stem(case.image)
    if not study.casefold().startswith("brats"):
        return case
    newer = _NEWER_NAME.fullmatch(study)
    folders = [name for name in case.image.parts[-3:-1] if name.upper() in _GRADES]
    challenge = _CHALLENGES.get(newer[2].upper(), "") if newer else ""
    label = next(filter(None, [*folders, grades.get(study), case.label, challenge]), "")
    return replace(case, label=label, patient=newer[1] if newer else study)


def _grades(path: Path) -> dict[str, str]:
    """Each row has a grade, and the patient's name in each year's release."""
    with naming(path):
        rows = [cells for sheet in read_sheets(path) for _, cells in sheet.rows]
    return {
        name: grade.upper() for cells in rows for grade in cells if grade.upper() in _GRADES for name in cells
    }
