"""Opinions on the cases of a data set."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.datasets.dataset import Case, Reading
from core.datasets.headers import is_flat_picture
from core.datasets.loading import lesion_of, load_scan, source_of_case
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.io.sources import Source
from core.io.stamps import is_automatic_outline
from core.opinion.judge import Judge
from core.opinion.opinion import Opinion, default_judge, form_opinion
from core.opinion.outlining import attributed, outline_scan, screen_scan
from core.opinion.series import choose_series, study_key


def load_case(case: Case, reading: Reading) -> tuple[Scan, Mask | None]:
    scan, mask = load_scan(case)
    return replace(scan, volumes=scan.volumes[:1]), lesion_of(mask, reading)


def opinion_of_case(case: Case, reading: Reading, judge: Judge | None) -> Opinion:
    """With no judge: the bundled model, or the demonstration model for a synthetic image."""
    scan, mask = load_case(case, reading)
    is_automatic = case.mask and is_automatic_outline(case.mask)
    own = outline_scan(scan, screen_scan(scan)) if is_automatic else None
    outline = attributed(mask, own) if mask else None
    return form_opinion(scan, outline, judge or default_judge(scan.header.synthetic), case)


def one_a_study(cases: Sequence[Case]) -> list[Case]:
    """Of the DICOM series of one patient and day, those with a mask, else the likeliest contrast T1."""
    studies: dict[object, list[tuple[Case, Source]]] = defaultdict(list)
    for case in cases:
        if case.series and not case.row and not is_flat_picture(case.image):
            source = source_of_case(case)
            studies[study_key(source)].append((case, source))
    passed_over: set[int] = set()
    for members in studies.values():
        series, sources = zip(*members, strict=True)
        # Loose single slices are as likely a collection as a study.
        if len(series) > 1 and any(source.shape[0] > 1 for source in sources):
            kept = [case for case in series if case.mask] or [series[choose_series(sources)]]
            passed_over |= set(map(id, series)) - set(map(id, kept))
    return [case for case in cases if id(case) not in passed_over]
