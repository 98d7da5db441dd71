"""What kind of image this is, and which way is up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from core.imaging.sample import Sample
from core.segmentation.network_files import run_network
from core.segmentation.network_frame import find_frame
from core.segmentation.network_kinds import SCREENING_SIDE, ImageKind

# Most images arrive upright, so another way up must lead by this much in log odds.
_UPRIGHT_HEAD_START = 1.5
_SURELY_UPRIGHT = 0.95
_SLICES_SCREENED = 7
_USUAL_SHARE = 0.1


@dataclass(frozen=True)
class Screening:
    kinds: dict[ImageKind, float]
    """Probabilities."""
    turns: int
    """`np.rot90` by this many quarter turns stands the head upright."""

    @property
    def kind(self) -> ImageKind:
        return max(self.kinds, key=self.kinds.__getitem__)


def screen(slices: Sequence[np.ndarray] | np.ndarray, spacing: tuple[float, ...] | None = None) -> Screening:
    """One verdict for some slices of one series. Blank ones have no say."""
    framed = [(find_frame(pixels, spacing), pixels) for pixels in slices]
    pictures = [frame.picture(pixels, SCREENING_SIDE) for frame, pixels in framed if frame]
    if not pictures:
        return Screening({kind: float(kind is ImageKind.NOT_BRAIN) for kind in ImageKind}, 0)
    turns = upright_turns(pictures)
    views = [np.rot90(picture, turns)[:, ::step] for picture in pictures for step in (1, -1)]
    kinds = softmax(np.mean([run_network("screening", view)[0] for view in views], axis=0))
    return Screening(dict(zip(ImageKind, kinds.tolist(), strict=True)), turns)


def screen_stack(stack: np.ndarray, spacing: tuple[float, ...] | None = None) -> Screening:
    """Judged on the middle of the stack, since its ends show neck, scalp or air."""
    places = np.linspace(0.3, 0.75, _SLICES_SCREENED) * len(stack)
    return screen(stack[np.unique(places.astype(int))], spacing)


def upright_turns(pictures: Sequence[np.ndarray]) -> int:
    """For framed pictures of SCREENING_SIDE."""

    def votes(turns: int) -> np.ndarray:
        logits = np.mean([run_network("screening", np.rot90(one, turns))[1] for one in pictures], axis=0)
        return np.roll(log_softmax(logits), -turns)

    as_given = votes(0)
    if as_given[0] > np.log(_SURELY_UPRIGHT):
        return 0
    lying = np.mean([as_given, votes(1), votes(2), votes(3)], axis=0)
    lying[0] += _UPRIGHT_HEAD_START
    return -int(lying.argmax()) % 4


def kinds_among(samples: Iterable[Sample]) -> set[str]:
    """The kinds of image in a few slices of one class. A lone one among many may be a misjudgement."""
    counts = Counter(screen([sample.image], sample.spacing).kind.value for sample in samples)
    return {kind for kind, count in counts.items() if count >= _USUAL_SHARE * counts.total()}
