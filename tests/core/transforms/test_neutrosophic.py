import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from core.transforms.neutrosophic import neutrosophic


def scaled(values):
    return (values - values.min()) / (np.ptp(values) or 1)


@given(arrays(np.int16, array_shapes(min_dims=2, max_dims=2, max_side=12)), st.integers(2, 9))
def test_the_planes_follow_the_papers_equations(pixels, window):
    sums = ndimage.correlate(pixels.astype(float), np.ones((window, window)), mode="nearest")
    truth, doubt, falsity = neutrosophic(pixels, window)
    np.testing.assert_allclose(truth, scaled(sums), atol=1e-6)
    np.testing.assert_allclose(doubt, scaled(np.abs(pixels * float(window**2) - sums)), atol=1e-6)
    np.testing.assert_allclose(falsity, 1 - truth, atol=1e-6)


def test_a_constant_image_gives_zeros_and_no_nan():
    truth, doubt, falsity = neutrosophic(np.full((9, 7), 0.3))
    assert not truth.any()
    assert not doubt.any()
    assert (falsity == 1).all()
