import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.segmentation.overlap import dice
from core.segmentation.threshold import mean_thresholds, prepare, segment, threshold_outline
from core.segmentation.tissue import tissue_classes


def test_the_threshold_starts_at_the_mean_and_moves_to_the_midpoint_of_the_two_means():
    assert mean_thresholds(np.array([10, 10, 10, 50, 220], np.uint8)) == [60, 120]


@given(arrays(np.uint8, st.integers(2, 40)).filter(np.ptp))
def test_the_last_threshold_is_a_fixed_point(levels):
    last = mean_thresholds(levels)[-1]
    assert last == pytest.approx((levels[levels <= last].mean() + levels[levels > last].mean()) / 2)


def test_a_bright_lesion_is_found_and_the_brighter_scalp_is_not(head):
    assert dice(threshold_outline(head.pixels), head.lesion) > 0.9


def test_regions_under_four_fifths_of_the_largest_are_dropped(head):
    pixels = head.pixels.copy()
    pixels[150:170, 80:100] = 220
    assert not segment(prepare(pixels)).region[160, 90]
    assert segment(prepare(pixels), smallest=0.3).region[160, 90]


def test_a_blank_slice_has_no_outline():
    assert not threshold_outline(np.zeros((40, 50), np.int16)).any()


@pytest.mark.parametrize("method", ["threshold", "ica", "spectral"])
def test_each_tissue_map_finds_the_three_tissues(head, method):
    classes = tissue_classes(prepare(head.pixels), method)
    for tissue in (1, 2, 3):
        assert np.mean(classes[head.tissues == tissue] == tissue) > 0.85
