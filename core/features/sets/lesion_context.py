"""The lesion in its surroundings."""

from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from core.features.catalogue import FeatureSet
from core.features.lesion_columns import lesion_columns
from core.imaging.sample import Sample


class LesionContext(FeatureSet, frozen=True):
    """Texture in six zones in and around the outline, the lesion's shape and place, and HOG at three scales."""

    name: ClassVar[str] = "lesion-context"
    title: ClassVar[str] = "Lesion context"
    rank: ClassVar[int] = 55

    upright: Annotated[bool, Meta(description="Turn a head that lies sideways or upside down first.")] = True

    @property
    def needs_mask(self) -> bool:
        return True

    def columns(self, dimensions: int = 2) -> list[str]:
        return list(lesion_columns())

    def extract(self, sample: Sample) -> np.ndarray:
        from core.features.lesion_context import lesion_features

        return lesion_features(sample, upright=self.upright)
