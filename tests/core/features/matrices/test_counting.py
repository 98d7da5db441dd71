from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from skimage.feature import graycomatrix, graycoprops

from core.base.errors import UserError
from core.features.matrices.cooccurrence import STATISTICS, cooccurrence_statistics
from core.features.matrices.counting import cooccurrences, neighbourhoods, run_lengths, size_zones
from core.features.matrices.levels import DIRECTIONS, GreyLevels, bins_of_count, bins_of_width
from core.features.matrices.maximal_correlation import maximal_correlation

# Level 0 is outside the region.
grids = arrays(
    np.uint16, array_shapes(min_dims=2, max_dims=3, max_side=6), elements=st.integers(0, 3), fill=st.nothing()
).filter(np.any)


def levels_of(grid, distance=1):
    return GreyLevels.within(grid > 0, grid[grid > 0], distance)


def cells_of(matrix):
    return {(row, column): count for row, column, count in matrix.cells.tolist()}


def voxels_of(grid):
    return {place: int(level) for place, level in np.ndenumerate(grid) if level}


def moved(place, step, times=1):
    return tuple(np.add(place, np.multiply(step, times)).tolist())


@given(grids, st.integers(1, 2), st.booleans())
def test_pairs_equal_the_literal_count(grid, distance, symmetric):
    voxels = voxels_of(grid)
    for step, matrix in zip(
        DIRECTIONS[grid.ndim], cooccurrences(levels_of(grid, distance), symmetric), strict=True
    ):
        pairs = [
            (level, other) for at, level in voxels.items() if (other := voxels.get(moved(at, step, distance)))
        ]
        assert cells_of(matrix) == Counter(pairs + [pair[::-1] for pair in pairs if symmetric])


@given(grids)
def test_runs_equal_the_literal_count(grid):
    voxels = voxels_of(grid)
    for step, matrix in zip(DIRECTIONS[grid.ndim], run_lengths(levels_of(grid)), strict=True):
        runs = [
            (level, next(n for n in range(1, 9) if voxels.get(moved(at, step, n)) != level))
            for at, level in voxels.items()
            if voxels.get(moved(at, step, -1)) != level
        ]
        assert cells_of(matrix) == Counter(runs)


@given(grids)
def test_zones_equal_scipys_connected_regions(grid):
    zones = [
        (level, size)
        for level in (1, 2, 3)
        for size in np.bincount(ndimage.label(grid == level, np.ones((3,) * grid.ndim))[0].ravel())[1:]
    ]
    assert cells_of(size_zones(levels_of(grid))) == Counter(zones)


@given(grids)
def test_dependence_and_tones_equal_the_literal_count(grid):
    voxels, expected, differences = voxels_of(grid), Counter(), np.zeros(grid.max() + 1)
    steps = [step for step in product((-1, 0, 1), repeat=grid.ndim) if any(step)]
    for at, level in voxels.items():
        around = [other for step in steps if (other := voxels.get(moved(at, step)))]
        expected[level, around.count(level) + 1] += 1
        differences[level] += abs(level - np.mean(around)) if around else 0
    dependence, tones = neighbourhoods(levels_of(grid))
    assert cells_of(dependence) == expected
    np.testing.assert_allclose(tones.differences, differences)


def test_glcm_statistics_equal_scikit_images():
    grid = ndimage.uniform_filter(np.random.default_rng(0).integers(1, 30, (20, 26), np.uint16), 2)
    ours = cooccurrence_statistics(cooccurrences(levels_of(grid), symmetric=False))
    theirs = graycomatrix(grid, [1], -np.radians([0, 45, 90, 135]), 30, normed=True)
    names = {"Contrast": "contrast", "Idm": "homogeneity", "JointEnergy": "ASM", "Correlation": "correlation"}
    for name, their_name in (names | {"DifferenceAverage": "dissimilarity", "JointAverage": "mean"}).items():
        np.testing.assert_allclose(ours[:, STATISTICS.index(name)], graycoprops(theirs, their_name)[0])


@pytest.mark.parametrize(("count", "blur"), [(2, 1), (9, 3), (60, 1), (400, 5), (400, 1)])
def test_the_maximal_correlation_is_the_second_eigenvalue(count, blur):
    image = ndimage.uniform_filter(np.random.default_rng(count).random((50, 50)), blur)
    matrix = cooccurrences(GreyLevels.of_image(image, count), symmetric=True)[0]
    counts = matrix.dense()
    roots = np.sqrt(np.maximum(counts.sum(0), 1))
    sizes = np.sort(np.abs(np.linalg.eigvalsh(counts / roots / roots[:, None])))
    assert maximal_correlation(matrix) == pytest.approx(sizes[-2], abs=1e-8)


def test_bins():
    assert bins_of_width(np.array([-1, 0, 24, 25, 77]), 25).tolist() == [1, 2, 2, 3, 5]
    assert bins_of_count(np.array([10, 19, 20, 49, 50]), 4).tolist() == [1, 1, 2, 4, 4]
    with pytest.raises(UserError, match="widen the bins"):
        bins_of_width(np.array([0, 1e7]), 25)
