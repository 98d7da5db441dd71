import numpy as np
import pytest
from skimage import feature

from core.transforms.hog import hog
from core.transforms.pyramid import cut_patches, pyramid_levels


@pytest.mark.parametrize(("side", "cell", "block", "bins"), [(28, 8, 2, 9), (24, 8, 2, 9), (20, 4, 3, 12)])
def test_it_equals_scikit_image(side, cell, block, bins):
    random = np.random.default_rng(0)
    patches = np.stack([random.integers(0, top, (side, side), np.uint8) for top in (1, 3, 256)])
    expected = [feature.hog(patch, bins, (cell, cell), (block, block)) for patch in patches]
    np.testing.assert_allclose(hog(patches, cell, block, bins), expected, atol=1e-5)


def test_the_pyramid_has_21_patches_level_by_level_and_row_by_row():
    levels = pyramid_levels(np.random.default_rng(0).random((200, 170)), (112, 56, 28))
    patches = cut_patches(levels, 28)
    assert hog(patches).shape == (21, 144)
    assert np.array_equal(patches[6], levels[0][28:56, 56:84])
    assert np.array_equal(patches[17], levels[1][:28, 28:])
    assert np.array_equal(patches[20], levels[2])
