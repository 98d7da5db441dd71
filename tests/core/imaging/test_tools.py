import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import points_in_poly

from core.imaging.editing import fill_polygon, grow_region, paint_stroke
from core.imaging.geometry import Geometry, Plane
from core.imaging.measuring import distance, measure_lesion, measure_section
from core.imaging.volume import Mask

UNEVEN = Geometry.unoriented((3, 0.25, 0.5))
ROWS, COLUMNS = np.ogrid[:240, :120]
DOWN_MM, ACROSS_MM = (ROWS - 120) * 0.25, (COLUMNS - 60) * 0.5


def ellipse(long, short, degrees):
    turned = (ACROSS_MM + 1j * DOWN_MM) * np.exp(-1j * np.radians(degrees))
    return np.hypot(turned.real / long, turned.imag / short) <= 1


@given(st.integers(15, 28), st.integers(5, 10), st.integers(0, 179))
def test_an_ellipse_measures_as_its_formulas_say(long, short, degrees):
    section = measure_section(ellipse(long, short, degrees), UNEVEN)
    assert section.area == pytest.approx(np.pi * long * short, rel=0.02)
    assert section.longest.length == pytest.approx(2 * long, abs=0.6)
    assert section.perpendicular.length == pytest.approx(2 * short, abs=0.6)
    first, second = (
        np.subtract(each.end, each.start) * (0.25, 0.5) for each in (section.longest, section.perpendicular)
    )
    assert first @ second == pytest.approx(0, abs=1e-6)


def test_a_ball_has_its_volume_and_its_largest_slice():
    ball = np.sqrt((3 * (np.arange(15) - 6.0))[:, None, None] ** 2 + DOWN_MM**2 + ACROSS_MM**2) <= 16
    for plane in Plane:
        lesion = measure_lesion(Mask(ball, UNEVEN), plane)
        assert lesion.volume == pytest.approx(4 / 3 * np.pi * 16**3, rel=0.02)
    assert measure_lesion(Mask(ball, UNEVEN), Plane.AXIAL).slice_index == 6


def test_unknown_spacing_gives_pixels_and_no_volume():
    lesion = measure_lesion(Mask(np.ones((2, 1, 9), bool), Geometry.unoriented()), Plane.AXIAL)
    section = lesion.section
    assert (section.unit, section.area, section.longest.length, lesion.volume) == ("px", 9, 9, None)
    assert section.perpendicular.length == pytest.approx(1)
    assert measure_lesion(Mask(np.zeros((2, 3, 3), bool), UNEVEN), Plane.AXIAL) is None


def test_a_diameter_never_spans_two_lesions():
    labels = ellipse(8, 4, 0)
    labels[:3, :3] = True
    assert measure_section(labels, UNEVEN).longest.length == pytest.approx(16.5, abs=0.1)


def test_the_ruler_is_true_on_uneven_pixels():
    assert distance((0, 0), (12, 8), UNEVEN) == pytest.approx(5)


def test_the_brush_is_round_in_the_patient_and_erases_what_it_painted():
    labels = np.zeros((240, 120), np.uint8)
    paint_stroke(labels, [(120, 60)], 10.1, 3, UNEVEN)
    assert np.array_equal(labels, 3 * ellipse(10.1, 10.1, 0))
    paint_stroke(labels, [(-500, 60), (700, 60)], 10.1, 0, UNEVEN)
    assert not labels.any()


def test_a_fast_thin_stroke_has_no_holes():
    labels = np.zeros((50, 50), np.uint8)
    paint_stroke(labels, [(0, 0), (49, 20)], 0.01, 1, UNEVEN)
    assert labels.any(axis=1).all()


@given(st.integers(0, 2**32 - 1), st.integers(3, 9))
def test_a_polygon_fills_as_scikit_image_says(seed, count):
    corners = np.random.default_rng(seed).uniform(-5, 35, (count, 2))
    labels = np.zeros((30, 25), np.uint8)
    fill_polygon(labels, corners, 1)
    assert np.array_equal(labels.ravel(), points_in_poly(np.argwhere(labels < 2), corners))


def test_growing_takes_the_lesion_with_its_core_and_crosses_no_thin_bridge():
    lesion = np.hypot(*np.ogrid[-30:34, -20:44]) < 12
    pixels = np.where(lesion, 200.0, 80)
    pixels[28:33, 18:23], pixels[29:31, 32:50], pixels[10:50, 50:60] = 20, 200, 200
    labels = np.zeros((64, 64), np.uint8)
    grow_region(labels, pixels + np.random.default_rng(0).normal(0, 4, pixels.shape), (23, 20), 1)
    assert np.count_nonzero(labels != lesion) < 0.05 * lesion.sum()
