"""Drawing anatomy. A point is x + yj in mm from the head's centre: x to its left, y to its back."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

SIDE = 256
PIXEL_MM = 0.9
# Shapes are drawn this much finer and then averaged, which gives their edges partial volume.
_FINER = 2

Points = np.ndarray | Sequence[complex]


@cache
def _spline(count: int, steps: int, closed: bool) -> np.ndarray:
    """The matrix from control points to a Catmull-Rom curve through them."""
    along = np.arange(count * steps if closed else (count - 1) * steps + 1) / steps
    span, t = along.astype(int), along % 1
    weights = (t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1))
    matrix = np.zeros((len(along), count))
    for shift, weight in enumerate(weights, start=-1):
        control = (span + shift) % count if closed else np.clip(span + shift, 0, count - 1)
        np.add.at(matrix, (np.arange(len(along)), control), weight / 2)
    return matrix


def curve(points: Points, steps: int = 5) -> np.ndarray:
    return _spline(len(points), steps, False) @ np.asarray(points)


def loop(points: Points, steps: int = 6) -> np.ndarray:
    return _spline(len(points), steps, True) @ np.asarray(points)


def on_side(points: Points | complex, side: int) -> np.ndarray:
    """Points of the left half (side 1) as they are, or mirrored to the right (side -1)."""
    return np.asarray(points) if side > 0 else -np.conj(points)


def symmetric(half: Points) -> np.ndarray:
    """A smooth clockwise outline from its left half, which runs from the front midline to the back."""
    return loop(np.concatenate([half, on_side(half, -1)[-2:0:-1]]))


def outward(outline: np.ndarray) -> np.ndarray:
    """The unit normals of a clockwise outline."""
    tangents = np.roll(outline, -1) - np.roll(outline, 1)
    return -1j * tangents / np.abs(tangents)


def grown(outline: np.ndarray, mm: float | np.ndarray) -> np.ndarray:
    return outline + outward(outline) * mm


def oval(centre: complex | np.ndarray, across: float, along: float, turn: float = 0) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return centre + (across * np.cos(angles) + 1j * along * np.sin(angles)) * np.exp(1j * turn)


def ribbons(paths: np.ndarray, half_widths: float | np.ndarray) -> np.ndarray:
    """The round-ended outline of each path. The last axis runs along a path."""
    padded = np.concatenate([paths[..., :1], paths, paths[..., -1:]], axis=-1)
    tangents = padded[..., 2:] - padded[..., :-2]
    ahead = tangents / (np.abs(tangents) + 1e-9) * half_widths
    cap = np.exp(1j * np.pi * np.array([-0.25, 0, 0.25]))
    pieces = (
        paths - 1j * ahead,
        paths[..., -1:] + ahead[..., -1:] * cap,
        (paths + 1j * ahead)[..., ::-1],
        paths[..., :1] - ahead[..., :1] * cap,
    )
    return np.concatenate(pieces, axis=-1)


class Sketch:
    """Flat tones, each shape over the last. `place` moves the drawn anatomy to where this head has it."""

    def __init__(self, place: Callable[[np.ndarray], np.ndarray]) -> None:
        self._place = place
        self._image = Image.new("L", (SIDE * _FINER, SIDE * _FINER))
        self._draw = ImageDraw.Draw(self._image)

    def fill(self, outlines: np.ndarray, tone: float) -> None:
        """One outline, or one a row."""
        placed = (self._place(np.atleast_2d(outlines)) / PIXEL_MM + SIDE / 2 * (1 + 1j)) * _FINER
        for corners in np.ascontiguousarray(placed).view(float).tolist():
            self._draw.polygon(corners, fill=round(tone))

    def stroke(self, path: Points, half_widths: float | Sequence[float] | np.ndarray, tone: float) -> None:
        """A smooth line through the points. It vanishes where its width is not above zero."""
        widths = curve(np.broadcast_to(half_widths, len(path)))
        points = curve(path)
        for run in np.split(np.arange(len(points)), np.flatnonzero(np.diff(widths > 0)) + 1):
            if len(run) > 1 and widths[run[0]] > 0:
                self.fill(ribbons(points[run], widths[run]), tone)

    def pixels(self) -> np.ndarray:
        return np.asarray(self._image.reduce(_FINER), np.float32)
