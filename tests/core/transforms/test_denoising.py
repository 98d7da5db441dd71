import numpy as np
import pytest
import pywt

from core.transforms.denoising import bayes_shrink, bilateral, denoise


@pytest.mark.parametrize(("spread", "grey_sigma"), [(2, 15), (1, 60), (3, 4)])
def test_the_bilateral_filter_equals_the_literal_sum(spread, grey_sigma):
    pixels = np.random.default_rng(0).normal(100, 20, (37, 45)).round()
    pixels[:, 20:] += 90
    reach = 2 * spread
    padded, total, weights = np.pad(pixels, reach, "reflect"), 0, 0
    for down, right in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if (distance := np.hypot(down - reach, right - reach)) <= reach:
            other = padded[down : down + 37, right : right + 45]
            weight = np.exp(-0.5 * (distance / spread) ** 2 - 0.5 * ((other - pixels) / grey_sigma) ** 2)
            total, weights = total + weight * other, weights + weight
    np.testing.assert_allclose(bilateral(pixels, spread, grey_sigma), total / weights, atol=0.02 * grey_sigma)


def test_shrinking_soft_thresholds_each_band_at_the_noise_variance_over_the_signal_deviation():
    noisy = np.random.default_rng(0).normal(0, 1, (62, 66))
    noisy[21:40, 11:50] += 25
    approximation, details = pywt.dwt2(noisy, "db2", "periodization")
    noise = np.median(np.abs(details[2])) / 0.6745
    shrunk = [
        pywt.threshold(band, noise**2 / np.sqrt(max(np.mean(band**2) - noise**2, 1e-12)), "soft")
        for band in details
    ]
    expected = pywt.idwt2((approximation, shrunk), "db2", "periodization")
    np.testing.assert_allclose(bayes_shrink(noisy, levels=1), expected, atol=1e-4)


def test_denoising_removes_most_noise_and_keeps_an_edge():
    clean = np.zeros((64, 63))
    clean[:, 30:] = 200
    restored = denoise(clean + np.random.default_rng(0).normal(0, 6, clean.shape)).restored
    assert (restored - clean).std() < 3
    assert (restored[:, 30] - restored[:, 29]).min() > 180


def test_a_constant_image_stays_as_it_is():
    assert (denoise(np.full((9, 9), 7, np.uint16)).restored == 7).all()
