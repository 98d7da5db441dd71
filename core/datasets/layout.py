"""Reading classes, patients and a given split from the folders that images lie in."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

from core.datasets import names
from core.datasets.patients import patient_among, without_visits

Folders = tuple[str, ...]

# More folders than this, named alike but for a number, are patients.
_MOST_NUMBERED_CLASSES = 10
# More folders than this, with a single case each, are patients.
_MOST_SINGLE_CASE_CLASSES = 4


@dataclass(frozen=True)
class Place:
    label: str = ""
    patient: str = ""
    part: names.Part = ""


def read_layout(case_counts: Mapping[Folders, int]) -> dict[Folders, Place]:
    """What each folder means, given how many cases lie directly in each."""
    telling = {
        folders: tuple(name for name in folders if not names.is_plain_folder(name)) for folders in case_counts
    }
    if len(set(telling.values())) == 1:
        # Nothing else tells the folders apart, so planes or sequences are the classes.
        telling = {
            folders: tuple(filter(names.is_acquisition_name, folders)) or telling[folders]
            for folders in telling
        }
    counts: Counter[Folders] = Counter()
    for folders, count in case_counts.items():
        counts[telling[folders]] += count
    places = _places(counts)
    people = without_visits({place.patient for place in places.values()})
    return {
        folders: Place(place.label, people[place.patient], part_of(folders))
        for folders in case_counts
        for place in [places[telling[folders]]]
    }


def part_of(folders: Folders) -> names.Part:
    return next((part for name in reversed(folders) if (part := names.part_named(name))), "")


def _places(counts: Mapping[Folders, int]) -> dict[Folders, Place]:
    below: dict[str, dict[Folders, int]] = defaultdict(dict)
    for folders, count in counts.items():
        if folders:
            below[folders[0]][folders[1:]] = count
    are_patients = _are_patients({name: sum(inside.values()) for name, inside in below.items()})
    places: dict[Folders, Place] = {(): Place()}
    for name, inside in below.items():
        children = {folders[0] for folders in inside if folders}
        if _wraps_classes(name, children, below.keys(), are_patients):
            owner = name if are_patients and len(below) > 1 else ""
            for folders, place in _places(inside).items():
                places[name, *folders] = replace(place, patient=place.patient or owner)
        elif are_patients:
            places |= {(name, *folders): Place(patient=name) for folders in inside}
        else:
            places |= {(name, *folders): Place(name, patient_among(folders, children)) for folders in inside}
    return places


def _wraps_classes(name: str, children: set[str], siblings: Set[str], are_patients: bool) -> bool:
    """Whether the classes are further down, as in `archive/yes` or `site-a/glioma`."""
    known = sum(map(names.is_class_name, children))
    if names.is_class_name(name):
        return known > 1
    if known:
        return True
    if are_patients:
        return len(siblings) == 1 and len(children) > 1
    repeats_siblings = (
        len(children) > 1 and children <= siblings and name not in children and not name.isdigit()
    )
    return repeats_siblings or (len(siblings) == 1 and bool(children))


def _are_patients(case_counts: Mapping[str, int]) -> bool:
    """Whether folders that lie side by side are patients rather than classes."""
    if any(map(names.is_class_name, case_counts)):
        return False
    # p53_positive and p53_negative hold a number, but it does not tell them apart.
    numbers_differ = (
        len({tuple(re.findall(r"\d+", name)) for name in case_counts}) > 1 or len(case_counts) == 1
    )
    if numbers_differ and 2 * sum(map(names.is_patient_name, case_counts)) > len(case_counts):
        return True
    patterns = {re.sub(r"\d+", "#", name) for name in case_counts}
    numbered = len(patterns) == 1 and len(case_counts) > 1
    if all(count == 1 for count in case_counts.values()):
        return numbered or len(case_counts) > _MOST_SINGLE_CASE_CLASSES
    return numbered and len(case_counts) > _MOST_NUMBERED_CLASSES
