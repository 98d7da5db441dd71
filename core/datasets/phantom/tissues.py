"""How bright each tissue is on T1 after contrast, and the shapes that every level of the head shares."""

from dataclasses import dataclass

import numpy as np

from core.datasets.phantom.sketch import Sketch, grown, outward, ribbons

AIR, BONE, FLUID, MUSCLE, GREY, NUCLEUS, WHITE = 3, 16, 30, 68, 80, 90, 106
SKIN, MARROW, MUCOSA, VESSEL, FAT = 112, 118, 140, 178, 212

_CORTEX_MM = 2.7
_SULCUS_POINTS = 9


@dataclass(frozen=True)
class Section:
    """One slice through one head. Its draws from `random` are the same in all of that head's slices."""

    sketch: Sketch
    random: np.random.Generator
    height: float
    """In mm above the pituitary gland."""
    atrophy: float
    """About 1. It widens the sulci and the ventricles."""

    def drift(self, shape: int | tuple[int, ...], over_mm: float = 14) -> np.ndarray:
        """Standard normal values that change smoothly from slice to slice."""
        first, second = self.random.normal(size=(2, *np.atleast_1d(shape)))
        return first * np.cos(self.height / over_mm) + second * np.sin(self.height / over_mm)

    def ripple(self, count: int, waves: int) -> np.ndarray:
        """Smooth, roughly standard normal values around an outline."""
        angles = np.outer(np.linspace(0, 2 * np.pi, count, endpoint=False), np.arange(1, waves + 1))
        return (np.cos(angles) @ self.drift(waves) + np.sin(angles) @ self.drift(waves)) / np.sqrt(waves)


def draw_scalp(section: Section, outer_table: np.ndarray, muscle_mm: np.ndarray) -> None:
    """Skin, fat and the temporal muscles, around the skull."""
    sketch, count = section.sketch, len(outer_table)
    fat_mm = section.random.uniform(2.6, 4.4) + 0.35 * section.ripple(count, 9)
    sketch.fill(grown(outer_table, muscle_mm + fat_mm + 2.2), SKIN)
    sketch.fill(grown(outer_table, muscle_mm + fat_mm + 0.7), FAT)
    sketch.fill(grown(outer_table, muscle_mm + 0.7 + 0.2 * section.ripple(count, 30)), MUSCLE)
    sketch.fill(grown(outer_table, muscle_mm * 0.55 + 0.3), MUCOSA)
    sketch.fill(grown(outer_table, muscle_mm * 0.55 - 0.1 + 0.4 * section.ripple(count, 20)), MUSCLE)
    vessels = grown(outer_table, muscle_mm + fat_mm * 0.55)[section.random.integers(count, size=16)]
    sketch.fill(vessels[:, None] + 0.6 * np.exp(2j * np.pi * np.arange(6) / 6), SKIN)


def draw_skull(section: Section, inner_table: np.ndarray, thickness: np.ndarray) -> None:
    """Two dark tables with marrow between them, the enhancing dura, and fluid inside."""
    sketch, count = section.sketch, len(inner_table)
    marrow_mm = np.maximum(thickness / 2 - 1.7 + 0.4 * section.ripple(count, 22), 0)
    sketch.fill(grown(inner_table, thickness), BONE)
    sketch.fill(grown(inner_table, thickness / 2 + marrow_mm), MARROW * section.random.uniform(0.65, 1.1))
    sketch.fill(grown(inner_table, thickness / 2 - marrow_mm), BONE)
    sketch.fill(grown(inner_table, 0.3), SKIN)
    sketch.fill(grown(inner_table, -0.1 + 0.15 * section.ripple(count, 16)), FLUID)


def draw_hemisphere(section: Section, outline: np.ndarray, side: int, sulci: int, reach_mm: float) -> None:
    """White matter under a folded ribbon of cortex. The outline is that of the left side, clockwise."""
    trunks = _sulci(section, outline, sulci, reach_mm)
    branches = _branches(section, trunks)
    if side < 0:
        outline, trunks, branches = (-np.conj(each) for each in (outline[::-1], trunks, branches))
    sketch = section.sketch
    along = np.linspace(0, 1, _SULCUS_POINTS)
    mouths = np.exp(-along * 9)
    gaps = section.atrophy * np.clip(0.42 + 0.24 * section.drift((sulci, 1)), 0.1, 1)
    sketch.fill(outline, GREY)
    sketch.fill(grown(outline, -_CORTEX_MM), WHITE)
    for extra_mm, tone in ((0.9, (GREY + WHITE) / 2), (0, GREY)):
        widths = _CORTEX_MM + extra_mm + gaps * 0.6 + 0.3 * section.drift(trunks.shape)
        sketch.fill(ribbons(trunks[:, 2:], widths[:, 2:]), tone)
        sketch.fill(ribbons(branches, _CORTEX_MM + extra_mm - 0.2), tone)
    sketch.fill(ribbons(trunks[:, :4], (_CORTEX_MM + 1.6) * np.array([0.1, 1, 0.9, 0.7])), GREY)
    sketch.fill(ribbons(branches, 0.12), (FLUID + 2 * GREY) / 3)
    cleft = gaps * (1 - along**3) + 1.1 * mouths
    sketch.fill(ribbons(trunks[::2], cleft[::2]), FLUID + 10)
    sketch.fill(ribbons(trunks[1::2], cleft[1::2] * 0.7), FLUID + 24)
    veins = trunks[section.drift(sulci, over_mm=5) > 1.0]
    sketch.fill(ribbons(veins[:, :2] * 0.5 + veins[:, :1] * 0.5, 0.45), MUCOSA + 10)


def _sulci(section: Section, outline: np.ndarray, count: int, reach_mm: float) -> np.ndarray:
    """Paths that wander inward from the surface, one a row."""
    distance = np.concatenate([[0], np.abs(np.diff(outline)).cumsum()])
    spots = (np.arange(count) + 0.5 + 0.2 * section.drift(count)) / count * distance[-1]
    starts = np.interp(spots, distance, outline)
    inward = -np.interp(spots, distance, outward(outline))
    # The largest circle that fits inside at each start keeps its sulcus from reaching the far surface.
    chords = outline - starts[:, None]
    depths = (chords * np.conj(inward)[:, None]).real
    room = (np.abs(chords) ** 2 / np.where(depths > 2, 2 * depths, 1e-9)).min(axis=1)
    is_medial = starts.real < 9
    lengths = reach_mm * np.clip(0.72 + 0.3 * section.drift(count), 0.3, 1.3) * np.where(is_medial, 0.62, 1)
    bends = np.cumsum(0.27 * section.drift((count, _SULCUS_POINTS - 1)), axis=1)
    steps = np.exp(1j * bends) * (inward * np.minimum(lengths, room * 0.9) / (_SULCUS_POINTS - 1))[:, None]
    return np.concatenate([starts[:, None], starts[:, None] + steps.cumsum(axis=1)], axis=1)


def _branches(section: Section, trunks: np.ndarray) -> np.ndarray:
    """Every other sulcus forks near its depth."""
    forks = trunks[::2, -3, None]
    heading = trunks[::2, -1, None] - trunks[::2, -4, None]
    turn = section.random.choice([-1, 1], forks.shape) * (1 + 0.25 * section.drift(forks.shape))
    along = np.linspace(0, 1, 4)
    return forks + heading * along * np.exp(1j * turn * (0.8 + 0.4 * along))
