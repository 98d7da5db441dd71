"""Framed training slices, and the random changes that stand in for other patients and scanners."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from corpus import Item
from scipy import ndimage
from torch.nn import functional

from core.opinion.type_model import CLASSES
from core.segmentation.network_frame import BRIGHTEST, find_frame

STORED = 224
NO_TYPE = -1


@dataclass(frozen=True)
class Framed:
    picture: np.ndarray
    lesion: np.ndarray
    depth: np.ndarray
    """Pixels under the scalp."""
    kind: int


def frame_item(item: Item) -> Framed:
    return frame_slice(item.pixels(), item.region(), CLASSES.index(item.label) if item.mask else NO_TYPE)


def frame_slice(pixels: np.ndarray, region: np.ndarray, kind: int = NO_TYPE) -> Framed:
    frame = find_frame(pixels)
    assert frame is not None, "a blank slice"
    picture = frame.picture(pixels, STORED)
    tissue = np.pad(picture > 0.3, 8)
    head = ndimage.binary_fill_holes(ndimage.minimum_filter(ndimage.maximum_filter(tissue, 9), 9))
    depth = ndimage.distance_transform_edt(head)[8:-8, 8:-8].astype(np.float32)
    return Framed(picture, frame.cut(region, STORED), depth, kind)


def healthy_side(one: Framed) -> Framed | None:
    """The side without the lesion and its mirror image, if the slice is symmetric and has such a side."""
    columns = np.flatnonzero(one.lesion.any(axis=0))
    middle = STORED // 2
    if columns[0] < middle + 4 and columns[-1] > middle - 4:
        return None
    smooth = ndimage.uniform_filter(one.picture, 9)
    if np.corrcoef(smooth.ravel(), smooth[:, ::-1].ravel())[0, 1] < 0.75:
        return None
    kept = (np.arange(STORED) < middle) == (columns[0] > middle)
    picture, depth = (np.where(kept, values, values[:, ::-1]) for values in (one.picture, one.depth))
    return Framed(picture, np.zeros_like(one.lesion), depth, NO_TYPE)


def grafted(host: Framed, donor: Framed, random: np.random.Generator) -> Framed:
    """The donor's lesion inside the host, so that neither symmetry nor a scanner's look means "no lesion"."""
    rows, columns = (np.flatnonzero(donor.lesion.any(axis=axis)) for axis in (1, 0))
    box = np.s_[max(rows[0] - 8, 0) : rows[-1] + 9, max(columns[0] - 8, 0) : columns[-1] + 9]
    turns = int(random.integers(4))
    patch, lesion = np.rot90(donor.picture[box], turns), np.rot90(donor.lesion[box], turns)
    height, width = patch.shape
    centres = host.depth[height // 2 :, width // 2 :][: STORED - height, : STORED - width]
    places = np.flatnonzero(centres[: STORED * 2 // 3 - height // 2] > 8 + max(height, width) / 2)
    if not len(places):
        return host
    top, left = divmod(int(random.choice(places)), centres.shape[1])
    target = np.s_[top : top + height, left : left + width]
    blend = np.minimum(ndimage.uniform_filter(lesion, 11) * 3, 1)
    picture, outline = host.picture.copy(), host.lesion.copy()
    picture[target] += blend * (patch - picture[target])
    outline[target] = lesion
    return replace(host, picture=picture, lesion=outline)


def stripped(one: Framed, random: np.random.Generator) -> Framed:
    """A rough skull strip that keeps the lesion."""
    kept = (one.depth > random.uniform(11, 20)) | (one.lesion > 0)
    return replace(one, picture=one.picture * kept)


def with_other_scalp(one: Framed, random: np.random.Generator) -> Framed:
    """How bright the fat is depends on the scanner and the export more than on the sequence."""
    scalp = np.clip((random.uniform(9, 14) - one.depth) / 3, 0, 1)
    gain = np.float32(np.exp(random.uniform(-0.5, 0.5) if one.kind != NO_TYPE else random.uniform(-0.1, 0.8)))
    return replace(one, picture=one.picture * gain**scalp)


def uniform(count: int, low: float, high: float) -> torch.Tensor:
    return torch.empty(count).uniform_(low, high)


def warp_grid(zoom: torch.Tensor, side: int) -> torch.Tensor:
    """Sampling grids: a tilt, a mirror, a stretch, a shift and a smooth bend."""
    count = len(zoom)
    angle = torch.randn(count) * 0.17
    across = uniform(count, -0.12, 0.12).exp() / zoom * (torch.randint(2, (count,)) * 2 - 1)
    down = uniform(count, -0.12, 0.12).exp() / zoom
    shift = torch.randn(2, count) * 0.05
    cos, sin = angle.cos(), angle.sin()
    affine = torch.stack([across * cos, -across * sin, shift[0], down * sin, down * cos, shift[1]], 1)
    coarse = functional.affine_grid(affine.view(-1, 2, 3), [count, 1, 9, 9], align_corners=True)
    coarse = coarse + torch.randn_like(coarse) * uniform(count, 0, 0.03).view(-1, 1, 1, 1)
    fine = functional.interpolate(coarse.permute(0, 3, 1, 2), side, mode="bilinear", align_corners=True)
    return fine.permute(0, 2, 3, 1)


def rescanned(pictures: torch.Tensor) -> torch.Tensor:
    """Another scanner's look: resolution, sharpening, contrast, shading, a clipped window and noise."""
    count, side = len(pictures), pictures.shape[-1]

    def each(low: float, high: float) -> torch.Tensor:
        return uniform(count, low, high).view(-1, 1, 1, 1)

    some = count // 2
    small = functional.interpolate(pictures[:some], int(side * uniform(1, 0.4, 0.85)), mode="bilinear")
    blurred = functional.interpolate(small, side, mode="bilinear")
    pictures[:some] = pictures[:some].lerp(blurred, each(-0.8, 1.8)[:some].clamp(max=1))
    shading = (torch.randn(count, 1, 4, 4) * 0.08 + each(-0.2, 0.2)).exp()
    black = each(-0.4, 0.3).clamp(min=0)
    pictures = ((pictures - black) / (1 - black)).clamp_(min=1e-3).log_().mul_(each(-0.4, 0.45).exp()).exp_()
    pictures *= functional.interpolate(shading, side, mode="bilinear")
    noise = torch.randn(1, 1, side, side) * each(-0.06, 0.09).clamp(min=0)
    pictures += noise * (pictures > 0.05)
    return torch.minimum(pictures, each(1.7, 8).clamp(max=BRIGHTEST))
