import numpy as np
import pytest
from skimage.feature import graycomatrix

from core.base.errors import UserError
from core.features.matrices.levels import bins_of_count
from core.features.sets.mmtf import Mmtf, band_statistics
from core.imaging.sample import Sample
from core.segmentation.threshold import prepare


def test_the_16_glcm_values_follow_the_papers_equations(head):
    box, region = np.s_[90:130, 140:170], np.zeros((256, 256), bool)
    region[box] = True
    grid = bins_of_count(prepare(head.pixels, keep=region).enhanced[box], 32)
    pairs = graycomatrix(grid, [1], -np.radians([0, 45, 90, 135]), 33, symmetric=True, normed=True)[:, :, 0]
    i, j = np.indices((33, 33))
    expected = []
    for p in np.moveaxis(pairs, 2, 0):
        mean = (p * i).sum()
        correlation = p * (i - mean) * (j - mean) / (p * (i - mean) ** 2).sum()
        expected += map(np.sum, (p * (i - j) ** 2, p / (1 + abs(i - j)), p**2, correlation))
    np.testing.assert_allclose(Mmtf().extract(Sample(head.pixels, region))[:16], expected)


def test_a_mask_replaces_the_segmentation(head):
    plain, masked = Sample(head.pixels), Sample(head.pixels, head.brain & ~head.lesion)
    assert np.array_equal(Mmtf().extract(plain), Mmtf(region="segmented").extract(masked))
    assert not np.allclose(Mmtf().extract(plain), Mmtf().extract(masked))


def test_an_empty_region_means_the_whole_brain(head):
    empty = Sample(head.pixels, np.zeros((256, 256), bool))
    assert np.array_equal(Mmtf().extract(empty), Mmtf(region="brain").extract(empty))


def test_band_statistics():
    assert band_statistics(np.array([2, -2, 2, -2])).tolist() == pytest.approx([2, 2, 4, 1])
    assert band_statistics(np.zeros(3)).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(("inside", "cause"), [(np.s_[128, 128], "too small"), (np.s_[:5, :5], "constant")])
def test_a_mask_with_no_texture_says_why(head, inside, cause):
    region = np.zeros((256, 256), bool)
    region[inside] = True
    with pytest.raises(UserError, match=cause):
        Mmtf().extract(Sample(np.where(region, 90, head.pixels), region))
