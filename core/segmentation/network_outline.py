"""The automatic outline of a slice or a stack of slices."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.special import expit, logit

from core.base.threads import parallel_map
from core.segmentation.network_frame import find_frame
from core.segmentation.network_kinds import ImageKind
from core.segmentation.network_looks import DETAIL, close_look, lesion_odds, square_around
from core.segmentation.network_screening import Screening
from core.segmentation.shapes import fill_holes
from core.transforms.resizing import resize, resize_region

SURE = 0.5
"""A finding less certain than this may be no lesion at all."""
_FAINTEST = 0.0005
_EDGE = 0.5
_FAINT_EDGE_SHARE = 0.4
_CLOSE_WEIGHT = 0.75
# A further lesion is kept if it is this certain, and its widest section this share of the first one's.
_FURTHER_CERTAINTY, _FURTHER_SHARE = 0.9, 0.25
# Counted against the stack's depth, since headers misstate the gap between slices: about 4 mm of a head.
_DEPTH_AN_AGREEING_SLICE = 40
_SHALLOWEST_STACK = 3
# A slice with under this share of the fullest one's tissue grazes the skull, whose dark middle looks like necrosis.
_TISSUE, _GRAZING_SHARE = 0.6, 0.25


@dataclass(frozen=True, eq=False)
class Finding:
    region: np.ndarray
    """Booleans of the stack's shape, all False where nothing is found."""
    certainty: float


def find_lesions(stack: np.ndarray, spacing: tuple[float, ...] | None, screening: Screening) -> Finding:
    """For radiologically oriented slices, (slice, row, column). A picture is a stack of one."""
    region = np.zeros(stack.shape, bool)
    frame = find_frame(stack, spacing)
    if frame is None or screening.kind in (ImageKind.NOT_BRAIN, ImageKind.CT):
        return Finding(region, 0.0)

    def framed(index: int) -> np.ndarray:
        return np.rot90(frame.picture(stack[index], DETAIL), screening.turns)

    def look(index: int) -> tuple[np.ndarray, float]:
        picture = framed(index)
        # In a deep stack, neighbouring slices are the further looks.
        odds = lesion_odds(picture, thorough=len(stack) <= _DEPTH_AN_AGREEING_SLICE)
        return odds, float(np.mean(picture > _TISSUE))

    odds, tissue = map(
        np.array, zip(*parallel_map(look, range(len(stack)), "Looking for a lesion"), strict=True)
    )
    chances = expit(odds)
    # Only where a lesion is expected, and no other slice can speak for it, is a faint one worth drawing.
    faint_counts = len(stack) < _SHALLOWEST_STACK and screening.kind is ImageKind.CONTRAST_T1
    edge = _edge_for(chances) if faint_counts else _EDGE
    seeds, certainty = agreed_lesions(chances, edge, tissue >= _GRAZING_SHARE * tissue.max())

    def draw(index: int) -> None:
        drawn = _closer(framed(index), logit(chances[index].clip(1e-6, 1 - 1e-6)) - logit(edge), seeds[index])
        region[index] = frame.restore(np.rot90(drawn, -screening.turns), stack.shape[1:]) >= 0.5

    list(parallel_map(draw, np.flatnonzero(seeds.any(axis=(1, 2))).tolist(), "Outlining the lesion"))
    return Finding(region, certainty if region.any() else 0.0)


def agreed_lesions(chances: np.ndarray, edge: float, in_head: np.ndarray) -> tuple[np.ndarray, float]:
    """The places that neighbouring slices agree on, and how certain the main lesion is.

    A lesion must reach a slice that is well `in_head`.
    """
    depth = len(chances)
    needed = 1 if depth < _SHALLOWEST_STACK else max(2, round(depth / _DEPTH_AN_AGREEING_SLICE))
    if needed > 2:
        chances = ndimage.uniform_filter1d(chances, needed - 1 | 1, axis=0)
    pieces, _ = ndimage.label(chances > edge)
    found = []
    for number, box in enumerate(ndimage.find_objects(pieces), start=1):
        inside = pieces[box] == number
        if len(inside) >= needed and in_head[box[0]].any():
            values = chances[box][inside]
            certainty = float(np.percentile(values, 75))
            found.append((values.sum() * certainty**2, certainty, inside.sum(axis=(1, 2)).max(), number))
    if not found:
        return np.zeros(chances.shape, bool), 0.0
    (_, certainty, section, main), *others = sorted(found, reverse=True)
    further = [
        number
        for _, its_certainty, its_section, number in others
        if its_certainty >= _FURTHER_CERTAINTY and its_section >= _FURTHER_SHARE * section
    ]
    return np.isin(pieces, [main, *further]), certainty


def _edge_for(chances: np.ndarray) -> float:
    peak = float(chances.max())
    return _EDGE if peak < _FAINTEST else min(_EDGE, _FAINT_EDGE_SHARE * peak)


def _closer(picture: np.ndarray, odds: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The seeds' lesions as both networks see them, at the picture's size."""
    odds = resize(odds, picture.shape)
    pieces, count = ndimage.label(seeds)
    drawn = np.zeros(picture.shape, bool)
    for number in range(1, count + 1):
        seed = resize_region(pieces == number, picture.shape)
        square = square_around(seed)
        both = odds + _CLOSE_WEIGHT * (square.pasted(close_look(picture, square).lesion, odds) - odds)
        parts, _ = ndimage.label(both > 0)
        overlaps = np.bincount(parts[seed], minlength=2)[1:]
        lesion = parts == overlaps.argmax() + 1 if overlaps.any() else seed
        drawn |= fill_holes(lesion)
    return drawn
