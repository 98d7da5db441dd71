"""The texture matrices of the lesion, and maps of GLCM statistics over the slice."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.features.sets.ns_slt import Distance
from core.imaging.volume import Slice
from core.views.catalogue import Picture, Shading, View
from core.views.sharing import shared

if TYPE_CHECKING:
    from core.features.matrices.counting import Matrix
    from core.features.matrices.levels import GreyLevels

GROUP = "Texture matrices"
# The colour scale ends here among the values, so that a few huge ones do not leave the rest black.
_TOP_SHARE = 0.97

Levels = Annotated[int, Meta(description="How many grey levels the intensities are put into", ge=2, le=255)]


class MatrixView(View, frozen=True):
    """Counts by grey level, from 1 at the top."""

    group: ClassVar[str] = GROUP

    levels: Levels = 32
    direction: Annotated[
        Literal["all", "0", "45", "90", "135"], Meta(description="In degrees, or the sum of the four")
    ] = "all"
    region: Annotated[Literal["lesion", "head"], Meta(description="The outline, or the whole head")] = (
        "lesion"
    )

    def caption(self) -> str:
        angle = "" if self.direction == "all" else f", {self.direction}°"
        return f"{self.title} of the {self.region}{angle}"

    def pixels_in_cell(self, image: Slice, row: int, column: int) -> np.ndarray:
        """Labels of the slice's shape, above 0 on the pixels counted in `render(image).values[row, column]`."""
        levels, box = self._grey_levels(image)
        labels = np.zeros(image.pixels.shape, np.uint8)
        marks = self._trace(levels, row + 1, column + 1)
        labels[box] = marks[levels.distance : -levels.distance, levels.distance : -levels.distance]
        return labels

    def _trace(self, levels: "GreyLevels", row: int, column: int) -> np.ndarray:
        raise NotImplementedError

    @property
    def _directions(self) -> list[int]:
        return list(range(4)) if self.direction == "all" else [int(self.direction) // 45]

    def _grey_levels(self, image: Slice) -> tuple["GreyLevels", tuple[slice, ...]]:
        from core.features.matrices.levels import GreyLevels
        from core.transforms.resizing import bounding_box

        region: np.ndarray | None
        if self.region == "head":
            from core.segmentation.head import head_mask

            region = shared(head_mask, image.pixels)
        else:
            region = image.sample().region
        if region is None or not region.any():
            raise UserError(
                "no head shows on this slice" if self.region == "head" else "no outline on this slice"
            )
        box = bounding_box(region)
        return GreyLevels.of_image(
            image.pixels[box], self.levels, region[box], getattr(self, "distance", 1)
        ), box

    def _picture(self, matrices: list["Matrix"], columns: int, note: str) -> Picture:
        counts = np.zeros((self.levels, columns), np.int32)
        for direction in self._directions:
            cells = matrices[direction].cells
            np.add.at(counts, (cells[:, 0] - 1, np.minimum(cells[:, 1], columns) - 1), cells[:, 2])
        top = _among(counts[counts > 0], _TOP_SHARE) if counts.any() else 1.0
        return Picture(counts, Shading.HEAT, (0.0, top), covers_slice=False, note=note)


class GlcmMatrixView(MatrixView, frozen=True):
    """How often each grey level (down) has each other (across) as its neighbour. Smooth tissue hugs the diagonal."""

    name: ClassVar[str] = "glcm-matrix"
    title: ClassVar[str] = "GLCM"
    rank: ClassVar[int] = 40

    distance: Distance = 1
    symmetric: Annotated[bool, Meta(description="Count each pair both ways round")] = True

    def render(self, image: Slice) -> Picture:
        from core.features.matrices.counting import cooccurrences

        matrices = cooccurrences(self._grey_levels(image)[0], self.symmetric)
        return self._picture(matrices, self.levels, "level ↓, neighbour's level →")

    def _trace(self, levels: "GreyLevels", row: int, column: int) -> np.ndarray:
        from core.features.matrices.tracing import pairs_in_cell

        steps = levels.steps[self._directions] * levels.distance
        return pairs_in_cell(levels, np.append(steps, -steps) if self.symmetric else steps, row, column)


class RunLengthMatrixView(MatrixView, frozen=True):
    """How many unbroken lines of each grey level (down) have each length (across). Coarse tissue reaches right."""

    name: ClassVar[str] = "run-length-matrix"
    title: ClassVar[str] = "Run lengths"
    rank: ClassVar[int] = 41

    longest: Annotated[
        int, Meta(description="The last column: it also counts all longer runs", ge=2, le=512)
    ] = 16

    def render(self, image: Slice) -> Picture:
        from core.features.matrices.counting import run_lengths

        matrices = run_lengths(self._grey_levels(image)[0])
        return self._picture(matrices, self.longest, f"level ↓, length 1 to {self.longest}+ →")

    def _trace(self, levels: "GreyLevels", row: int, column: int) -> np.ndarray:
        from core.features.matrices.tracing import runs_in_cell

        longest = column if column < self.longest else levels.grid.size
        return runs_in_cell(levels, levels.steps[self._directions], row, column, longest)


# Each statistic's name here, and in the matrix engine.
MAP_STATISTICS = {
    "contrast": "Contrast",
    "homogeneity": "Idm",
    "energy": "JointEnergy",
    "entropy": "JointEntropy",
    "correlation": "Correlation",
    "dissimilarity": "DifferenceAverage",
    "mean": "JointAverage",
    "variance": "SumSquares",
    "autocorrelation": "Autocorrelation",
    "cluster-prominence": "ClusterProminence",
    "cluster-shade": "ClusterShade",
    "cluster-tendency": "ClusterTendency",
    "difference-entropy": "DifferenceEntropy",
    "difference-variance": "DifferenceVariance",
    "inverse-difference": "Id",
    "inverse-difference-normalised": "Idn",
    "homogeneity-normalised": "Idmn",
    "inverse-variance": "InverseVariance",
    "information-correlation-1": "Imc1",
    "information-correlation-2": "Imc2",
    "maximum-probability": "MaximumProbability",
    "sum-average": "SumAverage",
    "sum-entropy": "SumEntropy",
}
_SIGNED_STATISTICS = ("correlation", "cluster-shade", "information-correlation-1")
if TYPE_CHECKING:
    MapStatistic = str
else:
    MapStatistic = Literal[tuple(MAP_STATISTICS)]


class GlcmMapView(View, frozen=True):
    """One GLCM statistic of the small window around every pixel. Air is left out, as 0."""

    name: ClassVar[str] = "glcm-map"
    title: ClassVar[str] = "GLCM map"
    group: ClassVar[str] = GROUP
    rank: ClassVar[int] = 42

    statistic: Annotated[MapStatistic, Meta(description="What is measured in each window")] = "contrast"
    radius: Annotated[int, Meta(description="The window's reach in pixels: 2 makes it 5×5", ge=1, le=10)] = 2
    levels: Levels = 32
    size: Annotated[int, Meta(description="A larger slice is first shrunk to this side", ge=32, le=2048)] = (
        256
    )

    def caption(self) -> str:
        return f"GLCM {str(self.statistic).replace('-', ' ')}"

    def render(self, image: Slice) -> Picture:
        from core.features.matrices.maps import glcm_maps

        window = 2 * self.radius + 1
        levels = shared(_slice_levels, image.pixels, self.size, self.levels)
        [values] = glcm_maps(levels, [MAP_STATISTICS[self.statistic]], window)
        # Air is perfectly even, so it would outshine all tissue in half of these maps.
        tissue = levels > 1
        values *= tissue
        sizes = np.abs(values[::3, ::3][tissue[::3, ::3]])
        top = (_among(sizes, _TOP_SHARE) if sizes.size else 0.0) or 1.0
        note = f"{window}×{window} window at {values.shape[1]}×{values.shape[0]}"
        if self.statistic in _SIGNED_STATISTICS:
            return Picture(values, Shading.SIGNED, (-top, top), note=note)
        # The normalised statistics stay close to 1.
        low = _among(sizes, 1 - _TOP_SHARE) if sizes.size and self.statistic.endswith("normalised") else 0.0
        return Picture(values, Shading.HEAT, (low if low < top else 0.0, top), note=note)


def _slice_levels(pixels: np.ndarray, size: int, count: int) -> np.ndarray:
    from core.features.matrices.levels import bins_of_count
    from core.transforms.intensity import unit_range
    from core.transforms.resizing import fitted, resize

    small = resize(unit_range(pixels), fitted(pixels.shape, min(size, max(pixels.shape))))
    return bins_of_count(small, count)


def _among(values: np.ndarray, share: float) -> float:
    """The value that this share of them lie below."""
    place = round(share * (values.size - 1))
    return float(np.partition(values, place, axis=None)[place])
