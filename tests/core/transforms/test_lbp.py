import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from core.base.errors import UserError
from core.transforms.lbp import lbp_codes, lbp_histogram
from core.transforms.lbp_variants import PATTERNS, REACH, explain_pixel, interior

pictures = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=14))
variants = st.sampled_from(list(PATTERNS))


def papers_ring(centre):
    return np.array([[36, 221, 129], [168, centre, 80], [219, 190, 145]], np.uint8)


@pytest.mark.parametrize(("centre", "code"), [(168, 184), (169, 185), (190, 185), (191, 189)])
def test_classic_gives_the_papers_value_with_strict_comparisons(centre, code):
    assert lbp_codes(papers_ring(centre))[1, 1] == code


@pytest.mark.parametrize(("step", "code"), [(1, 99), (2, 70), (3, 69), (4, 75)])
def test_nlbp_gives_the_papers_values(step, code):
    assert lbp_codes(papers_ring(0), f"nlbp-{step}")[1, 1] == code


@pytest.mark.parametrize(
    ("angle", "rows", "columns", "line", "code"),
    [
        (0, 4, range(9), (244, 128, 157, 37, 48, 29, 17, 148, 36), 29),
        (45, range(8, -1, -1), range(9), (228, 178, 49, 187, 48, 166, 83, 72, 176), 0),
        (90, range(9), 4, (12, 69, 83, 193, 48, 59, 59, 23, 44), 131),
        (135, range(9), range(9), (129, 28, 146, 250, 48, 173, 49, 54, 125), 64),
    ],
)
def test_alpha_lbp_gives_the_papers_values(angle, rows, columns, line, code):
    for elsewhere in (0, 255):
        pixels = np.full((9, 9), elsewhere, np.uint8)
        pixels[rows, columns] = line
        assert lbp_codes(pixels, f"alpha-{angle}")[4, 4] == code


@given(pictures, variants)
def test_only_whole_neighbourhoods_count(pixels, variant):
    whole = lbp_codes(pixels, variant)[interior(pixels.shape, REACH[variant])]
    assert np.array_equal(lbp_histogram(pixels, variant), np.bincount(whole.ravel(), minlength=256))


@pytest.mark.parametrize("variant", PATTERNS)
def test_codes_equal_the_explained_comparisons_across_the_kernels_runs(variant):
    random = np.random.default_rng(0)
    pixels = random.integers(0, 5, (90, 101), np.uint8)
    codes = lbp_codes(pixels, variant)
    for row, column in random.integers(4, (86, 97), (60, 2)):
        assert codes[row, column] == explain_pixel(pixels, row, column, variant).code


@given(pictures, variants)
def test_codes_ignore_any_rising_change_of_grey_values(pixels, variant):
    deep = pixels.astype(np.uint16) ** 2 + 7
    assert np.array_equal(lbp_codes(pixels, variant), lbp_codes(deep, variant))


def test_an_edge_pixel_has_no_working():
    with pytest.raises(UserError, match="edge"):
        explain_pixel(papers_ring(0), 0, 1)
