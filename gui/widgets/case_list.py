"""Cases as thumbnails, with their names hidden when identity is."""

from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from core.datasets.dataset import Case, Reading
from core.imaging.scan import Scan
from core.views.catalogue import Picture, Shading
from gui.state import State
from gui.widgets.drawing import draw
from gui.widgets.thumbnails import ThumbnailList


class CaseList(ThumbnailList):
    """Its items are Cases. `detail(case, row)` gives the second line: the class, unless you replace it."""

    def __init__(self, state: State, *, tile: int = 0, empty: str = "") -> None:
        super().__init__(state.jobs, self._describe, case_thumbnail, tile=tile, empty=empty)
        self.noun = "Case"
        self.detail: Callable[[Case, int], str] = lambda case, row: case.label
        self._state = state
        state.hide_identity.changed.connect(self.viewport().update)

    def _describe(self, case: Case, row: int) -> tuple[str, str]:
        name = case.name if case.series else PurePath(case.name).name
        return self._state.name_for(name, f"{self.noun} {row + 1}"), self.detail(case, row)


def case_thumbnail(case: Case, side: int) -> QImage:
    from core.datasets.loading import chosen_slice, load_scan

    scan, mask = load_scan(case)
    return thumbnail(scan, chosen_slice(scan, mask, case, Reading()), side)


def thumbnail(scan: Scan, index: int, side: int) -> QImage:
    image = scan.volume.slice(index)
    drawing = draw(Picture(image.pixels, Shading.WINDOWED), scan.header.window, scan.header.inverted)
    height, width = image.pixels.shape * image.geometry.steps[1:]
    scale = side / max(height, width)
    return drawing.image.scaled(
        max(round(width * scale), 1),
        max(round(height * scale), 1),
        Qt.AspectRatioMode.IgnoreAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
