import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import local_binary_pattern

from core.transforms.circular_lbp import circular_codes


@given(st.integers(4, 16), st.sampled_from([1, 1.5, 2, 3.3]), st.booleans(), st.sampled_from([2, 256]))
def test_the_codes_are_scikit_images_also_where_the_image_is_flat(points, radius, uniform, levels):
    pixels = (np.random.default_rng(points).integers(levels, size=(9, 140)) * 77 % 256).astype(np.uint8)
    pixels = pixels.repeat(4, axis=0)
    expected = local_binary_pattern(pixels, points, radius, "uniform" if uniform else "default")
    assert np.array_equal(circular_codes(pixels, points, radius, uniform), expected)
