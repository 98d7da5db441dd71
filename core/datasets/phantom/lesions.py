"""Three kinds of lesion, painted over a drawn slice."""

from dataclasses import dataclass

import numpy as np

from core.datasets.phantom.base import SELLA
from core.datasets.phantom.sketch import on_side
from core.datasets.phantom.tissues import GREY, WHITE
from core.datasets.phantom.vault import LOWEST_MM, inner_table

CLASSES = ("glioma", "meningioma", "pituitary", "none")


@dataclass(frozen=True)
class Lesion:
    kind: str
    centre: complex
    height: float
    radius: float
    brightness: float
    decay: float = 0
    """From 0 to 1: how much of it has died or turned to cysts. The kinds overlap in this, as real ones do."""

    def radius_at(self, height: float) -> float:
        return self.radius * float(np.sqrt(max(1 - ((height - self.height) / (1.1 * self.radius)) ** 2, 0)))

    def push(self, points: np.ndarray, height: float) -> np.ndarray:
        """Its mass effect: the brain around it gives way, and the skull does not."""
        if self.kind not in ("glioma", "meningioma"):
            return points
        away = points - self.centre
        reach = 1.9 * self.radius
        table = inner_table(height)
        depth = 1 - np.hypot(points.real / table.real.max(), points.imag / table.imag.max())
        strength = 0.55 * self.radius_at(height) / self.radius * np.clip(depth * 3 - 0.15, 0, 1)
        return points + away * strength * np.exp(-((np.abs(away) / reach) ** 2))


def plan_lesion(kind: str, random: np.random.Generator) -> Lesion:
    """Each kind where it usually grows. For `none`, only the height that the slices are taken at."""
    side, brightness, decay = random.choice([-1, 1]), random.uniform(0.85, 1.12), random.uniform(0, 1)
    if kind == "pituitary":
        centre, height = SELLA + random.normal(0, 1), random.uniform(0, 4)
        return Lesion(kind, centre, height, random.uniform(9, 16), brightness, 0.55 * decay**2)
    if kind == "glioma":
        centre = complex(on_side(random.uniform(29, 34) + 1j * random.uniform(-38, 42), side))
        return Lesion(kind, centre, random.uniform(44, 54), random.uniform(12, 22), brightness, decay**0.7)
    if kind == "meningioma":
        height, radius = random.uniform(62, 74), random.uniform(10, 20)
        table = inner_table(height)
        root = table[random.integers(6, len(table) // 2 - 6)]
        centre = complex(on_side(root * (1 - 0.55 * radius / abs(root)), side))
        return Lesion(kind, centre, height, radius, brightness, 0.55 * decay**2)
    return Lesion(kind, 0, random.uniform(LOWEST_MM + 5, 40), 0, 0)


@dataclass(frozen=True)
class Surroundings:
    """What painting needs to know of each pixel."""

    offsets: np.ndarray
    """From the lesion's centre, in mm."""
    in_skull: np.ndarray
    coarse: np.ndarray
    fine: np.ndarray
    """Smooth standard normal fields, with features of about 12 mm and 4 mm."""


def paint(pixels: np.ndarray, lesion: Lesion, height: float, near: Surroundings) -> np.ndarray:
    """Changes `pixels`, and returns the lesion's mask."""
    radius = lesion.radius_at(height)
    distance = np.abs(near.offsets)
    roughness = {"glioma": 0.9, "meningioma": 0.6, "pituitary": 0.6}[lesion.kind] + 1.6 * lesion.decay
    depth = radius - distance + roughness * (near.coarse + 0.25 * lesion.decay * near.fine)
    if lesion.kind == "glioma":
        _swell(pixels, depth + 15 + 3 * near.coarse, near)
    elif lesion.kind == "meningioma":
        _swell(pixels, depth + 4 + 3 * near.coarse, near)
        pixels *= 1 - 0.4 * _ramp(depth + 1.2, 1) * near.in_skull
        # The dural tail: the lining of the skull thickens and enhances beside the lesion.
        lining = near.in_skull * (1 - np.minimum.reduce(_neighbours(near.in_skull)))
        pixels += (190 - pixels) * lining * _ramp(depth + 12, 14)
    cover = _ramp(depth, 1 + lesion.decay) * (1 if lesion.kind == "pituitary" else near.in_skull)
    rim_mm = np.maximum(radius * (1.25 - 1.1 * lesion.decay) + 1.3 * near.fine - 2 * near.coarse, 1.4)
    necrosis = _ramp(depth - rim_mm, 3)
    living = (
        (164 if lesion.kind == "pituitary" else 178) + (5 + 11 * lesion.decay) * near.fine + 4 * near.coarse
    )
    tone = living * (1 - necrosis) + (56 + 7 * near.fine) * necrosis
    pixels += (tone * lesion.brightness - pixels) * cover
    return cover > 0.5


def _swell(pixels: np.ndarray, depth: np.ndarray, near: Surroundings) -> None:
    """Oedema darkens white matter and spares the cortex, so it spreads like fingers."""
    whiteness = np.clip((pixels - GREY) / (WHITE - GREY), 0, 1) * (pixels <= WHITE)
    pixels -= (32 + 6 * near.fine) * whiteness * _ramp(depth, 7) * near.in_skull


def _ramp(values: np.ndarray, width: float) -> np.ndarray:
    return np.clip(values / width + 0.5, 0, 1)


def _neighbours(field: np.ndarray) -> list[np.ndarray]:
    return [np.roll(field, shift, axis) for shift in (-2, 2) for axis in (0, 1)]
