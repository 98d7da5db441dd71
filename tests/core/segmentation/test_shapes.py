import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from skimage.morphology import disk

from core.segmentation.overlap import dice
from core.segmentation.shapes import closed, dilate, erode, fill_holes, large_parts, parts_touching

regions = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=20))
noise = st.builds(
    lambda seed, share: np.random.default_rng(seed).random((23, 31)) < share,
    st.integers(0, 99),
    st.floats(0.2, 0.8),
)


@given(regions, st.integers(0, 7))
def test_morphology_equals_scipys_with_a_disc(region, radius):
    assert np.array_equal(dilate(region, radius), ndimage.binary_dilation(region, disk(radius)))
    assert np.array_equal(erode(region, radius), ndimage.binary_erosion(region, disk(radius), border_value=1))
    assert closed(region, radius)[region].all()


@given(regions | noise)
def test_filling_equals_scipys(region):
    assert np.array_equal(fill_holes(region), ndimage.binary_fill_holes(region))


@given(regions | noise)
def test_parts_are_scipys_connected_regions(region):
    parts, count = ndimage.label(region)
    areas = np.bincount(parts[region], minlength=count + 1)
    assert np.array_equal(large_parts(region, 0.5), region & (areas >= areas.max() / 2)[parts])
    seed = np.eye(*region.shape, dtype=bool)
    assert np.array_equal(parts_touching(region, seed), region & np.isin(parts, parts[seed]))


def test_dice():
    assert dice(np.array([1, 1, 1, 0]), np.array([0, 0, 4, 0])) == 0.5
    assert dice(np.zeros(3), np.zeros(3)) == 1
