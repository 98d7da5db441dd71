"""The colours of panes and sheets. All of them stay distinct under the common colour-vision deficiencies."""

from functools import cache

import numpy as np

from core.base.palette import BLUE, GREEN, ORANGE, PINK, SKY, VERMILION, WHITE, YELLOW
from core.transforms.intensity import stretched
from core.views.catalogue import Picture, Shading

Window = tuple[float, float]

# Labels lie on black, where blue is the dimmest.
_LABEL_COLOURS = (ORANGE, SKY, GREEN, YELLOW, PINK, VERMILION, WHITE, BLUE)
# Lightness rises steadily along HEAT, and on both sides of SIGNED's dark zero.
_RAMPS = {
    Shading.WINDOWED: ("#000000", "#ffffff"),
    Shading.GREY: ("#000000", "#ffffff"),
    Shading.HEAT: ("#000000", "#2d1060", "#7a1f78", "#c43c55", "#f37a20", "#fbc336", "#fffbd0"),
    Shading.SIGNED: ("#c8e8ff", "#2f86d6", "#000000", "#d2691a", "#ffe2b8"),
}
FILL_OPACITY = 96
"""Of a filled mask, out of 255."""
_SAMPLED_PIXELS = 1 << 16
_WINDOW_TAIL = 0.002


@cache
def lookup_table(shading: Shading) -> np.ndarray:
    """(256, 3) uint8, from the low end of `levels_of` to the high end. For LABELS, row n is label n."""
    if shading is Shading.LABELS:
        table = np.zeros((256, 3), np.uint8)
        table[1:] = np.resize(_channels(_LABEL_COLOURS), (255, 3))
        return table
    stops = _channels(_RAMPS[shading])
    places = np.linspace(0, 255, len(stops))
    return (
        np.stack([np.interp(range(256), places, channel) for channel in stops.T], 1).round().astype(np.uint8)
    )


def label_colour(label: int) -> str:
    """As #rrggbb, for a label from 1 up."""
    return _LABEL_COLOURS[(label - 1) % len(_LABEL_COLOURS)]


def default_window(pixels: np.ndarray) -> Window:
    """The values to show as black and as white, for a slice or a volume. A few extreme ones do not count."""
    stride = max(1, round((pixels.size / _SAMPLED_PIXELS) ** (1 / pixels.ndim)))
    sample = np.sort(pixels[(slice(None, None, stride),) * pixels.ndim].astype(np.float32), axis=None)
    # The tails are shares of what is not background, however little of the field the head fills.
    tissue = sample.size - int(np.searchsorted(sample, sample[0], "right"))
    tail = int(_WINDOW_TAIL * tissue)
    low, high = float(sample[tail]), float(sample[-1 - tail])
    return (low, high) if high > low else _widened(float(pixels.min()), float(pixels.max()))


def levels_of(picture: Picture, window: Window | None = None) -> Window:
    """The values at the two ends of the picture's look-up table. `window` is the user's, for the slice."""
    if picture.shading is Shading.LABELS:
        return 0.0, 255.0
    if picture.shading is Shading.WINDOWED:
        return window or picture.levels or default_window(picture.values)
    if picture.levels:
        return _widened(*picture.levels)
    low, high = float(picture.values.min()), float(picture.values.max())
    if picture.shading is Shading.SIGNED:
        reach = max(-low, high) or 1.0
        return -reach, reach
    return _widened(low, high)


def colour_indices(picture: Picture, window: Window | None = None) -> np.ndarray:
    """Each value's row in the look-up table, as uint8."""
    values, levels = picture.values, levels_of(picture, window)
    if values.dtype == np.uint8 and levels == (0, 255):
        return values
    if picture.shading is Shading.LABELS:
        return label_indices(values)
    return stretched(values, *levels)


def label_indices(labels: np.ndarray) -> np.ndarray:
    """Rows of the LABELS table for labels of any size, in the colours that `label_colour` gives."""
    if labels.dtype == np.uint8:
        return labels
    return np.where(labels, (labels.astype(np.int64) - 1) % len(_LABEL_COLOURS) + 1, 0).astype(np.uint8)


def label_edges(labels: np.ndarray, thickness: int) -> np.ndarray:
    """The pixels of each label that lie within `thickness` of its border."""
    padded, reach = np.pad(labels, thickness), 2 * thickness
    middle = slice(thickness, -thickness)
    return (labels != 0) & (
        (labels != padded[:-reach, middle])
        | (labels != padded[reach:, middle])
        | (labels != padded[middle, :-reach])
        | (labels != padded[middle, reach:])
    )


def _widened(low: float, high: float) -> Window:
    return (low, high) if high > low else (low, low + 1)


def _channels(colours: tuple[str, ...]) -> np.ndarray:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
