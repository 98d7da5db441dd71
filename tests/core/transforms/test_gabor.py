import numpy as np
import pytest
from scipy import ndimage
from skimage.filters import gabor_kernel

from core.transforms.gabor import gabor_bank, gabor_reach
from core.transforms.log_gabor import edge_orientations, log_gabor_bank

ANGLES = (0, 36, 72, 90, 108, 144)


def stripes(angle, wavelength=8):
    down, right = np.indices((64, 64))
    along = right * np.cos(np.radians(angle)) - down * np.sin(np.radians(angle))
    return 100 + 50 * np.cos(2 * np.pi * along / wavelength)


def test_the_bank_equals_convolution_with_scikit_images_kernels():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 51), np.uint8)
    reach = gabor_reach(6)
    for angle, ours in zip(ANGLES, gabor_bank(pixels, 6, ANGLES), strict=True):
        # Its angles run clockwise on screen, and it cuts its kernels closer where they are turned.
        kernel = gabor_kernel(1 / 6, -np.radians(angle), sigma_x=3.36, sigma_y=3.36, n_stds=6)
        middle = slice(len(kernel) // 2 - reach, len(kernel) // 2 + reach + 1)
        expected = np.abs(ndimage.convolve(pixels.astype(complex), kernel[middle, middle]))
        np.testing.assert_allclose(ours, expected, rtol=2e-3, atol=1e-3)


@pytest.mark.parametrize("bank", [gabor_bank, log_gabor_bank])
@pytest.mark.parametrize("angle", ANGLES)
def test_the_filter_at_the_stripes_angle_answers_most(bank, angle):
    assert ANGLES[bank(stripes(angle), 8, ANGLES)[:, 32, 32].argmax()] == angle


def test_edge_orientations_name_the_stripes_and_leave_a_flat_image_empty():
    assert (edge_orientations(stripes(60), 8, 6)[16:48, 16:48] == 3).all()
    assert not edge_orientations(np.full((20, 30), 9), 8, 6).any()
