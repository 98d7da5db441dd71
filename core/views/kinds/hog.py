"""The PFP-HOG pyramid, cut into its patches."""

from functools import cache
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.features.sets.pfp_hog import Bins, Cell, Patch, Sizes, check_pyramid
from core.imaging.volume import Slice
from core.views.catalogue import Picture, View

_DRAWN_SIDE = 448
_GAP = 4
_GRID_GREY = 110


class HogView(View, frozen=True):
    """Each level with its patches. A stroke lies along the edges that its cell holds, as bright as they are."""

    name: ClassVar[str] = "hog"
    title: ClassVar[str] = "HOG pyramid"
    group: ClassVar[str] = "HOG"
    rank: ClassVar[int] = 45

    show: Annotated[
        Literal["gradients", "patches"], Meta(description="The cells' histograms, or only the patches.")
    ] = "gradients"
    sizes: Sizes = (112, 56, 28)
    patch: Patch = 28
    cell: Cell = 8
    bins: Bins = 9

    def __post_init__(self) -> None:
        check_pyramid(self.sizes, self.patch, self.cell)

    def caption(self) -> str:
        return self.title if self.show == "gradients" else "Pyramid patches"

    def render(self, image: Slice) -> Picture:
        from core.transforms.pyramid import cut_patches, pyramid_levels

        sizes = sorted(self.sizes, reverse=True)
        patches = cut_patches(pyramid_levels(image.pixels, sizes), self.patch)
        zoom = max(_DRAWN_SIDE // sizes[0], 1)
        tiles = patches.repeat(zoom, 2).repeat(zoom, 1)
        if self.show == "gradients":
            tiles //= 3
            strokes = self._strokes(patches, zoom)
            covered = tiles[:, : strokes.shape[1], : strokes.shape[2]]
            np.maximum(covered, strokes, out=covered)
        tiles[:, [0, -1]] = tiles[:, :, [0, -1]] = _GRID_GREY
        counts = [size // self.patch for size in sizes]
        levels = map(_joined, np.split(tiles, np.cumsum(np.square(counts))[:-1]), counts)
        note = f"{len(patches)} patches of {self.patch}×{self.patch}"
        return Picture(_side_by_side(list(levels)), levels=(0, 255), covers_slice=False, note=note)

    def _strokes(self, patches: np.ndarray, zoom: int) -> np.ndarray:
        from core.transforms.hog import cell_histograms
        from core.transforms.intensity import stretched

        cells = cell_histograms(patches, self.cell, self.bins)
        cells /= cells.max(axis=(1, 2, 3), keepdims=True) + 1
        side = self.cell * zoom
        drawn = stretched(cells.reshape(-1, self.bins) @ _stroke_shapes(side, self.bins), 0, 0.8)
        return (
            drawn.reshape(*cells.shape[:3], side, side)
            .swapaxes(2, 3)
            .reshape(len(cells), cells.shape[1] * side, -1)
        )


@cache
def _stroke_shapes(side: int, bins: int) -> np.ndarray:
    """(bin, pixel): a line through the cell's centre, at right angles to that bin's gradient."""
    down, right = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2
    angles = (np.arange(bins)[:, None] + 0.5) * np.pi / bins
    off_line = np.abs(down * np.sin(angles) + right * np.cos(angles))
    return (np.clip(1.2 - off_line, 0, 1) * (np.hypot(down, right) < side / 2)).astype(np.float32)


def _joined(tiles: np.ndarray, count: int) -> np.ndarray:
    side = tiles.shape[1]
    return tiles.reshape(count, count, side, side).swapaxes(1, 2).reshape(count * side, -1)


def _side_by_side(levels: list[np.ndarray]) -> np.ndarray:
    """The largest on the left, and the others in a column beside it."""
    first, *others = levels
    left = len(first) + _GAP
    height = max(len(first), sum(len(level) + _GAP for level in others) - _GAP)
    canvas = np.zeros((height, left + len(others[0]) if others else len(first)), np.uint8)
    canvas[: len(first), : len(first)] = first
    top = 0
    for level in others:
        canvas[top : top + len(level), left : left + len(level)] = level
        top += len(level) + _GAP
    return canvas
