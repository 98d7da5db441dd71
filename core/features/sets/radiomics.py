"""The radiomics feature set."""

import math
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.features.catalogue import FeatureSet
from core.features.matrices import MOST_LEVELS
from core.features.radiomics.names import feature_names
from core.imaging.sample import Sample


class Radiomics(FeatureSet, frozen=True):
    """Shape, intensity and texture of the lesion, as PyRadiomics defines them: 102 values, 107 in a volume."""

    name: ClassVar[str] = "radiomics"
    title: ClassVar[str] = "Radiomics"
    rank: ClassVar[int] = 40

    bin_width: Annotated[
        float, Meta(description="The intensity range of one grey level", ge=1e-6, le=1e9)
    ] = 25.0
    bin_count: Annotated[
        int,
        Meta(
            description="Grey levels over the lesion's own range; 0 uses the bin width", ge=0, le=MOST_LEVELS
        ),
    ] = 0
    normalise: Annotated[
        bool, Meta(description="First scale the head's intensities to a mean of 300 and a deviation of 100")
    ] = False
    resample_mm: Annotated[
        float,
        Meta(
            title="Resample (mm)",
            description="The pixel size to resample to where spacing is known; 0 keeps it",
            ge=0,
            le=20,
        ),
    ] = 0.0

    @property
    def needs_mask(self) -> bool:
        return True

    @property
    def reads_volumes(self) -> bool:
        return True

    def columns(self, dimensions: int = 2) -> list[str]:
        return feature_names(dimensions)

    def extract(self, sample: Sample) -> np.ndarray:
        from core.features.matrices.levels import GreyLevels, bins_of_count, bins_of_width
        from core.features.radiomics.first_order import first_order
        from core.features.radiomics.lesion import cut_lesion
        from core.features.radiomics.shape import shape_2d, shape_3d
        from core.features.radiomics.texture import texture

        lesion = cut_lesion(sample, self.normalise, self.resample_mm)
        values = lesion.values
        bins = (
            bins_of_count(values, self.bin_count) if self.bin_count else bins_of_width(values, self.bin_width)
        )
        textures, tones = texture(GreyLevels.within(lesion.region, bins))
        shape = (shape_2d if lesion.region.ndim == 2 else shape_3d)(lesion.region, lesion.spacing)
        features = np.concatenate(
            [shape, first_order(values, tones.counts, math.prod(lesion.spacing)), textures]
        )
        if not np.isfinite(features).all():
            raise UserError("the intensities in the mask are too large or too small to measure")
        return features
