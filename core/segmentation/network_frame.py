"""The square around the head that the networks look at. Training and use share this one definition."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

SIDE = 192
"""Pixels along each side of the outline network's input."""
BRIGHTEST = 5.0
"""Framed values are multiples of the brain's brightness, cut off here."""
_MARGIN = 1.06
_SURVEY_SIDE = 128
_TISSUE_SHARE = 0.12
_LEAST_ROW_SHARE = 0.04


@dataclass(frozen=True)
class Frame:
    """A box in a slice, square in millimetres, and the grey values of the air and of the brain."""

    top: int
    left: int
    height: int
    width: int
    air: float
    brain: float

    def cut(self, values: np.ndarray, side: int = SIDE) -> np.ndarray:
        """That box of a slice-shaped array as side × side floats, zero beyond the slice."""
        box = (self.left, self.top, self.left + self.width, self.top + self.height)
        picture = Image.fromarray(values.astype(np.float32, copy=False)).crop(box)
        return np.asarray(picture.resize((side, side), Image.Resampling.BILINEAR))

    def picture(self, pixels: np.ndarray, side: int = SIDE) -> np.ndarray:
        """The framed slice, with air at 0 and the brain at about 1."""
        scaled = (pixels.astype(np.float32) - self.air) / (self.brain - self.air)
        return self.cut(np.clip(scaled, 0, BRIGHTEST), side)

    def restore(self, framed: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """A framed map back on the slice's own grid, zero outside the box."""
        picture = Image.fromarray(framed.astype(np.float32, copy=False))
        picture = picture.resize((self.width, self.height), Image.Resampling.BILINEAR)
        return np.asarray(picture.crop((-self.left, -self.top, shape[1] - self.left, shape[0] - self.top)))


def find_frame(pixels: np.ndarray, spacing: tuple[float, ...] | None = None) -> Frame | None:
    """The frame of a slice, or one frame for a stack of slices. None for a blank image."""
    stack = pixels.reshape(-1, *pixels.shape[-2:])
    stack = stack[:: max(1, len(stack) // 24)]
    shape = np.array(stack.shape[1:])
    survey = np.stack([_survey(one) for one in stack])
    air, bright = np.percentile(survey, [2, 99.5])
    tissue = survey > air + _TISSUE_SHARE * (bright - air)
    shadow = tissue.any(axis=0)
    spans = [np.flatnonzero(shadow.mean(axis=axis) > _LEAST_ROW_SHARE) for axis in (1, 0)]
    if bright <= air or not all(len(span) for span in spans):
        return None
    first, last = np.array([span[0] for span in spans]), np.array([span[-1] + 1 for span in spans])
    # The middle of the head is brain whether or not the skull was stripped.
    inset = (last - first) // 5
    middle = np.s_[:, first[0] + inset[0] : last[0] - inset[0], first[1] + inset[1] : last[1] - inset[1]]
    inner = survey[middle][tissue[middle]]
    brain = np.median(inner if inner.size else survey[tissue])
    steps = np.array(spacing[-2:] if spacing else (1.0, 1.0))
    scale = shape / _SURVEY_SIDE
    size = np.maximum(np.rint(((last - first) * scale * steps).max() * _MARGIN / steps), 1)
    corner = np.rint(((first + last) * scale - size) / 2)
    return Frame(int(corner[0]), int(corner[1]), int(size[0]), int(size[1]), float(air), float(brain))


def _survey(pixels: np.ndarray) -> np.ndarray:
    picture = Image.fromarray(pixels.astype(np.float32))
    return np.asarray(picture.resize((_SURVEY_SIDE, _SURVEY_SIDE), Image.Resampling.BILINEAR))
