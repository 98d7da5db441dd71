"""What the rules of an opinion need from a model, whether it is the bundled one or a user's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.datasets.dataset import Case
from core.evaluation.scores import Scores
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.opinion.reasons import Why
from core.segmentation.network_kinds import ImageKind


@dataclass(frozen=True)
class About:
    """Shown beside every opinion."""

    title: str
    version: str
    covers: str
    cannot_tell: str
    scores: Scores
    scored_on: str


@dataclass(frozen=True, eq=False)
class Subject:
    scan: Scan
    mask: Mask | None
    """The whole outline, if the model is to have one."""
    lesion: np.ndarray | None
    """Its largest lesion, as booleans in the order of `facing(plane)`."""
    turns: int
    case: Case | None
    shown: int | None
    """The slice that the user has open."""


@dataclass(frozen=True, eq=False)
class Evidence:
    probabilities: np.ndarray
    strange: bool
    """Its features lie far from every training case."""
    index: int
    """The slice that counted most."""
    explain: Callable[[], Why]
    held_out: bool = False


class Judge(Protocol):
    classes: tuple[str, ...]
    kinds: frozenset[ImageKind]
    """What it learned from. Empty where that is unknown."""
    synthetic: bool
    needs_lesion: bool
    """It measures within an outline."""
    expects_lesion: bool
    """Each of its classes is a lesion that the outline network should find."""
    least_lead: float
    """It answers when one class is this many times as likely as the next."""
    mask_labels: tuple[int, ...]

    @property
    def about(self) -> About: ...

    def examine(self, subject: Subject) -> Evidence: ...
