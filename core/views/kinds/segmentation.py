"""The skull strip, the tissue maps and each step of the threshold segmentation."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View
from core.views.sharing import shared

if TYPE_CHECKING:
    from core.segmentation.threshold import Prepared

_TISSUES = ("CSF", "grey matter", "white matter")
# Each weighting's tissues from dark to bright, numbered as above from 1.
_DARK_TO_BRIGHT = {"t1": (1, 2, 3), "t2": (3, 2, 1), "flair": (1, 3, 2)}
_METHODS = {"threshold": "thresholds", "ica": "ICA", "spectral": "spectral clustering"}
_STEPS = {
    "denoised": "Stripped and denoised",
    "smoothed": "Smoothed",
    "enhanced": "Contrast enhanced",
    "binary": "Thresholded",
    "eroded": "Eroded",
    "tidied": "Dilated, closed and filled",
    "outline": "Threshold segmentation",
}


def _prepared(image: Slice) -> "Prepared":
    from core.segmentation.threshold import prepare

    prepared = shared(prepare, image.pixels)
    if not prepared.brain.any():
        raise UserError("No head on this slice.")
    return prepared


class SkullStripView(View, frozen=True):
    """The slice without scalp, skull, face and neck."""

    name: ClassVar[str] = "skull-strip"
    title: ClassVar[str] = "Skull strip"
    group: ClassVar[str] = "Segmentation"
    rank: ClassVar[int] = 20

    def render(self, image: Slice) -> Picture:
        from core.transforms.resizing import resize_region

        brain = resize_region(_prepared(image).brain, image.pixels.shape)
        return Picture(np.where(brain, image.pixels, image.pixels.min()), Shading.WINDOWED)


class TissueView(View, frozen=True):
    """The brain in three classes, named by their brightness. A lesion joins the class that it resembles."""

    name: ClassVar[str] = "tissue"
    title: ClassVar[str] = "Tissue map"
    group: ClassVar[str] = "Segmentation"
    rank: ClassVar[int] = 21

    method: Annotated[
        Literal["threshold", "ica", "spectral"],
        Meta(description="Two thresholds, independent component analysis, or spectral clustering."),
    ] = "threshold"
    weighting: Annotated[
        Literal["t1", "t2", "flair"], Meta(description="The sequence, which says what is dark and bright.")
    ] = "t1"

    def caption(self) -> str:
        return f"Tissues by {_METHODS[self.method]}"

    def render(self, image: Slice) -> Picture:
        from core.segmentation.tissue import tissue_classes

        tissues = np.array((0, *_DARK_TO_BRIGHT[self.weighting]), np.uint8)
        labels = tissues.take(tissue_classes(_prepared(image), self.method))
        return Picture(labels, Shading.LABELS, label_names=_TISSUES, note=f"read as {self.weighting.upper()}")


class ThresholdView(View, frozen=True):
    """A step on the way to the brightest large region of the brain. It often misses the lesion."""

    name: ClassVar[str] = "threshold"
    title: ClassVar[str] = "Threshold segmentation"
    group: ClassVar[str] = "Segmentation"
    rank: ClassVar[int] = 22

    step: Annotated[
        Literal["denoised", "smoothed", "enhanced", "binary", "eroded", "tidied", "outline"],
        Meta(description="The step to show, in the order that they run."),
    ] = "outline"
    darkest: Annotated[
        float, Meta(description="The darkest share of the brain, which the threshold ignores.", ge=0, le=0.95)
    ] = 0.5
    erosion: Annotated[int, Meta(description="The disc's radius, in 256ths of the slice.", ge=0, le=12)] = 3
    smallest: Annotated[
        float, Meta(description="Regions below this share of the largest one are dropped.", ge=0, le=1)
    ] = 0.8

    def caption(self) -> str:
        return _STEPS[self.step]

    def render(self, image: Slice) -> Picture:
        from core.segmentation.overlap import dice
        from core.segmentation.threshold import segment
        from core.transforms.resizing import resize_region

        prepared = _prepared(image)
        if self.step == "enhanced":
            return Picture(prepared.enhanced, levels=(0, 255))
        if self.step in ("denoised", "smoothed"):
            return Picture(getattr(prepared, self.step), levels=(0, float(prepared.stripped.max())))
        found = shared(segment, prepared, self.erosion, self.smallest, self.darkest)
        if self.step != "outline":
            note = _sequence(found.thresholds) if self.step == "binary" else ""
            return Picture(getattr(found, self.step).view(np.uint8), levels=(0, 1), note=note)
        region = resize_region(found.region, image.pixels.shape)
        note = "" if region.any() else "nothing found"
        if image.labels is not None and image.labels.any():
            note = f"Dice {dice(region, image.labels):.2f} with the mask"
        return Picture(region.view(np.uint8), Shading.LABELS, label_names=("found",), note=note)


def _sequence(thresholds: list[float]) -> str:
    shown = [f"{threshold:.0f}" for threshold in thresholds]
    return "T = " + " → ".join(shown if len(shown) <= 5 else [*shown[:3], "…", shown[-1]])
