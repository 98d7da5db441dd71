"""Multimodal texture features: co-occurrence, wavelet and Gabor statistics of one region."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta, structs

from core.base.errors import UserError
from core.features.catalogue import FeatureSet
from core.features.regions import refuse_constant
from core.imaging.sample import Sample

Wavelet = Annotated[Literal["haar", "db2", "db4", "sym4", "coif1"], Meta(description="The wavelet.")]
Wavelength = Annotated[float, Meta(description="The filter's period, in 256ths of the slice.", ge=2.5, le=32)]

_GLCM_ANGLES = (0, 45, 90, 135)
_GLCM = {"Contrast": "Contrast", "Homogeneity": "Id", "Energy": "JointEnergy", "Correlation": "Correlation"}
_BANDS = ("LL", "LH", "HL", "HH")
_GABOR_ANGLES = (0, 36, 72, 108, 144)
_STATISTICS = ("Mean", "Deviation", "Energy", "Entropy")


class Mmtf(FeatureSet, frozen=True):
    """GLCM, DWT and Gabor statistics of a region, after skull stripping, denoising and contrast enhancement."""

    name: ClassVar[str] = "mmtf"
    title: ClassVar[str] = "MMTF"
    rank: ClassVar[int] = 20

    region: Annotated[
        Literal["auto", "mask", "segmented", "brain"],
        Meta(
            description="What is measured. Auto is the mask where a case has one, else the threshold "
            "segmentation. An empty region means the whole brain."
        ),
    ] = "auto"
    grey_levels: Annotated[int, Meta(description="The GLCM's levels, over the region.", ge=2, le=256)] = 32
    wavelet: Wavelet = "db2"
    wavelet_levels: Annotated[int, Meta(description="How often the DWT is applied.", ge=1, le=4)] = 2
    wavelength: Wavelength = 8.0

    @property
    def needs_mask(self) -> bool:
        return self.region == "mask"

    @property
    def uses_mask(self) -> bool:
        return self.region in ("auto", "mask")

    def unmasked(self) -> FeatureSet:
        return structs.replace(self, region="segmented") if self.region == "auto" else self

    def columns(self, dimensions: int = 2) -> list[str]:
        bands = [f"dwt_{band}{level + 1}" for level in range(self.wavelet_levels) for band in _BANDS]
        bands += [f"gabor_{angle}" for angle in _GABOR_ANGLES]
        return [
            *(f"glcm_{name}{angle}" for angle in _GLCM_ANGLES for name in _GLCM),
            *(f"{band}_{statistic}" for band in bands for statistic in _STATISTICS),
        ]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.features.matrices.cooccurrence import STATISTICS, cooccurrence_statistics
        from core.features.matrices.counting import cooccurrences
        from core.features.matrices.levels import GreyLevels

        grey, region = self._measured(sample)
        matrices = cooccurrences(GreyLevels.of_image(grey, self.grey_levels, region), symmetric=True)
        glcm = cooccurrence_statistics(matrices)[:, [STATISTICS.index(name) for name in _GLCM.values()]]
        bands = [*self._wavelet_bands(grey, region), *self._gabor_bands(grey, region)]
        return np.concatenate([glcm.ravel(), *map(band_statistics, bands)])

    def _measured(self, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
        """The enhanced brain and the region to measure, at the working size."""
        from core.segmentation.threshold import prepare, segment
        from core.transforms.resizing import resize_region

        mask = sample.region if self.uses_mask else None
        prepared = prepare(sample.image, keep=mask)
        if not prepared.brain.any():
            raise UserError("no head was found in the slice")
        if mask is None:
            region = prepared.brain if self.region == "brain" else segment(prepared).region
        else:
            region = resize_region(mask, prepared.brain.shape)
            if mask.any():
                _check_lesion(sample.image[mask], region)
        return prepared.enhanced, region if region.any() else prepared.brain

    def _wavelet_bands(self, grey: np.ndarray, region: np.ndarray) -> list[np.ndarray]:
        from core.transforms.resizing import resize
        from core.transforms.wavelet import decompose

        found = []
        for bands in decompose(grey, self.wavelet, self.wavelet_levels):
            cover = resize(region.view(np.uint8), bands.LL.shape)
            inside = cover >= cover.max() / 2
            found += [band[inside] for band in bands]
        return found

    def _gabor_bands(self, grey: np.ndarray, region: np.ndarray) -> list[np.ndarray]:
        from core.transforms.gabor import gabor_bank, gabor_reach
        from core.transforms.resizing import bounding_box

        box = bounding_box(region, gabor_reach(self.wavelength))
        return [band[region[box]] for band in gabor_bank(grey[box], self.wavelength, _GABOR_ANGLES)]


def band_statistics(coefficients: np.ndarray) -> np.ndarray:
    """Mean magnitude, standard deviation, mean square, and the evenness of the energy's spread, 0 to 1."""
    values = coefficients.astype(float)
    squares = values * values
    shares = squares[squares > 0] / squares.sum()
    entropy = -(shares @ np.log(shares)) / np.log(max(len(values), 2))
    return np.array([np.abs(values).mean(), values.std(), squares.mean(), entropy])


def _check_lesion(values: np.ndarray, region: np.ndarray) -> None:
    if np.count_nonzero(region) < 2:
        raise UserError("the mask is too small to have a texture")
    refuse_constant(values)
