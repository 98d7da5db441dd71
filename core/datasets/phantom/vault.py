"""Slices from the basal ganglia upward."""

import numpy as np

from core.datasets.phantom.sketch import curve, grown, loop, on_side, oval, symmetric
from core.datasets.phantom.tissues import (
    FLUID,
    GREY,
    MUCOSA,
    NUCLEUS,
    VESSEL,
    WHITE,
    Section,
    draw_hemisphere,
    draw_scalp,
    draw_skull,
)

LOWEST_MM = 28

_INNER_TABLE = np.array([-85j, 24 - 81j, 45 - 64j, 57 - 36j, 65 - 4j, 67 + 25j, 57 + 56j, 33 + 79j, 86j])

# A lateral ventricle's centre line and half widths, from the frontal horn to the occipital, at four heights.
_VENTRICLE_HEIGHTS = (32, 46, 56, 64)
_VENTRICLE_PATHS = np.array(
    [
        [17 - 41j, 11 - 33j, 5 - 25j, 3 - 13j, 9 + 8j, 20 + 24j, 26 + 36j, 23 + 56j],
        [16 - 38j, 11 - 30j, 6.5 - 19j, 6 - 5j, 8.5 + 8j, 15 + 22j, 21 + 34j, 23 + 46j],
        [15 - 32j, 13 - 25j, 11 - 16j, 10 - 5j, 11 + 6j, 14 + 18j, 18 + 28j, 20 + 36j],
        [15 - 32j, 13 - 25j, 11 - 16j, 10 - 5j, 11 + 6j, 14 + 18j, 18 + 28j, 20 + 36j],
    ]
)
_VENTRICLE_WIDTHS = np.array(
    [
        [1, 4, 3.8, 1.2, -3, 1.5, 4.6, 0.2],
        [1.6, 4.4, 5, 4.8, 4.6, 4.8, 4.6, 1],
        [-1, 1.8, 3.2, 3.6, 3.6, 3, 1.6, -1],
        [-4, -3, -2, -1, -1, -2, -3, -4],
    ]
)


def inner_table(height: float) -> np.ndarray:
    return symmetric(_half_table(height))


def _half_table(height: float) -> np.ndarray:
    return _INNER_TABLE * np.sqrt(1 - (max(height - 36, 0) / 72) ** 2)


def draw_vault(section: Section) -> None:
    sketch, height = section.sketch, section.height
    table = inner_table(height)
    temples = np.exp(-(((table.imag + 18) / 36) ** 2))
    low = float(np.interp(height, (LOWEST_MM, 62), (1, 0)))
    thickness = section.random.uniform(5.6, 7.4) - 2.6 * temples * low
    draw_scalp(section, grown(table, thickness), 6 * temples * low)
    draw_skull(section, table, thickness)
    half = _half_table(height)
    front, back = half[0].imag, half[-1].imag
    medial = 0.9 + 0.3 * section.atrophy + 1j * np.linspace(back - 17, front + 11, 7)
    surface = np.concatenate([[7 + (front + 2) * 1j], half[1:-1] * 0.982, [12 + (back - 4) * 1j], medial])
    for side in (1, -1):
        draw_hemisphere(section, loop(surface), side, sulci=31, reach_mm=24 - 4 * low)
    _draw_centre(section, front, back)
    sketch.fill(loop([-5.5 + back * 1j, (back - 9) * 1j, 5.5 + back * 1j]), VESSEL)
    sketch.fill(loop([-2.4 + front * 1j, 2.4 + front * 1j, (front + 4.5) * 1j]), VESSEL)


def _draw_centre(section: Section, front: float, back: float) -> None:
    sketch, height = section.sketch, section.height
    # The corpus callosum joins the hemispheres over this length, and the falx parts them elsewhere.
    joined = float(np.interp(height, (32, 46, 54, 58), (41, 37, 24, 0)))
    if joined:
        sketch.fill(oval(-2j, 26, joined), WHITE)
    for end, start in ((front, -joined - 9), (back, joined + 3)) if joined else ((front, 0), (back, 0)):
        falx = np.linspace(end, start, 6) * 1j + 0.25 * np.array([0, 1, -1, 1, 0, 0])
        sketch.stroke(falx, [0.55, 0.4, 0.3, 0.4, 0.25, 0.2], MUCOSA)
    deep = float(np.interp(height, (36, 47), (1, 0)))
    path, widths = (
        np.array([np.interp(height, _VENTRICLE_HEIGHTS, column) for column in keys.T])
        for keys in (_VENTRICLE_PATHS, _VENTRICLE_WIDTHS)
    )
    for side in (1, -1):
        wobble, swelling = section.drift((2, len(path)), over_mm=30)
        if deep:
            _draw_nuclei(section, side, deep)
        ventricle = on_side(path + 0.5 * wobble, side)
        sketch.stroke(ventricle, (widths + 0.3 * swelling) * section.atrophy, FLUID)
        plexus = curve(ventricle[4:7], steps=2)
        sketch.stroke(plexus, curve(widths[4:7], steps=2) * [0.05, 0.2, 0.14, 0.36, 0.2] - 0.4, MUCOSA)
    if deep:
        sketch.stroke([-10j, -2j, 6j, 14j], np.array([0.6, 1.5, 1.8, 1]) * (2 * deep - 1), FLUID)
        for side in (1, -1):
            sketch.stroke(on_side([1.4 + 14j, 2 + 20j, 0.8 + 27j], side), 0.6 * deep, VESSEL)


def _draw_nuclei(section: Section, side: int, size: float) -> None:
    """The caudate, putamen and thalamus, and the insula under its fissure."""
    sketch = section.sketch
    tone = WHITE + (NUCLEUS - WHITE) * size
    sketch.fill(on_side(oval(14 - 24j, 5, 9, 0.4), side), tone - 3)
    sketch.fill(on_side(loop([22 - 23j, 28 - 17j, 31 - 2j, 29 + 11j, 23 + 1j, 18 - 9j]), side), tone)
    sketch.fill(on_side(oval(11 + 7j, 9, 14, -0.3), side), tone + 5)
    insula = on_side([37 - 29j, 41 - 17j, 41 - 5j, 42 + 6j, 38 + 17j], side)
    fissure = on_side([41 - 15j, 49 - 18j, 55 - 22j, 59 - 23j], side)
    for path in (insula, fissure):
        sketch.stroke(path, 3.8 * size, GREY)
    for path in (insula, fissure):
        sketch.stroke(path, np.linspace(1.1, 0.5, len(path)) * size * section.atrophy - 0.2, FLUID + 10)
    sketch.fill(oval(insula[1:4, None], 0.7 * size, 0.9 * size), VESSEL)
