"""Texture statistics in the neutrosophic and Slantlet domains."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.features.catalogue import FeatureSet
from core.imaging.sample import Sample

Family = Literal["glcm", "glrlm", "glds"]

# Each feature's name in the paper, and in the matrix engine.
FEATURES = {
    "glcm": {
        "Homogeneity": "Idm",
        "Energy": "JointEnergy",
        "Entropy": "JointEntropy",
        "Symmetry": "Asymmetry",
        "Contrast": "Contrast",
        "Correlation": "Correlation",
        "Moment1": "Moment1",
        "Moment2": "Contrast",
        "Moment3": "Moment3",
        "Moment4": "Moment4",
    },
    "glrlm": {
        "ShortRunEmphasis": "Small",
        "LongRunEmphasis": "Large",
        "GrayLevelNonUniformity": "LevelNonUniformity",
        "RunPercentage": "Percentage",
        "RunLengthNonUniformity": "SizeNonUniformity",
        "LowGrayLevelRunEmphasis": "Low",
        "HighGrayLevelRunEmphasis": "High",
        "ShortRunLowGrayLevelEmphasis": "SmallLow",
    },
    "glds": {
        "AngularSecondMoment": "DifferenceEnergy",
        "Contrast": "Contrast",
        "Mean": "DifferenceAverage",
        "Entropy": "DifferenceEntropy",
    },
}

Window = Annotated[int, Meta(description="The side of the square for the local mean, in pixels", ge=2, le=51)]
Distance = Annotated[int, Meta(description="Pixels between the two of a pair", ge=1, le=16)]
Scales = Annotated[int, Meta(description="How many scales the Slantlet bank has", ge=1, le=5)]


class NsSlt(FeatureSet, frozen=True):
    """22 texture statistics of the head, from the Slantlet transforms of its neutrosophic planes."""

    name: ClassVar[str] = "ns-slt"
    title: ClassVar[str] = "Neutrosophic Slantlet"
    rank: ClassVar[int] = 30

    domain: Annotated[
        Literal["ns", "slt", "ns-slt"],
        Meta(
            description="Measure T, I and F; the slice's Slantlet transform; or the transforms of T, I and F"
        ),
    ] = "ns-slt"
    families: Annotated[
        tuple[Family, ...],
        Meta(description="Co-occurrence, run-length and difference statistics", min_length=1),
    ] = ("glcm", "glrlm", "glds")
    size: Annotated[int, Meta(description="The side that the head's box is resized to", ge=32, le=2048)] = 512
    window: Window = 5
    scales: Scales = 2
    levels: Annotated[int, Meta(description="Grey levels in each plane or sub-band", ge=2, le=256)] = 32
    distance: Distance = 1

    @property
    def uses_mask(self) -> bool:
        return False

    def columns(self, dimensions: int = 2) -> list[str]:
        return [
            f"{family}_{name}" for family in FEATURES if family in self.families for name in FEATURES[family]
        ]

    def extract(self, sample: Sample) -> np.ndarray:
        from core.features.ns_slt import head_square, plane_levels, plane_statistics
        from core.transforms.neutrosophic import neutrosophic

        head = head_square(sample.image, self.size)
        planes = [head] if self.domain == "slt" else neutrosophic(head, self.window)
        scales = 0 if self.domain == "ns" else self.scales
        wanted = {
            str(family): list(FEATURES[family].values()) for family in FEATURES if family in self.families
        }
        return np.sum(
            [
                plane_statistics(plane_levels(plane, scales, self.levels, self.distance), wanted)
                for plane in planes
            ],
            0,
        )
