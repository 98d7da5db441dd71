"""How the sub-bands of a wavelet or Slantlet transform are shown."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading
from core.views.sharing import shared

Source = Annotated[Literal["slice", "T", "I", "F"], Meta(description="The slice, or a neutrosophic plane.")]
Band = Annotated[
    Literal["all", "LL", "LH", "HL", "HH"],
    Meta(description="All tiled, or one: low or high pass along the rows, then down the columns."),
]

# Details are mostly near zero, so their scale ends at this many times the typical size, and edges saturate.
_DETAIL_REACH = 2.5


def source_plane(image: Slice, source: str, window: int = 5) -> np.ndarray:
    from core.transforms.neutrosophic import neutrosophic

    return image.pixels if source == "slice" else getattr(shared(neutrosophic, image.pixels, window), source)


def source_caption(title: str, band: str, source: str) -> str:
    return title + ("" if band == "all" else f" {band}") + ("" if source == "slice" else f" of {source}")


def detail_reach(details: np.ndarray, brightest: float = 1.0) -> float:
    """The end of the colour scale. Never so small that a flat image's rounding errors show."""
    sizes = np.abs(details[:: max(1, len(details) // 32)]).ravel()
    # Weighting each size by itself leaves out the air, however much of it there is.
    typical = float(sizes @ sizes) / (float(sizes.sum()) or 1.0)
    return max(_DETAIL_REACH * typical, 1e-4 * brightest) or 1.0


def approximation_picture(band: np.ndarray, plane: np.ndarray, gain: int) -> Picture:
    """`gain` is what the transform multiplies a constant by."""
    darkest, brightest = _ends(plane, gain)
    return Picture(np.ascontiguousarray(band), levels=(darkest, min(brightest, float(band.max()))))


def detail_picture(band: np.ndarray, plane: np.ndarray, gain: int, note: str) -> Picture:
    reach = detail_reach(band, max(map(abs, _ends(plane, gain))))
    return Picture(np.ascontiguousarray(band), Shading.SIGNED, (-reach, reach), note=note)


def tiled_picture(canvas: np.ndarray, bands: list[np.ndarray], plane: np.ndarray, gain: int) -> Picture:
    """Scales `bands`, which are parts of `canvas` with the approximation first, in place."""
    from core.transforms.intensity import unit_range

    darkest, brightest = _ends(plane, gain)
    approximation, *details = bands
    approximation[:] = unit_range(approximation.clip(darkest, brightest))
    for band in details:
        band *= 1 / detail_reach(band, max(-darkest, brightest))
    np.abs(canvas, out=canvas)
    return Picture(canvas, levels=(0.0, 1.0), covers_slice=False, note="each sub-band on its own scale")


def _ends(plane: np.ndarray, gain: int) -> tuple[float, float]:
    """From the plane's own range, since the approximation overshoots it at sharp edges."""
    low, high = shared(_extremes, plane)
    return low * gain, high * gain


def _extremes(plane: np.ndarray) -> tuple[float, float]:
    return float(plane.min()), float(plane.max())
