import numpy as np
import pywt
from hypothesis import given
from hypothesis import strategies as st

from core.transforms.wavelet import Bands, dwt, inverse_dwt


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from(["haar", "db2", "db4", "sym4", "coif1"]))
def test_it_equals_pywavelets_and_reconstructs(height, width, wavelet):
    pixels = np.random.default_rng(0).random((height, width))
    approximation, details = pywt.dwt2(pixels, wavelet, "periodization")
    tiled = dwt(pixels, wavelet)
    np.testing.assert_allclose(Bands.of(tiled), [approximation, *details], atol=1e-5)
    np.testing.assert_allclose(inverse_dwt(tiled, wavelet, pixels.shape), pixels, atol=1e-5)
