import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from core.base.errors import UserError
from core.transforms.resizing import bounding_box, fitted, resize, resize_bytes, resize_nearest
from core.transforms.separable import smooth

shapes = st.tuples(st.integers(1, 70), st.integers(1, 70))


@given(shapes, shapes)
def test_resizing_equals_pillows_antialiased_bilinear(old, new):
    pixels = np.random.default_rng(0).random(old, np.float32)
    expected = Image.fromarray(pixels).resize(new[::-1], Image.Resampling.BILINEAR)
    np.testing.assert_allclose(resize(pixels, new), expected, atol=1e-5)


@given(shapes, shapes, st.integers(0, 255))
def test_a_flat_image_stays_exactly_flat(old, new, value):
    assert (resize_bytes(np.full(old, value, np.uint8), new) == value).all()


@given(shapes)
def test_smoothing_equals_scipys(shape):
    pixels = np.random.default_rng(0).random(shape)
    np.testing.assert_allclose(smooth(pixels, 2), ndimage.gaussian_filter(pixels, 2, truncate=3), atol=1e-5)


def test_nearest_takes_the_label_under_each_centre():
    assert resize_nearest(np.array([[1, 2, 3, 4, 5, 6]]), (2, 2)).tolist() == [[2, 5], [2, 5]]


def test_fitting_gives_square_pixels():
    assert fitted((100, 200), 50, (4.0, 1.0)) == (50, 25)


def test_a_box_widens_only_as_far_as_the_image_goes():
    region = np.zeros((6, 9), bool)
    with pytest.raises(UserError, match="empty"):
        bounding_box(region)
    region[1, 4] = region[3, 7] = True
    assert bounding_box(region, 2) == (slice(0, 6), slice(2, 9))
