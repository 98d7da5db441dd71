"""One drawn patient: a head of their own, a lesion, and a scanner with its own shading and noise."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from core.datasets.phantom.base import draw_base
from core.datasets.phantom.lesions import Surroundings, paint, plan_lesion
from core.datasets.phantom.sketch import PIXEL_MM, SIDE, Sketch
from core.datasets.phantom.tissues import Section
from core.datasets.phantom.vault import draw_vault, inner_table

SLICE_MM = 3.0

_AXIS = (np.arange(SIDE, dtype=np.float32) + 0.5 - SIDE / 2) * PIXEL_MM


class Patient:
    """The same kind and seed always give the same slices."""

    def __init__(self, kind: str, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._seed = seed
        self._lesion = plan_lesion(kind, random)
        self._atrophy = random.uniform(0.75, 1.3)
        self._stretch = random.uniform(0.94, 1.07), random.uniform(0.95, 1.04)
        self._turn = np.exp(1j * random.normal(0, 0.05))
        self._shift = complex(*random.normal(0, 2, 2)) + 4j * (kind == "pituitary")
        self._lumps = random.normal(0, 0.8, 4) + 1j * random.normal(0, 0.8, 4), random.uniform(0, 6.3, 4)
        self._coarse, self._fine, self._grain = (
            [_smooth_field(random, cells) for _ in range(2)] for cells in (22, 64, 120)
        )
        self._shading = random.uniform(0.94, 1.1) * (1 + 0.05 * _smooth_field(random, 4))
        # The gland is scanned in thinner slices, which are noisier.
        self._noise = random.uniform(3, 3.4) + 0.4 * (kind == "pituitary")
        self._blur = random.uniform(0.145, 0.155)

    def slices(self, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Pixels and the lesion's mask, from the lowest slice up, centred on the lesion."""
        for index in range(count):
            height = self._lesion.height + (index - (count - 1) / 2) * SLICE_MM
            pixels, mask = self._tissue(height)
            yield self._scanned(pixels, np.random.default_rng([self._seed, 2, index])), mask

    def _posed(self, points: np.ndarray) -> np.ndarray:
        sizes, phases = self._lumps
        x, y = np.float32(points.real / 28), np.float32(points.imag / 28)
        waves = np.sin(np.stack([x, y, x + y, x - y], axis=-1) + phases.astype(np.float32))
        points = points + waves @ sizes
        return (
            points.real * self._stretch[0] + 1j * points.imag * self._stretch[1]
        ) * self._turn + self._shift

    def _tissue(self, height: float) -> tuple[np.ndarray, np.ndarray]:
        lesion = self._lesion
        sketch = Sketch(lambda points: self._posed(lesion.push(points, height)))
        draw = draw_base if lesion.kind == "pituitary" else draw_vault
        draw(Section(sketch, np.random.default_rng([self._seed, 1]), height, self._atrophy))
        pixels = sketch.pixels()
        coarse, fine, grain = (
            pair[0] * np.float32(np.cos(height / over_mm)) + pair[1] * np.float32(np.sin(height / over_mm))
            for pair, over_mm in ((self._coarse, 12), (self._fine, 6), (self._grain, 3))
        )
        mask = np.zeros(pixels.shape, bool)
        if lesion.radius:
            centre = complex(self._posed(np.array(lesion.centre)))
            skull = Sketch(self._posed)
            skull.fill(inner_table(height), 255)
            rows, columns = (_within(at, lesion.radius + 36) for at in (centre.imag, centre.real))
            offsets = _AXIS[columns] + 1j * _AXIS[rows, None] - centre
            near = Surroundings(
                offsets, *(each[rows, columns] for each in (skull.pixels() / 255, coarse, fine))
            )
            mask[rows, columns] = paint(pixels[rows, columns], lesion, height, near)
        # Fat and marrow are mottled, and the brain much less so.
        mottle = np.clip((pixels - 100) / 1100, 0.014, 0.07) * np.where(mask, np.float32(0.4), 1)
        return pixels * (1 + mottle * (grain + 0.6 * fine) + 0.012 * coarse), mask

    def _scanned(self, pixels: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The magnitude of a noisy complex signal, so that the air is not black but Rayleigh noise."""
        channels = random.standard_normal((2, SIDE, SIDE), np.float32) * self._noise
        channels[0] += pixels * self._shading
        for axis in (1, 2):
            channels += self._blur * (np.roll(channels, 1, axis) + np.roll(channels, -1, axis) - 2 * channels)
        return np.minimum(np.sqrt(np.square(channels).sum(axis=0)) + 0.5, 255).astype(np.uint8)


def _smooth_field(random: np.random.Generator, cells: int) -> np.ndarray:
    seeds = Image.fromarray(random.standard_normal((cells, cells), np.float32))
    return np.asarray(seeds.resize((SIDE, SIDE), Image.Resampling.BICUBIC))


def _within(centre: float, mm: float) -> slice:
    return slice(*np.searchsorted(_AXIS, (centre - mm, centre + mm)))
