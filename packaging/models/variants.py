"""A slice as another scanner, a skull stripper or a hurried hand might have given it."""

import numpy as np
from PIL import Image
from scipy import ndimage

from core.imaging.sample import Sample
from core.segmentation.shapes import dilate
from core.segmentation.skull import brain_mask
from core.transforms.resizing import resize, resize_region


def coarser(sample: Sample, side: int) -> Sample:
    assert sample.region is not None
    return Sample(resize(sample.image, (side, side)), resize_region(sample.region, (side, side)))


def skull_stripped(sample: Sample) -> Sample:
    assert sample.region is not None
    return Sample(sample.image * (brain_mask(sample.image) | dilate(sample.region, 1)), sample.region)


def roughly_outlined(sample: Sample, random: np.random.Generator) -> Sample:
    """The outline wanders, swells or shrinks by about a fifth of the lesion's radius."""
    assert sample.region is not None
    radius = np.sqrt(sample.region.sum() / np.pi)
    level = ndimage.uniform_filter(sample.region.astype(np.float32), 2 * int(0.5 * radius) + 1)
    bumps = int(len(level) / radius) + 2
    wander = resize(random.normal(0, 0.2, (bumps, bumps)), level.shape) + random.normal(-0.05, 0.13)
    rough = level > np.clip(0.5 + wander, 0.04, 0.92)
    return Sample(sample.image, rough if rough.any() else sample.region)


def rescanned(sample: Sample, random: np.random.Generator) -> Sample:
    """Another tilt, resolution, contrast curve, window and noise."""
    sample = coarser(sample, int(random.integers(160, 330)))
    assert sample.region is not None
    angle = random.normal(0, 7)
    image, cover = (
        np.asarray(Image.fromarray(values.astype(np.float32)).rotate(angle, Image.Resampling.BILINEAR))
        for values in (sample.image, sample.region)
    )
    image = (image / image.max()) ** np.exp(random.uniform(-0.2, 0.35))
    tissue = image > image.mean()
    image = image + tissue * random.normal(0, random.uniform(0, 0.05) * image[tissue].mean(), image.shape)
    return Sample(np.minimum(image, random.uniform(0.65, 1.4)), cover >= cover.max() / 2)


def varied(sample: Sample, number: int, random: np.random.Generator) -> Sample:
    """Variant 0 is the slice itself. The others are rescanned, and some are stripped or roughly outlined."""
    if number == 0:
        return sample
    sample = rescanned(sample, random)
    if number % 3 == 0:
        sample = skull_stripped(sample)
    return roughly_outlined(sample, random) if random.random() < 0.7 else sample
