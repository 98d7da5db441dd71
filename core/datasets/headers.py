"""Cases from what files' own headers say: series, patients, and the class and mask inside a .mat."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.datasets.names import real_id
from core.io.formats import Format
from core.io.locations import Location
from core.io.reading import chosen_source
from core.io.sources import Source, find_sources

CHENG_FOLDS = "cvind.mat"

_FLAT_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".webp")


def is_flat_picture(path: Path) -> bool:
    """One slice with nothing in its header that a case needs, so that opening a data set need not read it."""
    return path.name.lower().endswith(_FLAT_SUFFIXES)


def with_header(case: Case, source: Source) -> Case:
    """What the case already says wins."""
    return replace(
        case,
        mask=case.mask or (case.image if source.format is Format.CHENG else None),
        label=case.label or source.header.label,
        patient=case.patient or real_id(source.header.patient),
        series=source.series,
        files=source.files if len(source.files) > 1 or case.image.is_dir() else (),
    )


def completed(case: Case) -> tuple[Case | None, list[str]]:
    """A table's case with what its header adds, or None if that cannot be read; and the files left out."""
    if is_flat_picture(case.image):
        return case, []
    found = find_sources(case.image)
    try:
        return with_header(case, chosen_source(found, case.image, "")), found.problems
    except UserError as error:
        return None, [f"{case.row}: {error}"]


def with_cheng_folds(cases: list[Case], files: Sequence[Path], problems: list[str]) -> list[Case]:
    """The published set comes with its author's folds, by the number that names each file."""
    table = next((path for path in files if path.name == CHENG_FOLDS), None)
    if table is None:
        return cases
    from core.io.cheng import read_folds

    try:
        folds = {
            f"{number}.mat": str(fold) for number, fold in enumerate(read_folds(Location(table)), start=1)
        }
    except UserError as error:
        problems.append(str(error))
        return cases
    return [replace(case, fold=folds.get(case.image.name, "")) for case in cases]
