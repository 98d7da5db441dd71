"""T, I and F as the window grows."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout

from core.imaging.volume import Slice
from core.views.catalogue import Picture
from core.views.kinds.neutrosophic import NeutrosophicView
from gui.learn.stage import ImageStage
from gui.state import State
from gui.widgets.basics import label

_CAPTIONS = ("T: the window's mean", "I: the pixel's distance from that mean", "F: 1 − T")


class NeutrosophicLesson(ImageStage):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.reach = self.add_slider("Window", 1, 15)
        self.reach.setValue(2)
        self._size = label(role="strong")
        self.add_control("", self._size)
        self.panes = [self.pane(caption) for caption in ("Slice", *_CAPTIONS)]
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, pane in enumerate(self.panes):
            grid.addWidget(pane, *divmod(place, 2))
        self.set_content(grid)

    def computation(self) -> Callable[[Slice], list[Picture]]:
        side = 2 * self.reach.value() + 1
        self._size.setText(f"{side} × {side} pixels")
        views = [NeutrosophicView(plane, side) for plane in ("T", "I", "F")]
        return lambda image: [view.render(image) for view in views]

    def present(self) -> None:
        image, pictures = self.result
        self.show_slice(self.panes[0], image)
        for pane, picture in zip(self.panes[1:], pictures, strict=True):
            pane.show_picture(picture, image)
