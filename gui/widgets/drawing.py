"""Pictures and labels as images that Qt paints without converting. Safe on any thread."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from core.views.catalogue import Picture, Shading
from core.views.colours import FILL_OPACITY, Window, colour_indices, label_edges, label_indices, lookup_table

_MAX_OVERLAY_SIDE = 4096


@dataclass(frozen=True, eq=False)
class Drawing:
    picture: Picture
    indices: np.ndarray
    """Each pixel's row in the look-up table."""
    image: QImage
    display: tuple[Window | None, bool]
    """The window and the inversion that it was drawn with."""

    @cached_property
    def histogram(self) -> np.ndarray:
        return np.bincount(self.indices[self.picture.counted].ravel(), minlength=256)


def draw(picture: Picture, window: Window | None = None, inverted: bool = False) -> Drawing:
    indices = np.ascontiguousarray(colour_indices(picture, window))
    backwards = inverted and picture.shading is Shading.WINDOWED
    if picture.shading in (Shading.WINDOWED, Shading.GREY) and not backwards:
        image = _wrapped(indices, QImage.Format.Format_Grayscale8)
    else:
        image = _wrapped(indices, QImage.Format.Format_Indexed8)
        image.setColorTable(_colour_table(picture.shading, 255)[:: -1 if backwards else 1])
    return Drawing(picture, indices, image.convertToFormat(QImage.Format.Format_RGB32), (window, inverted))


def draw_labels(
    labels: np.ndarray, visible: QRectF, scale: tuple[float, float], thickness: int, fill: bool
) -> tuple[QImage, QRectF] | None:
    """Outlines at screen resolution, and the rectangle of the labels that they cover, in label pixels.

    `scale` is screen pixels to a label pixel, down and across. Work follows the screen's size, not the zoom.
    """
    spans = []
    for axis, low, high in ((1, visible.top(), visible.bottom()), (0, visible.left(), visible.right())):
        used = np.flatnonzero(labels.any(axis))
        if not used.size:
            return None
        start, stop = max(used[0], int(low) - 1), min(used[-1] + 1, int(high) + 2)
        if stop <= start:
            return None
        spans.append((int(start), int(stop)))
    rows, columns = (
        start + ((np.arange(count) + 0.5) * (stop - start) / count).astype(np.intp)
        for (start, stop), step in zip(spans, scale, strict=True)
        for count in [min(max(round((stop - start) * step), 1), _MAX_OVERLAY_SIDE)]
    )
    large = label_indices(labels[rows])[:, columns]
    edge = label_edges(large, thickness)
    # Rows 1 to 127 of the table are outlines; the same colours, see-through, follow as fills.
    large = np.ascontiguousarray(np.where(large > 127, (large - 1) % 120 + 1, large))
    codes = np.where(edge | (large == 0), large, large + 128) if fill else large * edge
    image = _wrapped(np.ascontiguousarray(codes), QImage.Format.Format_Indexed8)
    image.setColorTable(_overlay_table())
    (top, bottom), (left, right) = spans
    area = QRectF(left, top, right - left, bottom - top)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), area


def _wrapped(indices: np.ndarray, form: QImage.Format) -> QImage:
    height, width = indices.shape
    # Qt would copy a read-only buffer's image when its colour table is set, but it needs a writable one.
    buffer = indices if indices.flags.writeable else indices.copy()
    return QImage(buffer.data, width, height, width, form)


@cache
def _colour_table(shading: Shading, alpha: int) -> list[int]:
    return [
        alpha << 24 | red << 16 | green << 8 | blue for red, green, blue in lookup_table(shading).tolist()
    ]


@cache
def _overlay_table() -> list[int]:
    return [0, *_colour_table(Shading.LABELS, 255)[1:128], *_colour_table(Shading.LABELS, FILL_OPACITY)[:128]]
