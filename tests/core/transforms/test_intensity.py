import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import arrays

from core.transforms.intensity import enhance, stretched, to_bytes, unit_range


@given(arrays(np.uint8, (6, 7)))
def test_one_picture_gives_the_same_bytes_in_any_number_type(pixels):
    for stored in (
        pixels.astype(np.uint16) * 257,
        pixels.astype(np.int16) * 3 - 1024,
        pixels / 255,
        pixels + 1e9,
    ):
        assert np.array_equal(to_bytes(stored), to_bytes(pixels))


def test_stretching_clips_outside_the_window():
    values = np.array([[-32768, 10, 20, 30, 32767]], np.int16)
    assert stretched(values, 10, 30).tolist() == [[0, 0, 128, 255, 255]]


def test_a_constant_scales_to_zero():
    assert not unit_range(np.full((2, 2), 5)).any()
    assert not to_bytes(np.full((2, 2), 5)).any()


def test_enhancing_ignores_a_lone_outlier_and_what_is_outside_the_region():
    pixels = np.tile(np.arange(100.0), (20, 1))
    pixels[0, 0] = 1e6
    assert enhance(pixels, np.tile(np.arange(100) <= 50, (20, 1)))[1, [0, 10, 50, 99]].tolist() == [
        0,
        51,
        255,
        255,
    ]
