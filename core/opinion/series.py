"""What kind of image a series is, by its header and its pixels, and which series of a study to judge."""

import re
from collections.abc import Sequence, Set

from core.base.errors import UserError
from core.base.threads import parallel_map
from core.imaging.scan import Header
from core.io.formats import Format
from core.io.reading import read_preview
from core.io.sources import Source
from core.opinion import wording
from core.opinion.outlining import screen_scan
from core.segmentation.network_kinds import ImageKind
from core.segmentation.network_screening import Screening

_MAY_BE_MRI = ("", "MR", "OT", "SC")
_LEAST_LIKENESS = 0.65
_FEWEST_SLICES = 8


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.IGNORECASE)


_T1 = re.compile(r"t1(?!\d)|mp-?rage|spgr|bravo", re.IGNORECASE)
_NOT_T1 = _words(r"t2w?|flair|dwi|dti|adc|swi|swan|diff(usion)?|perf(usion)?|bold|fmri|stir|tof|pd")
_CONTRAST = _words(r"post(?![ _-]?op)|gado?|gd|ce|t1ce?|t1gd|km|contrast|c(?=\+)|(?<=\+)c")
_NO_CONTRAST = _words(r"pre(?![ _-]?op)|precontrast|nativ?e?|plain|(non?|without|w/?o)[ _-]?(contrast|gado?)")
_NO_USE = _words(r"locali[sz]er|scout|survey|loc|sub|subtraction|mip|screen ?save|seg|mask")


def unlike(screening: Screening, header: Header, known: Set[ImageKind]) -> str:
    """Why a model that learned from those kinds should not judge this image. Empty if it may."""
    if not known:
        return ""
    declared = _declared_kind(header)
    if declared and declared not in known:
        return wording.UNLIKE[declared]
    accepted = set(known)
    # Pixels alone tell the two kinds of T1 apart poorly where nothing enhances.
    if header.contrast and ImageKind.CONTRAST_T1 in known:
        accepted.add(ImageKind.PLAIN_T1)
    if sum(screening.kinds[kind] for kind in accepted) >= _LEAST_LIKENESS:
        return ""
    return wording.UNLIKE[max(set(ImageKind) - accepted, key=screening.kinds.__getitem__)]


def study_key(source: Source) -> tuple[object, ...]:
    """Equal for the DICOM series of one patient and day, and for the volume files of one folder."""
    return (
        (source.header.patient, source.header.date)
        if source.format is Format.DICOM
        else (source.path.parent,)
    )


def study_of(source: Source, sources: Sequence[Source]) -> list[Source]:
    """The stacks among `sources` that belong with that one, which comes first."""
    others = [each for each in sources if each is not source and study_key(each) == study_key(source)]
    return [source, *(each for each in others if min(each.shape) > 1)]


def choose_series(sources: Sequence[Source]) -> int:
    """The index of the likeliest contrast T1. Of equal ones, that with the most slices."""
    merits = list(parallel_map(_merit, sources, "Looking for the contrast T1 series"))
    return max(range(len(sources)), key=lambda index: (merits[index], sources[index].shape[0]))


def _declared_kind(header: Header) -> ImageKind | None:
    """Only what rules contrast T1 out: a header that claims it is still checked against the pixels."""
    if header.modality not in _MAY_BE_MRI:
        return ImageKind.CT if header.modality == "CT" else ImageKind.NOT_BRAIN
    if _T1.search(header.description):
        before = header.contrast is None and _NO_CONTRAST.search(header.description)
        return ImageKind.PLAIN_T1 if before or header.contrast is False else None
    return ImageKind.OTHER_SEQUENCE if _NOT_T1.search(header.description) else None


def _merit(source: Source) -> float:
    header, name = source.header, source.header.description or source.name
    if _declared_kind(header):
        return -10
    try:
        kinds = screen_scan(read_preview(source)).kinds
    except UserError:
        return -20
    # Rounded, so that two contrast series tie and the finer one wins.
    by_pixels = round(2 * kinds[ImageKind.CONTRAST_T1] + kinds[ImageKind.PLAIN_T1])
    says_contrast = bool(header.contrast or _CONTRAST.search(name)) and not _NO_CONTRAST.search(name)
    is_t1, is_other = bool(_T1.search(name)), bool(_NOT_T1.search(name))
    is_poor = bool(_NO_USE.search(name)) + (source.shape[0] < _FEWEST_SLICES) / 2
    return by_pixels + 3 * says_contrast + is_t1 - 5 * (is_other and not is_t1) - 5 * is_poor
