"""Patients from names, as distinct from the batches that hold them and the visits that they hold."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from core.datasets import names
from core.datasets.dataset import Case

# More of them than this are patients, numbered from 2001 or so.
_MOST_YEARS = 15
_YEAR = r"(?:19[89]|20[0-4])\d"
_DATE = rf"{_YEAR}[-_.]?[01]\d[-_.]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.]{_YEAR}"
_VISIT = (
    r"(?:(?:pre|post)(?:[-_ ]?(?:op|operative|contrast|treatment|rt))?|before|after|baseline|follow[-_ ]?up|fu"
    r"|visit|ses|session|tp|time[-_ ]?point|day|week|month|repeat"
    r"|axial|coronal|sagittal|t[12](?:c|ce|w)?|flair)(?:[-_ ]?\d{1,2})?"
)
# Alone, such a folder may be all that there is of a patient.
_STUDY = r"(?:study|exam|series)(?:[-_ ]?\d{1,2})?"
_VISIT_AT_THE_END = re.compile(rf"(?:[-_ .]+(?:{_VISIT}|{_STUDY}|{_DATE}))+$", re.IGNORECASE)
_BELOW_A_PATIENT = re.compile(
    rf"(?:{_VISIT}|{_STUDY}|{_DATE}|se|st|scan)(?![a-z]).*|\d+(?:\.\d+){{3,}}", re.IGNORECASE
)
_SURE_PATIENT = re.compile(r"(?:patient|pat|pt|subject|subj|sub|case)[\W_]*\d+|p[\W_]*\d{2,}", re.IGNORECASE)
_NAMED_FILE = re.compile(rf"({_SURE_PATIENT.pattern})[-_ ]", re.IGNORECASE)
_BATCH = re.compile(
    r"(?:batch|part|chunk|upload|export|cohort|group|site|cent(?:er|re)|hospital|scanner|disc|cd)"
    r"(?:[\W_]*\d+|[\W_]+[a-z])?",
    re.IGNORECASE,
)
_SCANNER_OR_VISIT = re.compile(
    rf"siemens|philips|ge|toshiba|canon|hitachi|(?:1[.,]5|3|7) ?t|{_VISIT}", re.IGNORECASE
)


def patient_among(folders: Sequence[str], siblings: Collection[str]) -> str:
    """Of the folders on the way down from a class. `siblings` are all that lie directly in that class."""
    own = [name for name in folders if not _BATCH.fullmatch(name)]
    # Ge and Day are surnames too, and some IDs look like years. Their siblings tell.
    by_year = len(siblings) <= _MOST_YEARS and all(re.fullmatch(_YEAR, name) for name in siblings)
    holds_patients = by_year and len(own) > 1 and not _BELOW_A_PATIENT.fullmatch(folders[1])
    if holds_patients or all(map(_SCANNER_OR_VISIT.fullmatch, siblings)):
        own = own[1:]
    first = own[0] if own else ""
    is_id = names.is_patient_name(first) and not re.fullmatch(_YEAR, first)
    return first if is_id else next(filter(_SURE_PATIENT.match, own), first)


def without_visits(patients: Collection[str]) -> dict[str, str]:
    """Each folder's patient: `P001` for both `P001_pre` and `P001 2019-03-04`."""
    stems = {name: _stem(name) for name in patients}
    # In `MR_20190304` the date is all that tells one patient from the next.
    return stems if len(set(stems.values()) - {""}) > 1 else {name: name for name in patients}


def with_named_patients(cases: Sequence[Case]) -> list[Case]:
    """Where nothing else gives patients, and every file is named like `patient01_slice3.png`."""
    found = [_NAMED_FILE.match(case.image.name) for case in cases]
    patients = [match[1] for match in found if match]
    # Names that never repeat may only number the images.
    are_told = len(patients) == len(cases) and 1 < len(set(patients)) < len(cases)
    if not are_told or any(case.patient for case in cases):
        return list(cases)
    return [replace(case, patient=patient) for case, patient in zip(cases, patients, strict=True)]


def _stem(name: str) -> str:
    if (sure := _SURE_PATIENT.match(name)) and re.match(r"[-_ .]+[^\W\d]", name[sure.end() :]):
        return sure[0]
    stem = _VISIT_AT_THE_END.sub("", name)
    return name if names.is_plain_folder(stem) else stem
