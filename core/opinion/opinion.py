"""One scan's opinion, and the rules by which any model declines to give one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.base.errors import UserError
from core.datasets.dataset import Case, Reading
from core.datasets.loading import lesion_of
from core.features.lesion_zones import OUTSIDE, zone_map
from core.imaging.measuring import Lesion, measure_lesion
from core.imaging.sample import Sample
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.opinion import wording
from core.opinion.bundled import BundledJudge
from core.opinion.judge import Evidence, Judge, Subject
from core.opinion.outlining import Outline, as_shown, largest_lesion, outline_scan, screen_scan
from core.opinion.reasons import Why
from core.opinion.series import unlike
from core.opinion.trained import demonstration_judge
from core.recipes.classes import usual_negative
from core.segmentation.network_files import load_networks
from core.segmentation.network_outline import SURE


@dataclass(frozen=True, eq=False)
class Opinion:
    judge: Judge
    scan: Scan
    outline: Outline | None
    lesion: np.ndarray | None = None
    """The largest one, as booleans in the order of `facing(plane)`."""
    evidence: Evidence | None = None
    reason: str = ""
    """Why it declines. Empty when it answers."""
    is_weighed: bool = False
    """It answers, or only cannot choose. Otherwise the probabilities mean nothing to a reader."""

    @property
    def probabilities(self) -> dict[str, float]:
        if self.evidence is None:
            return {}
        return dict(zip(self.judge.classes, self.evidence.probabilities.tolist(), strict=True))

    @property
    def ranked(self) -> list[tuple[str, float]]:
        return sorted(self.probabilities.items(), key=lambda pair: -pair[1])

    @property
    def answer(self) -> str:
        return "" if self.reason else self.ranked[0][0]

    @property
    def headline(self) -> str:
        if self.reason:
            return "No opinion"
        if self.answer == usual_negative(self.judge.classes):
            return "None of the lesions that it knows"
        return wording.sentence(wording.class_title(self.answer)).rstrip(".")

    @property
    def qualifier(self) -> str:
        """What must always follow the headline."""
        return wording.sentence(self.reason or wording.condition(self.judge.classes))

    @property
    def index(self) -> int:
        """The key slice, in the plane that the scan opens in."""
        if self.evidence:
            return self.evidence.index
        return self.measurements.slice_index if self.measurements else self.scan.volume.depth() // 2

    @cached_property
    def measurements(self) -> Lesion | None:
        """Of the largest lesion."""
        if self.lesion is None:
            return None
        volume = self.scan.volume
        return measure_lesion(Mask(self.lesion, volume.facing(volume.plane).geometry), volume.plane)

    @cached_property
    def why(self) -> Why | None:
        return self.evidence.explain() if self.evidence and self.is_weighed else None

    def sample(self) -> Sample:
        """The key slice, with the largest lesion's outline."""
        cut = self.scan.volume.slice(self.index)
        region = None if self.lesion is None or not self.lesion[self.index].any() else self.lesion[self.index]
        return Sample(as_shown(cut.pixels, self.scan.header), region, cut.spacing)

    @cached_property
    def zones(self) -> np.ndarray | None:
        """On the key slice: 0 for none, else 1 + the index into `why.zones`."""
        if not (self.why and self.why.zones):
            return None
        return ((zone_map(self.sample()) + 1) % (OUTSIDE + 1)).astype(np.uint8)


def default_judge(synthetic: bool) -> Judge:
    return demonstration_judge() if synthetic else BundledJudge()


def form_opinion(
    scan: Scan, outline: Outline | None, judge: Judge, case: Case | None = None, shown: int | None = None
) -> Opinion:
    """With no outline, it draws its own. `shown` is the open slice, which a user's model then judges."""
    if judge.synthetic and not scan.header.synthetic:
        return Opinion(judge, scan, outline, reason=wording.SYNTHETIC_ONLY)
    load_networks()
    screening = screen_scan(scan)
    wants_lesion = judge.needs_lesion or judge.expects_lesion
    given = outline is not None and outline.certainty is None
    unfamiliar = unlike(screening, scan.header, judge.kinds)
    # On other kinds of image the network takes normal anatomy, such as the pons, for a lesion.
    if outline is None and wants_lesion and not unfamiliar:
        outline = outline_scan(scan, screening)
    mask = outline.mask if outline else None
    if given:
        mask = lesion_of(mask, Reading(mask_labels=judge.mask_labels))
    lesion, count = largest_lesion(_region(mask, scan, case)) if mask else (None, 0)

    evidence, failure = None, ""
    if lesion is not None or not judge.needs_lesion:
        subject = Subject(
            scan, mask if given or judge.needs_lesion else None, lesion, screening.turns, case, shown
        )
        try:
            evidence = judge.examine(subject)
        except UserError as error:
            failure = f"it cannot be measured: {error}"

    objection = (
        unfamiliar
        or (_lesion_objection(outline, count) if outline and wants_lesion else "")
        or failure
        or (wording.STRANGE if evidence and evidence.strange else "")
    )
    if objection or evidence is None:
        return Opinion(judge, scan, outline, lesion, evidence, objection)
    return Opinion(judge, scan, outline, lesion, evidence, _doubt(evidence, judge), is_weighed=True)


def _region(mask: Mask, scan: Scan, case: Case | None) -> np.ndarray:
    region = mask.facing(scan.volume.plane).voxels != 0
    if case and case.slice_index is not None:
        region &= (np.arange(len(region)) == case.slice_index)[:, None, None]
    return region


def _lesion_objection(outline: Outline, count: int) -> str:
    if count == 0:
        return wording.EMPTY_OUTLINE if outline.certainty is None else wording.NO_LESION
    if count > 1:
        return wording.several(count)
    return wording.FAINT if outline.certainty is not None and outline.certainty < SURE else ""


def _doubt(evidence: Evidence, judge: Judge) -> str:
    first, second = np.argsort(-evidence.probabilities, kind="stable")[:2]
    if evidence.probabilities[first] >= judge.least_lead * evidence.probabilities[second]:
        return ""
    return wording.unsure(judge.classes[first], judge.classes[second])
