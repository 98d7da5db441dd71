import numpy as np
import pytest

from core.transforms.slantlet import filter_bank, slantlet, sub_bands


def matrix(side, scales):
    return np.array(
        [
            np.bincount((start + np.arange(len(taps))) % side, taps, side)
            for _, taps, shift in filter_bank(scales)
            for start in range(0, side, shift)
        ]
    )


def test_g1_has_the_published_taps():
    assert filter_bank(2)[2].taps == pytest.approx([-0.511667, 0.827895, -0.120788, -0.195440], abs=1e-6)


@pytest.mark.parametrize("scales", range(1, 6))
def test_the_bank_is_orthogonal_and_its_details_have_two_zero_moments(scales):
    bank = matrix(64, scales)
    np.testing.assert_allclose(bank @ bank.T, np.eye(64), atol=1e-13)
    for _, taps, _ in filter_bank(scales)[1:]:
        assert [taps.sum(), taps @ np.arange(len(taps))] == pytest.approx([0, 0], abs=1e-11)


@pytest.mark.parametrize("scales", range(1, 6))
def test_it_equals_the_matrix_product_and_reconstructs(scales):
    pixels = np.random.default_rng(scales).integers(0, 256, (32, 96), np.uint8)
    down, across = matrix(32, scales), matrix(96, scales)
    coefficients = slantlet(pixels, scales)
    np.testing.assert_allclose(coefficients, down @ pixels @ across.T, atol=2e-3)
    np.testing.assert_allclose(down.T @ coefficients @ across, pixels, atol=1e-3)


def test_an_odd_sized_constant_lies_in_the_approximation_alone():
    approximation, *details = sub_bands(slantlet(np.full((13, 18), 5), 2), 2)
    np.testing.assert_allclose(approximation, np.full((4, 5), 20), rtol=1e-6)
    assert len(details) == 15
    assert max(np.abs(band).max() for band in details) < 1e-5
