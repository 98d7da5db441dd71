import numpy as np
import pytest

from core.features.matrices import cooccurrence
from core.features.matrices.counting import Matrix, cooccurrences
from core.features.matrices.levels import GreyLevels
from core.features.matrices.maps import STATISTICS, glcm_maps


@pytest.mark.parametrize(("window", "highest"), [(3, 4), (5, 9), (7, 255)])
def test_every_map_equals_the_matrix_of_each_window(window, highest):
    levels = np.random.default_rng(0).integers(1, highest + 1, (11, 14), np.uint16)
    levels[:6, :7] = highest
    padded = np.pad(levels, window // 2, "edge")
    maps = glcm_maps(levels, STATISTICS, window)
    order = [cooccurrence.STATISTICS.index(name) for name in STATISTICS]
    for row, column in np.ndindex(levels.shape):
        part = padded[row : row + window, column : column + window]
        pairs = cooccurrences(GreyLevels.within(part > 0, part.ravel()), symmetric=True)
        expected = cooccurrence.cooccurrence_statistics(
            [Matrix(each.cells, highest, highest) for each in pairs]
        )
        np.testing.assert_allclose(maps[:, row, column], expected.mean(0)[order], rtol=1e-6, atol=1e-5)
