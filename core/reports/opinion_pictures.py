"""The pictures on the second opinion's page."""

import numpy as np
from PIL import Image
from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib.colors import HexColor

from core.opinion import wording
from core.opinion.opinion import Opinion
from core.opinion.reasons import Standing
from core.reports.plot import Look, short
from core.segmentation.shapes import dilate
from core.transforms.intensity import stretched
from core.transforms.resizing import bounding_box, fitted, resize_bytes, resize_nearest, resize_region
from core.views.catalogue import Shading
from core.views.colours import FILL_OPACITY, default_window, lookup_table

FONT = "Report"
LOOK = Look()
_PIXELS = 720
_ZONE_MARGIN = 0.15
_ROW = 12
_LABEL_WIDTH = 104


def key_picture(opinion: Opinion) -> Image.Image:
    """The key slice, with everything that is outlined on it."""
    cut = opinion.scan.volume.slice(opinion.index, opinion.outline.mask if opinion.outline else None)
    shape = fitted(cut.pixels.shape, _PIXELS, cut.spacing)
    picture = _coloured(resize_bytes(_grey(opinion), shape))
    if cut.labels is not None:
        region = resize_region(cut.labels != 0, shape)
        picture[dilate(region, 2) & ~region] = lookup_table(Shading.LABELS)[1]
    return Image.fromarray(picture)


def zones_picture(opinion: Opinion, zones: np.ndarray) -> Image.Image:
    """The lesion close up, with each zone tinted in its own colour."""
    box = bounding_box(zones > 0, round(_ZONE_MARGIN * np.sqrt(np.count_nonzero(zones))))
    shape = fitted(zones[box].shape, _PIXELS // 2, opinion.sample().spacing)
    picture, labels = _coloured(resize_bytes(_grey(opinion)[box], shape)), resize_nearest(zones[box], shape)
    opacity = (labels > 0)[..., None] * FILL_OPACITY / 255
    return Image.fromarray(
        (picture * (1 - opacity) + lookup_table(Shading.LABELS)[labels] * opacity).astype(np.uint8)
    )


def bars(rows: list[tuple[str, float, str, str]], width: float) -> Drawing:
    """Each row is a name, a length from -1 to 1, its text and its colour. A negative bar is hollow."""
    drawing, room = Drawing(width, _ROW * len(rows)), width - _LABEL_WIDTH - 30
    for number, (name, length, text, colour) in enumerate(reversed(rows)):
        y = number * _ROW + 3
        ink = HexColor(colour)
        drawing.add(_text(0, y, short(name, 24)))
        drawing.add(
            Rect(
                _LABEL_WIDTH,
                y - 1,
                abs(length) * room,
                7,
                fillColor=ink if length > 0 else None,
                strokeColor=ink,
                strokeWidth=0.5,
            )
        )
        drawing.add(_text(width, y, text, "end"))
    return drawing


def standing_plot(standing: Standing, classes: tuple[str, ...], width: float) -> Drawing:
    """A box for the middle half of each class, a line for nine tenths of it, and a mark for this lesion."""
    value, by_class = standing.scaled()
    step, left = 8, 52
    height, room = step * len(classes) + 22, width - left - 4
    drawing = Drawing(width, height)
    drawing.add(_text(0, height - 8, short(standing.title)))
    for number, (name, (low, lower, _, upper, high)) in enumerate(
        zip(classes, by_class * room + left, strict=True)
    ):
        y, ink = height - 16 - number * step, HexColor(LOOK.colour(number))
        drawing.add(_text(0, y - 2, short(name, 13), size=6.5))
        drawing.add(Line(low, y, high, y, strokeColor=ink, strokeWidth=0.7))
        drawing.add(Rect(lower, y - 2.5, upper - lower, 5, fillColor=ink, strokeColor=None))
    drawing.add(Line(left + value * room, 9, left + value * room, height - 11, strokeWidth=1.3))
    drawing.add(_text(left, 1, standing.ends[0], size=6.5))
    drawing.add(_text(width - 4, 1, standing.ends[1], "end", size=6.5))
    return drawing


def probability_bars(opinion: Opinion, width: float, most: int) -> Drawing:
    colours = {name: LOOK.colour(number) for number, name in enumerate(opinion.judge.classes)}
    rows = [
        (wording.class_title(name), p, wording.percent(p), colours[name]) for name, p in opinion.ranked[:most]
    ]
    return bars(rows, width)


def _text(x: float, y: float, words: str, anchor: str = "start", size: float = 7.5) -> String:
    return String(x, y, words, fontName=FONT, fontSize=size, textAnchor=anchor, fillColor=HexColor(LOOK.text))


def _grey(opinion: Opinion) -> np.ndarray:
    pixels = opinion.sample().image
    return stretched(pixels, *default_window(pixels))


def _coloured(grey: np.ndarray) -> np.ndarray:
    return np.repeat(grey[..., None], 3, axis=2)
