"""Several views of one slice side by side, as one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.base.errors import UserError
from core.base.fonts import font_file
from core.base.threads import parallel_map
from core.imaging.volume import Slice
from core.io.pictures import write_picture
from core.transforms.resizing import fitted, resize_nearest
from core.views.catalogue import Picture, Shading, View
from core.views.colours import (
    FILL_OPACITY,
    Window,
    colour_indices,
    label_colour,
    label_edges,
    label_indices,
    lookup_table,
)
from core.views.presets import grid_columns

MOST_VIEWS = 64
SYNTHETIC_NOTICE = "Synthetic image: not a patient"

_SIDE = 512
_BAR = 36
_GAP = 6
_MARGIN = 10
_PANEL, _INK, _QUIET_INK, _WARNING = "#23272e", "#f0f2f5", "#b4bac4", "#f0c040"


@dataclass(frozen=True)
class SheetStyle:
    window: Window | None = None
    """Of the slice's own values. None chooses it from them."""
    inverted: bool = False
    masks: Literal["outline", "fill", "hidden"] = "outline"
    synthetic: bool = False
    heading: str = ""
    """Such as the slice's number. Never the patient's identity."""
    columns: int = 0
    """0 chooses them from the number of views."""


def save_sheet(path: Path, image: Slice, views: Sequence[View], style: SheetStyle) -> None:
    """As PNG; that of a real scan also as TIFF, JPEG or BMP."""
    write_picture(path, np.asarray(draw_sheet(image, views, style)), style.synthetic)


def draw_sheet(image: Slice, views: Sequence[View], style: SheetStyle) -> Image.Image:
    """A view that has nothing to draw shows its reason."""
    if not 0 < len(views) <= MOST_VIEWS:
        raise UserError(f"a sheet holds 1 to {MOST_VIEWS} views, not {len(views)}")
    columns = min(style.columns or grid_columns(len(views)), len(views))
    top = _BAR + _GAP if style.heading or style.synthetic else 0
    across, down = _SIDE + _GAP, _SIDE + _BAR + _GAP
    sheet = Image.new(
        "RGB", (columns * across - _GAP, top + ceil(len(views) / columns) * down - _GAP), _PANEL
    )
    pen, room = ImageDraw.Draw(sheet), sheet.width - 2 * _MARGIN
    if style.synthetic:
        pen.text((sheet.width - _MARGIN, top / 2), SYNTHETIC_NOTICE, _WARNING, _font(18), "rm")
        room -= int(_font(18).getlength(SYNTHETIC_NOTICE)) + _MARGIN
    pen.text((_MARGIN, top / 2), _shortened(style.heading, 18, room), _INK, _font(18), "lm")
    pictures = parallel_map(partial(_rendered, image), views, "Drawing the sheet")
    for place, (view, picture) in enumerate(zip(views, pictures, strict=True)):
        x, y = place % columns * across, top + place // columns * down
        caption = _shortened(view.caption(), 18, _SIDE - 2 * _MARGIN)
        pen.text((x + _MARGIN, y + _BAR / 2), caption, _INK, _font(18), "lm")
        sheet.paste(_pane(picture, image, style), (x, y + _BAR))
    return sheet


def _rendered(image: Slice, view: View) -> Picture | str:
    try:
        return view.render(image)
    except UserError as error:
        return str(error)


def _pane(picture: Picture | str, image: Slice, style: SheetStyle) -> Image.Image:
    pane = Image.new("RGB", (_SIDE, _SIDE))
    pen = ImageDraw.Draw(pane, "RGBA")
    if isinstance(picture, str):
        _write(pen, (_SIDE / 2, _SIDE / 2), "mm", picture, _QUIET_INK)
        return pane
    if picture.covers_slice:
        shape = fitted(image.pixels.shape, _SIDE, image.spacing)
    else:
        shape = fitted(picture.values.shape, _SIDE)
    pane.paste(_coloured(picture, shape, style), ((_SIDE - shape[1]) // 2, (_SIDE - shape[0]) // 2))
    near, middle, far = _MARGIN, _SIDE / 2, _SIDE - _MARGIN
    if picture.covers_slice and (letters := image.geometry.letters):
        places = {"lm": (near, middle), "rm": (far, middle), "mt": (middle, near), "mb": (middle, far)}
        for (anchor, place), letter in zip(places.items(), letters, strict=True):
            _write(pen, place, anchor, letter, _INK)
    lines = [(f"■ {name}", label_colour(label)) for label, name in enumerate(picture.label_names, start=1)]
    for row, (text, colour) in enumerate(lines):
        _write(pen, (near, near + 20 * row), "la", text, colour)
    if picture.note:
        # One line up where the bottom letter needs the last.
        lift = 22 if picture.covers_slice and image.geometry.letters else 0
        _write(pen, (near, far - lift), "ld", picture.note, _QUIET_INK)
    return pane


def _coloured(picture: Picture, shape: tuple[int, ...], style: SheetStyle) -> Image.Image:
    indices, table = colour_indices(picture, style.window), lookup_table(picture.shading)
    if style.inverted and picture.shading is Shading.WINDOWED:
        table = table[::-1]
    # Labels and the cells of a matrix stay crisp.
    blocky = picture.shading is Shading.LABELS or (not picture.covers_slice and shape[0] >= 4 * len(indices))
    resampling = Image.Resampling.NEAREST if blocky else Image.Resampling.BILINEAR
    drawn = Image.fromarray(np.ascontiguousarray(indices)).resize((shape[1], shape[0]), resampling)
    drawn.putpalette(table.tobytes())
    drawn = drawn.convert("RGB")
    if picture.overlay is not None and style.masks != "hidden":
        labels = label_indices(resize_nearest(picture.overlay, shape))
        opacity = np.where(
            label_edges(labels, 2), 255, (labels != 0) * FILL_OPACITY * (style.masks == "fill")
        )
        colours = Image.fromarray(lookup_table(Shading.LABELS)[labels])
        drawn.paste(colours, mask=Image.fromarray(opacity.astype(np.uint8)))
    return drawn


def _write(pen: ImageDraw.ImageDraw, place: tuple[float, float], anchor: str, text: str, colour: str) -> None:
    """On a dark ground, which keeps it legible over any image."""
    text = _shortened(text, 15, _SIDE - 2 * _MARGIN)
    left, top, right, bottom = pen.textbbox(place, text, _font(15), anchor)
    pen.rectangle((left - 3, top - 3, right + 3, bottom + 3), (0, 0, 0, 170))
    pen.text(place, text, colour, _font(15), anchor)


def _shortened(text: str, size: int, room: int) -> str:
    text = " ".join(text[:300].split())
    while len(text) > 1 and _font(size).getlength(text) > room:
        text = text[:-2] + "…"
    return text


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(), size)
