"""The denoised slice, and what denoising took away."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View
from core.views.sharing import shared


class _Denoising(View, frozen=True):
    group: ClassVar[str] = "Denoising"

    stage: Annotated[
        Literal["restored", "bilateral"],
        Meta(description="The bilateral filter alone, or with the detail that wavelet shrinkage restores."),
    ] = "restored"
    spread: Annotated[float, Meta(description="The spatial sigma, in pixels.", ge=0.5, le=6)] = 2.0
    tolerance: Annotated[
        float, Meta(description="The grey-value sigma, as a share of the slice's range.", ge=0.01, le=0.5)
    ] = 0.06

    def _denoised(self, image: Slice) -> np.ndarray:
        from core.transforms.denoising import denoise

        return getattr(shared(denoise, image.pixels, self.spread, self.tolerance), self.stage)


class DenoisedView(_Denoising, frozen=True):
    """The bilateral filter, plus its residual after wavelet soft-thresholding."""

    name: ClassVar[str] = "denoised"
    title: ClassVar[str] = "Denoised"
    rank: ClassVar[int] = 18

    def caption(self) -> str:
        return "Bilateral filter" if self.stage == "bilateral" else self.title

    def render(self, image: Slice) -> Picture:
        return Picture(self._denoised(image), Shading.WINDOWED)


class ResidualView(_Denoising, frozen=True):
    """The slice minus the denoised slice. Anatomy that shows here was lost with the noise."""

    name: ClassVar[str] = "residual"
    title: ClassVar[str] = "Residual"
    rank: ClassVar[int] = 19

    def caption(self) -> str:
        return "Bilateral residual" if self.stage == "bilateral" else self.title

    def render(self, image: Slice) -> Picture:
        # One scale for both stages, so that they can be compared.
        reach = 0.6 * self.tolerance * (float(image.pixels.max()) - float(image.pixels.min())) or 1.0
        return Picture(image.pixels - self._denoised(image), Shading.SIGNED, (-reach, reach))
