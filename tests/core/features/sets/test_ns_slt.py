import numpy as np
import pytest
from skimage.feature import graycomatrix

from core.features.ns_slt import head_square, plane_levels
from core.features.sets.ns_slt import NsSlt
from core.imaging.sample import Sample
from core.transforms.neutrosophic import neutrosophic
from core.transforms.slantlet import slantlet, sub_bands


@pytest.fixture
def pixels():
    head = np.hypot(*np.indices((70, 80)) - 35.0) < 28
    return head * np.random.default_rng(0).integers(80, 256, head.shape).astype(np.uint8)


def lines_of(grid):
    slanted = range(1 - len(grid), len(grid))
    return [grid, [grid[::-1].diagonal(n) for n in slanted], grid.T, [grid.diagonal(n) for n in slanted]]


def papers_features(grid):
    """The paper's equations, one by one, averaged over the four directions."""
    found = []
    pairs = graycomatrix(grid, [1], -np.radians([0, 45, 90, 135]), 33, normed=True)[:, :, 0]
    i, j = np.indices((33, 33))
    for p, lines in zip(np.moveaxis(pairs, 2, 0), lines_of(grid), strict=True):
        di, dj = i - (p * i).sum(), j - (p * j).sum()
        glcm = [p / (1 + (i - j) ** 2), p**2, -p * np.log2(p + (p == 0)), abs(p - p.T), p * (i - j) ** 2]
        glcm += [p * di * dj / np.sqrt((p * di**2).sum() * (p * dj**2).sum())]
        glcm += [p * (i - j) ** power for power in (1, 2, 3, 4)]
        runs = [run for line in lines for run in np.split(line, np.flatnonzero(np.diff(line)) + 1)]
        level, length = np.array([(run[0], len(run)) for run in runs], np.int64).T
        glrlm = [1 / length**2, length**2, np.bincount(level)[level], len(runs) / grid.size]
        glrlm += [np.bincount(length)[length], 1 / level**2, level**2, 1 / (level * length) ** 2]
        gaps, sizes = np.bincount(abs(i - j).ravel(), p.ravel()), np.arange(33)
        glds = [gaps**2, gaps * sizes**2, gaps * sizes, -gaps * np.log2(gaps + (gaps == 0))]
        found.append([*map(np.sum, glcm), *map(np.mean, glrlm), *map(np.sum, glds)])
    return np.mean(found, 0)


@pytest.mark.parametrize("domain", ["ns", "slt", "ns-slt"])
def test_the_22_features_follow_the_papers_equations(pixels, domain):
    head = head_square(pixels, 32)
    planes = [head] if domain == "slt" else neutrosophic(head)
    grids = [plane_levels(plane, 0 if domain == "ns" else 2, 32, 1).grid[1:-1, 1:-1] for plane in planes]
    ours = NsSlt(domain=domain, size=32).extract(Sample(pixels))
    assert ours.shape == (22,)
    np.testing.assert_allclose(ours, sum(map(papers_features, grids)), atol=1e-9)


def test_each_sub_band_is_scaled_to_all_the_levels(pixels):
    head = head_square(pixels, 64)
    grid = plane_levels(head, 2, 32, 1).grid[1:-1, 1:-1]
    for band, tile in zip(sub_bands(slantlet(head), 2), sub_bands(grid, 2), strict=True):
        scaled = 32 * (band - band.min()) / np.ptp(band)
        assert np.abs(tile - 0.5 - scaled).max() <= 0.501


def test_fewer_families_give_the_same_values_under_the_same_names(pixels):
    whole, part = NsSlt(size=32), NsSlt(size=32, families=("glds", "glrlm"))
    values = dict(zip(whole.columns(), whole.extract(Sample(pixels)), strict=True))
    assert part.extract(Sample(pixels)).tolist() == pytest.approx([values[name] for name in part.columns()])


def test_air_around_the_head_hardly_matters(pixels):
    features = NsSlt(families=("glrlm",))
    np.testing.assert_allclose(
        features.extract(Sample(np.pad(pixels, 30))), features.extract(Sample(pixels)), rtol=0.25
    )
