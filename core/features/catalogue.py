"""What a feature set is."""

import numpy as np

from core.base.catalogue import Catalogue, Declaration
from core.imaging.sample import Sample


class FeatureSet(Declaration, frozen=True):
    """Numbers from one sample alone. Whatever learns from other samples belongs in `core.learning`."""

    @property
    def needs_mask(self) -> bool:
        return False

    @property
    def uses_mask(self) -> bool:
        """False spares decoding the masks."""
        return True

    def unmasked(self) -> "FeatureSet":
        """If it measures a mask where there is one and something else where not: itself, ignoring masks."""
        return self

    @property
    def reads_volumes(self) -> bool:
        """Whether `extract` takes 3D samples as well as slices."""
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        """Unique names, `family_Feature`, in the order of `extract`'s values."""
        raise NotImplementedError

    def extract(self, sample: Sample) -> np.ndarray:
        """Finite values, one a column. Raises UserError for a sample that cannot be measured."""
        raise NotImplementedError


FEATURE_SETS = Catalogue("feature set", FeatureSet, "core.features.sets")
