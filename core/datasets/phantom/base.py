"""Slices through the orbits, the sella and the midbrain."""

import numpy as np

from core.datasets.phantom.sketch import grown, loop, on_side, oval, symmetric
from core.datasets.phantom.tissues import (
    AIR,
    BONE,
    FAT,
    FLUID,
    GREY,
    MUCOSA,
    MUSCLE,
    NUCLEUS,
    SKIN,
    VESSEL,
    WHITE,
    Section,
    draw_hemisphere,
    draw_scalp,
    draw_skull,
)

SELLA = -22j

_INNER_TABLE = [-36j, 14 - 37j, 27 - 48j, 42 - 51j, 54 - 34j, 62 - 6j, 65 + 24j, 56 + 55j, 33 + 77j, 84j]
_FACE = [-99j, 7 - 94j, 15 - 87j, 32 - 89j, 48 - 80j, 57 - 62j, 62 - 36j, 66 - 6j, 69 + 24j]
_BACK_OF_HEAD = [61 + 58j, 37 + 82j, 90j]
_TEMPORAL_LOBE = [19 - 33j, 28 - 46j, 41 - 49j, 52.5 - 33j, 60.5 - 6j, 63.5 + 24j, 54.5 + 54j, 32 + 75.5j]
_MEDIAL_SURFACE = [11 + 80j, 3 + 69j, 9 + 54j, 20 + 36j, 22 + 16j, 18 - 3j, 15 - 18j]


def draw_base(section: Section) -> None:
    sketch = section.sketch
    table, head = symmetric(_INNER_TABLE), symmetric([*_FACE, *_BACK_OF_HEAD])
    draw_scalp(section, grown(head, -3.0 * (head.imag < -70)), 6 * np.exp(-(((head.imag + 25) / 30) ** 2)))
    for side in (1, -1):
        _draw_temple(section, side)
    draw_skull(section, table, np.interp(table.imag, (-40, 10, 70), (2.6, 3.6, 6.6)))
    _draw_nose(section)
    for side in (1, -1):
        _draw_orbit(section, side)
        draw_hemisphere(section, loop([*_TEMPORAL_LOBE, *_MEDIAL_SURFACE]), side, sulci=24, reach_mm=17)
        horn = on_side([26 - 16j, 32 - 11j, 35 - 2j, 36 + 9j], side)
        sketch.stroke(horn, np.array([0.5, 1.3, 0.7, 0.1]) * section.atrophy, FLUID + 6)
    _draw_hindbrain(section)
    for side in (1, -1):
        sketch.stroke(on_side([11 - 32j, 12.5 - 22j, 12 - 11j], side), [1.2, 2.6, 1], MUCOSA + 12)
        sketch.fill(on_side(oval(12 - 25j, 1.7, 2.2), side), BONE + 10)
    sketch.fill(oval(SELLA, 6, 4.5), MUCOSA + 10)
    sketch.stroke([-8 - 13j, -12j, 8 - 13j], 1.1, SKIN)


def _draw_temple(section: Section, side: int) -> None:
    """The hollow behind the orbit's rim, where fat streaks the muscle."""
    sketch = section.sketch
    sketch.fill(on_side(loop([50 - 71j, 57 - 58j, 60 - 42j, 50 - 44j, 43 - 56j]), side), MUCOSA + 25)
    sketch.fill(on_side(loop([50 - 66j, 55 - 57j, 62 - 36j, 54 - 36j, 45 - 54j]), side), MUSCLE)
    sketch.stroke(on_side([51 - 63j, 54 - 52j, 59 - 40j] + 0.6 * section.drift(3), side), 0.35, MUCOSA)


def _draw_nose(section: Section) -> None:
    """Air cells in enhancing mucosa, on both sides of the septum."""
    sketch = section.sketch
    sketch.fill(symmetric([-95j, 6 - 88j, 12 - 76j, 15 - 56j, 14 - 38j, -33j]), BONE + 14)
    sketch.fill(symmetric([-91j, 4 - 86j, 10 - 75j, 13 - 56j, 12 - 39j, -35j]), SKIN)
    for side in (1, -1):
        sketch.stroke(on_side([2 - 86j, 2.6 - 72j, 2.4 - 60j, 2.2 - 50j], side), [0.7, 1, 0.7, 0.5], AIR + 8)
        for centre, across, along in ((7 - 75j, 2, 3), (8 - 67j, 3, 3.6), (8.6 - 59j, 3.4, 3.6),
                                      (8.6 - 51j, 3.6, 3.4), (6.4 - 41j, 5.4, 5.4)):  # fmt: skip
            cell = oval(centre, across, along)[::4]
            uneven = 0.55 * (section.drift(6, over_mm=6) + 1j * section.drift(6, over_mm=6))
            sketch.fill(on_side(loop(cell + uneven), side), AIR + 6)


def _draw_orbit(section: Section, side: int) -> None:
    sketch = section.sketch
    socket = loop([15 - 79j, 31 - 85j, 46 - 75j, 37 - 59j, 19 - 41j, 15.5 - 50j, 15 - 66j])
    eye = 31 - 76j
    radius = float(np.sqrt(11.8**2 - min(abs(section.height - 2), 10) ** 2))
    sketch.stroke(on_side([50 - 74j, 43 - 62j, 32 - 51j], side), [2.8, 2.6, 1.2], BONE + 8)
    sketch.stroke(on_side([50 - 74j, 45 - 65j, 41 - 59j], side), [1.2, 0.8, 0.9], SKIN)
    sketch.fill(on_side(socket, side), FAT - 14)
    in_plane = np.interp(abs(section.height - 2), (3, 10), (1, 0.3))
    for path, widths, tone in (
        ([20 - 77j, 18 - 65j, 17.5 - 54j, 18 - 44j], [0.5, 1.7, 1.6, 0.6], SKIN + 8),
        ([43 - 75j, 37 - 63j, 28 - 53j, 20 - 44j], [0.5, 1.5, 1.8, 0.6], SKIN + 8),
        ([29 - 66j, 26 - 59j, 22.5 - 52j, 17 - 40j], [2, 1.7, 1.6, 1.4], GREY),
    ):
        sketch.stroke(on_side(path, side), np.array(widths) * in_plane, tone)
    sketch.fill(on_side(oval(eye - 2j, radius + 2.4, radius + 1.6), side), SKIN)
    sketch.fill(on_side(oval(eye, radius + 0.5, radius + 0.5), side), MUSCLE + 20)
    sketch.fill(on_side(oval(eye, radius - 0.5, radius - 0.5), side), FLUID + 8)
    if radius > 11:
        sketch.fill(on_side(oval(eye - 7.6j, 4.2, 1.8), side), MUSCLE + 6)


def _draw_hindbrain(section: Section) -> None:
    """The midbrain in its cistern, and the top of the cerebellum between the leaves of the tentorium."""
    sketch = section.sketch
    sketch.fill(symmetric([27j, 10 + 25j, 18 + 28j, 16 + 39j, 7 + 53j, 62j]), GREY + 4)
    for depth in np.arange(31, 56, 4.0):
        reach = np.interp(depth, (31, 40, 56), (16, 13, 3))
        folium = np.linspace(-reach, reach, 5) + 1j * (depth + np.array([-3, -0.6, 0, -0.6, -3]))
        sketch.stroke(folium + 0.4j * section.drift(5), 0.2 * section.atrophy, FLUID + 24)
    notch = np.interp(section.height, (-6, 8), (-6, 1))
    sketch.fill(symmetric([notch * 1j, 7 - 5j, 15 + 0j, 15.5 + 9j, 11 + 18j, 6 + 24j, 23.5j]), WHITE - 4)
    sketch.fill(oval(17j, 3, 3.4), NUCLEUS - 4)
    sketch.fill(oval(17.5j, 1, 1.3), FLUID + 10)
    sketch.fill(oval(-8j, 1.5, 1.5), VESSEL)
    for side in (1, -1):
        sketch.stroke(on_side([20 + 22j, 18 + 37j, 8 + 54j, 64j], side), [0.2, 0.4, 0.5, 0.8], MUCOSA)
        sketch.stroke(on_side([2 - 8j, 11 - 7.5j, 17 - 1j, 18.5 + 10j], side), 0.35, MUCOSA)
    sketch.stroke([62j, 70j, 78j], [1.2, 0.7, 1], VESSEL - 15)
    sketch.fill(loop([-8 + 83j, 75j, 8 + 83j]), VESSEL)
