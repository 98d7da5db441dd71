"""Cases from what files' own headers say: series, patients, and the class and mask inside a .mat."""

from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.datasets.names import real_id
from core.io.formats import Format
from core.io.reading import chosen_source
from core.io.sources import Source, find_sources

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
