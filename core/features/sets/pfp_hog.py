"""A pyramid of fixed-size patches, each described by HOG or by any other feature set."""

from functools import cache
from typing import Annotated, ClassVar

import msgspec
import numpy as np
from msgspec import Meta

from core.base.errors import UserError, naming
from core.base.progress import checkpoint
from core.features.catalogue import FEATURE_SETS, FeatureSet
from core.imaging.sample import Sample

Sizes = Annotated[tuple[int, ...], Meta(description="The side of each level, a multiple of the patch's.")]
Patch = Annotated[int, Meta(description="The side of a patch, in pixels.", ge=12, le=256)]
Cell = Annotated[int, Meta(description="The side of a HOG cell, in pixels.", ge=2, le=64)]
Bins = Annotated[int, Meta(description="HOG's directions, over 180°.", ge=2, le=36)]

_LARGEST_LEVEL = 1024
_MOST_LEVELS = 8
_MOST_COLUMNS = 200_000


def check_pyramid(sizes: tuple[int, ...], patch: int, needed: int) -> None:
    """`needed` is the side of the smallest patch that HOG can describe."""
    if not 0 < len(set(sizes)) == len(sizes) <= _MOST_LEVELS:
        raise UserError(f"sizes: give 1 to {_MOST_LEVELS} different sizes")
    for size in sizes:
        if size % patch or not 0 < size <= _LARGEST_LEVEL:
            raise UserError(f"sizes: {size} must be a multiple of the patch, {patch}, up to {_LARGEST_LEVEL}")
    if needed > patch:
        raise UserError(f"cell: these cells need a patch of at least {needed}, not {patch}")


class PfpHog(FeatureSet, frozen=True):
    """The slice at several sizes, cut into equal patches, with the features of every patch in a row."""

    name: ClassVar[str] = "pfp-hog"
    title: ClassVar[str] = "PFP-HOG"
    rank: ClassVar[int] = 45

    sizes: Sizes = (112, 56, 28)
    patch: Patch = 28
    family: Annotated[
        str, Meta(description="What describes a patch: hog, or a feature set such as lbp:variant=nlbp-1.")
    ] = "hog"
    cell: Cell = 8
    block: Annotated[int, Meta(description="The side of a HOG block, in cells.", ge=1, le=8)] = 2
    bins: Bins = 9

    def __post_init__(self) -> None:
        check_pyramid(self.sizes, self.patch, 0 if self._filler else self.cell * self.block)
        if (count := len(self._places) * len(self._patch_columns)) > _MOST_COLUMNS:
            raise UserError(f"sizes: these settings give {count:,} features (limit {_MOST_COLUMNS:,})")

    @property
    def uses_mask(self) -> bool:
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        parts = [column.partition("_") for column in self._patch_columns]
        return [f"{family}_{place}_{feature}" for place in self._places for family, _, feature in parts]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.transforms.hog import hog
        from core.transforms.pyramid import cut_patches, pyramid_levels

        patches = cut_patches(pyramid_levels(sample.image, self.sizes), self.patch)
        if not (filler := self._filler):
            return hog(patches, self.cell, self.block, self.bins).ravel()
        # A flat patch, such as a corner of air, has no texture to measure and gets zeros.
        values = np.zeros((len(patches), len(self._patch_columns)), np.float32)
        for patch, row in zip(patches, values, strict=True):
            checkpoint()
            if patch.min() < patch.max():
                row[:] = filler.extract(Sample(patch, np.ones(patch.shape, bool)))
        return values.ravel()

    @property
    def _filler(self) -> FeatureSet | None:
        return None if self.family.strip().lower() == "hog" else _filler(self.family, self.patch)

    @property
    def _places(self) -> list[str]:
        grids = ((size, range(size // self.patch)) for size in self.sizes)
        return [f"{size}r{row}c{column}" for size, grid in grids for row in grid for column in grid]

    @property
    def _patch_columns(self) -> list[str]:
        if filler := self._filler:
            return filler.columns()
        count = (self.patch // self.cell - self.block + 1) ** 2 * self.block**2 * self.bins
        return [f"hog_{index:03}" for index in range(count)]


@cache
def _filler(family: str, patch: int) -> FeatureSet:
    """A set that would resize its image works on the patch as it is."""
    with naming("family"):
        filler = FEATURE_SETS.from_text(family)
        if isinstance(filler, PfpHog):
            raise UserError("a pyramid cannot fill a pyramid; for HOG, write hog")
    return msgspec.structs.replace(filler, size=patch) if hasattr(filler, "size") else filler
