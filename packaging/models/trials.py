"""Images that try the bundled models: slices as other scanners would give them, and things that are no brain."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from skimage import color, data
from variants import coarser, rescanned, roughly_outlined, skull_stripped

from core.imaging.geometry import Geometry
from core.imaging.sample import Sample
from core.imaging.scan import Scan
from core.imaging.volume import Mask, Volume
from core.transforms.resizing import resize, resize_region

# Those that scikit-image installs with itself.
_PHOTOGRAPHS = (
    "astronaut",
    "brick",
    "camera",
    "cat",
    "cell",
    "checkerboard",
    "clock",
    "coffee",
    "coins",
    "grass",
    "gravel",
    "microaneurysms",
    "moon",
    "page",
    "retina",
    "rocket",
    "shepp_logan_phantom",
    "text",
)


def scan_of(sample: Sample) -> tuple[Scan, Mask | None]:
    geometry = Geometry.unoriented((1.0, sample.spacing[0], sample.spacing[1]) if sample.spacing else None)
    mask = None if sample.region is None else Mask(sample.region[None].astype(np.uint8), geometry)
    return Scan((Volume(sample.image[None], geometry),)), mask


def non_brains() -> list[np.ndarray]:
    photographs = [getattr(data, name)() for name in _PHOTOGRAPHS]
    random = np.random.default_rng(0)
    drawn = [
        np.zeros((256, 256)),
        np.full((256, 256), 128.0),
        random.random((256, 256)),
        np.indices((256, 256))[0],
    ]
    return [color.rgb2gray(one) if one.ndim == 3 else one for one in (*photographs, *drawn)]


def _moved(sample: Sample, move: Callable[[np.ndarray], np.ndarray]) -> Sample:
    assert sample.region is not None
    return Sample(move(sample.image), move(sample.region))


def _oblong(sample: Sample) -> Sample:
    assert sample.region is not None
    return Sample(resize(sample.image, (200, 400)), resize_region(sample.region, (200, 400)), (1.25, 0.625))


CHANGES: dict[str, Callable[[Sample, np.random.Generator], Sample]] = {
    "Rough outline": roughly_outlined,
    "160 × 160 pixels": lambda sample, _: coarser(sample, 160),
    "Oblong pixels": lambda sample, _: _oblong(sample),
    "Wider field of view": lambda sample, _: _moved(sample, lambda one: np.pad(one, ((40, 160), (200, 60)))),
    "16 bits, with an offset": lambda sample, _: replace(
        sample, image=sample.image.astype(np.int16) * 13 + 90
    ),
    "Turned by 90°, 180° or 270°": lambda sample, random: _turned(sample, int(random.integers(1, 4))),
    "Skull stripped": lambda sample, _: skull_stripped(sample),
    "Other tilt, contrast curve and noise": rescanned,
}


def _turned(sample: Sample, turns: int) -> Sample:
    return _moved(sample, lambda one: np.rot90(one, turns))
