"""The two looks that the networks take at an upright, framed slice: the whole head, then the lesion close up."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.segmentation.network_files import run_network
from core.segmentation.network_frame import SIDE
from core.transforms.resizing import bounding_box, resize

DETAIL = 2 * SIDE
"""Pixels along each side of the framed slice that both looks are cut from."""
CLOSE_SIDE = 128
_OTHER_SIDES = (5 / 6, 7 / 6)
_CLOSE_ZOOM, _CLOSE_MARGIN = 1.5, 0.16


@dataclass(frozen=True)
class Square:
    """A part of a framed slice, in shares of its side. It may reach beyond the frame."""

    top: float
    left: float
    side: float

    def cut(self, framed: np.ndarray, pixels: int) -> np.ndarray:
        left, top, right, bottom = self._box(len(framed))
        picture = Image.fromarray(framed.astype(np.float32, copy=False)).crop((left, top, right, bottom))
        return np.asarray(picture.resize((pixels, pixels), Image.Resampling.BILINEAR))

    def pasted(self, part: np.ndarray, framed: np.ndarray) -> np.ndarray:
        """`framed`, with this square replaced by `part`."""
        left, top, right, bottom = self._box(len(framed))
        whole = Image.fromarray(framed.astype(np.float32))
        whole.paste(Image.fromarray(resize(part, (bottom - top, right - left))), (left, top))
        return np.asarray(whole)

    def _box(self, pixels: int) -> tuple[int, int, int, int]:
        left, top, side = (round(share * pixels) for share in (self.left, self.top, self.side))
        return left, top, left + side, top + side


@dataclass(frozen=True, eq=False)
class Look:
    lesion: np.ndarray
    """Log odds that each place is lesion."""
    types: np.ndarray
    """For each class, coarser maps of its logit."""


def square_around(region: np.ndarray, widening: float = 1.0) -> Square:
    """What the close-up network sees of a framed region."""
    rows, columns = bounding_box(region)
    extent = max(rows.stop - rows.start, columns.stop - columns.start) / len(region)
    side = (_CLOSE_ZOOM * extent + _CLOSE_MARGIN) * widening
    top, left = (((span.start + span.stop) / len(region) - side) / 2 for span in (rows, columns))
    return Square(top, left, side)


def whole_look(picture: np.ndarray) -> Look:
    return _both_ways("outline", resize(picture, (SIDE, SIDE)))


def lesion_odds(picture: np.ndarray, *, thorough: bool) -> np.ndarray:
    """The whole look's log odds. A thorough look is the mean with one from nearer and one from farther."""
    odds = whole_look(picture).lesion
    squares = [Square((1 - side) / 2, (1 - side) / 2, side) for side in _OTHER_SIDES if thorough]
    others = [square.pasted(whole_look(square.cut(picture, SIDE)).lesion, odds) for square in squares]
    return np.mean([odds, *others], axis=0)


def close_look(picture: np.ndarray, square: Square) -> Look:
    return _both_ways("closeup", square.cut(picture, CLOSE_SIDE))


def type_votes(picture: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Each network's class logits, averaged over the outline. Both arrays are framed."""
    square = square_around(cover >= cover.max() / 2)
    looks = (whole_look(picture), cover), (close_look(picture, square), square.cut(cover, CLOSE_SIDE))
    return np.array([_pooled(look.types, weights) for look, weights in looks])


def _pooled(maps: np.ndarray, cover: np.ndarray) -> np.ndarray:
    weights = resize(cover, maps.shape[1:])
    return (maps * weights).sum(axis=(1, 2)) / weights.sum()


def _both_ways(network: str, picture: np.ndarray) -> Look:
    """The mean for the picture and its mirror image: better, and the same whichever side is left."""
    fine, coarse = run_network(network, picture)
    mirrored_fine, mirrored_coarse = run_network(network, picture[:, ::-1])
    return Look((fine + mirrored_fine[..., ::-1])[0] / 2, (coarse + mirrored_coarse[..., ::-1])[1:] / 2)
