"""The open image: which slice shows, through which window, and what is drawn on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from core.datasets.dataset import Case
from core.imaging.geometry import Plane, Turn
from core.imaging.scan import Scan
from core.imaging.volume import Mask, Slice, Volume
from core.views.colours import Window, default_window
from core.views.workspace import Position, Ruler
from gui.series import Series
from gui.work import Work


@dataclass(frozen=True, eq=False)
class Overlay:
    """Coloured zones, shown in place of the outline on some slices of one plane."""

    plane: Plane
    slices: Mapping[int, np.ndarray]
    names: tuple[str, ...] = ()
    """What 1, 2, … mean."""


class Study(QObject):
    opened = Signal()
    """Another image, or none."""
    moved = Signal()
    """Another slice, plane, crosshair position or volume of the fourth axis."""
    edited = Signal()
    """The mask or the rulers changed, and the stroke is over."""
    changed = Signal()
    """After any of the three above."""
    windowed = Signal()
    overlaid = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scan: Scan | None = None
        self.case: Case | None = None
        self.series: Series | None = None
        self.work = Work()
        self.overlay: Overlay | None = None
        self.partial = False
        """True while `scan` is only a first slice, shown until the rest are read."""
        self.plane = Plane.AXIAL
        self.voxel = (0, 0, 0)
        """The crosshair, as indices of the stored array. The slice of each plane passes through it."""
        self.volume_index = 0
        self.window: Window = (0.0, 1.0)
        self.inverted = False
        self._turns: dict[Plane, Turn] = {}
        self._slices: dict[tuple[Plane, int], Slice] = {}

    def open(
        self,
        scan: Scan | None,
        work: Work | None = None,
        case: Case | None = None,
        *,
        position: Position | None = None,
        partial: bool = False,
        series: Series | None = None,
    ) -> None:
        """Show the scan at that position, or else at its middle and in its own plane."""
        self.scan, self.work, self.case, self.partial = scan, work or Work(), case, partial
        self.series, self.overlay, self.volume_index = series, None, 0
        self._slices.clear()
        if scan:
            self._turns = {plane: scan.volume.geometry.turn_to(plane) for plane in Plane}
            self.plane = scan.volume.plane
            self.voxel = self._inside(np.array(scan.volume.voxels.shape) // 2)
            self.window = scan.header.window or default_window(scan.volume.voxels)
            self.inverted = scan.header.inverted
        if scan and position:
            self.plane, self.voxel, self.window = (
                position.plane,
                self._inside(position.voxel),
                position.window,
            )
            self.volume_index = min(max(position.volume, 0), len(scan.volumes) - 1)
        self.opened.emit()
        self.changed.emit()

    @property
    def whole(self) -> bool:
        """Whether a scan is open, and all of it has been read."""
        return self.scan is not None and not self.partial

    @property
    def is_volume(self) -> bool:
        return self.whole and min(self.volume.voxels.shape) > 1

    @property
    def position(self) -> Position:
        return Position(self.plane, self.voxel, self.volume_index, self.window)

    @property
    def mask(self) -> Mask | None:
        return self.work.mask

    def mask_copy(self) -> Mask | None:
        """For a job, since strokes change the mask in place."""
        return self.mask and replace(self.mask, voxels=self.mask.voxels.copy())

    @property
    def volume(self) -> Volume:
        assert self.scan is not None
        return self.scan.volumes[self.volume_index]

    @property
    def synthetic(self) -> bool:
        return self.scan is not None and self.scan.header.synthetic

    @property
    def unit(self) -> str:
        return self.volume.geometry.unit

    def depth(self, plane: Plane | None = None) -> int:
        return self.volume.voxels.shape[self._axis(plane or self.plane)[0]]

    def index(self, plane: Plane | None = None) -> int:
        """The shown slice, as `Volume.slice` counts."""
        axis, backwards = self._axis(plane or self.plane)
        return self.volume.voxels.shape[axis] - 1 - self.voxel[axis] if backwards else self.voxel[axis]

    def slice(self, plane: Plane | None = None) -> Slice:
        """The shown slice: one object until it changes, and safe to hand to a job."""
        plane = plane or self.plane
        key = plane, self.index(plane)
        if key not in self._slices:
            self._slices = {other: kept for other, kept in self._slices.items() if other[0] != plane}
            self._slices[key] = self.slice_at(key[1], plane)
        return self._slices[key]

    def slice_at(self, index: int, plane: Plane) -> Slice:
        cut = self.volume.slice(index, self.mask, plane)
        # The mask is edited in place, so a job must not share its memory.
        return cut if cut.labels is None else replace(cut, labels=cut.labels.copy())

    def zones(self, plane: Plane) -> np.ndarray | None:
        """The overlay's labels on the shown slice."""
        overlay = self.overlay
        return overlay.slices.get(self.index(plane)) if overlay and overlay.plane is plane else None

    def is_gap(self, plane: Plane | None = None) -> bool:
        """Whether the shown slice is one that the series lacks."""
        assert self.scan is not None
        return self._axis(plane or self.plane)[0] == 0 and self.voxel[0] in self.scan.missing

    def gaps(self) -> list[int]:
        """The slices of the shown plane that the series lacks."""
        assert self.scan is not None
        axis, backwards = self._axis(self.plane)
        last = self.depth() - 1
        return [] if axis else [last - index if backwards else index for index in self.scan.missing]

    def go_to(self, index: int, plane: Plane | None = None) -> None:
        self.move(self._with_index(index, plane or self.plane))

    def show_slice(self, index: int, plane: Plane) -> None:
        self.move(self._with_index(index, plane), plane)

    def scroll(self, steps: int, plane: Plane | None = None) -> None:
        if self.scan:
            self.go_to(self.index(plane) + steps, plane)

    def move(self, voxel: ArrayLike, plane: Plane | None = None, volume_index: int | None = None) -> None:
        """Put the crosshair on the nearest voxel; also change the plane or the volume, if given."""
        assert self.scan is not None
        chosen = self.volume_index if volume_index is None else volume_index
        wanted = self._inside(voxel), plane or self.plane, min(max(chosen, 0), len(self.scan.volumes) - 1)
        if wanted == (self.voxel, self.plane, self.volume_index):
            return
        if wanted[2] != self.volume_index:
            self._slices.clear()
        self.voxel, self.plane, self.volume_index = wanted
        self.moved.emit()
        self.changed.emit()

    def set_window(self, window: Window) -> None:
        self.window = window
        self.windowed.emit()

    def invert(self) -> None:
        self.inverted = not self.inverted
        self.windowed.emit()

    def set_overlay(self, overlay: Overlay | None) -> None:
        self.overlay = overlay
        self.overlaid.emit()

    def set_mask(self, mask: Mask | None, *, drawn: bool = True) -> None:
        """Replace the outline, as one step that Undo takes back. Strokes will edit this mask in place.

        One that was not `drawn` can be made or opened again, so it leaves nothing new to save.
        """
        unsaved = self.work.unsaved
        self.work.replace(mask, self.work.rulers)
        if not (drawn or unsaved):
            self.work.saved_revision = self.work.revision
        self._after_edit()

    def set_labels(self, labels: np.ndarray, index: int, plane: Plane) -> None:
        """Replace the outline on one slice, as one step."""
        if self.work.paint(plane, index, labels, self.mask or Mask.empty_like(self.volume)):
            self._after_edit()

    def set_rulers(self, rulers: tuple[Ruler, ...]) -> None:
        self.work.replace(self.mask, rulers)
        self.edited.emit()
        self.changed.emit()

    def step_history(self, backwards: bool) -> None:
        """Undo or redo, and go to the slice where it happened."""
        if self.work.past if backwards else self.work.future:
            place = self.work.step(backwards)
            self._after_edit()
            if place:
                self.show_slice(place[1], place[0])

    def _after_edit(self) -> None:
        self.overlay = None
        self._slices.clear()
        self.edited.emit()
        self.changed.emit()

    def _axis(self, plane: Plane) -> tuple[int, bool]:
        turn = self._turns[plane]
        return turn.order[0], 0 in turn.reversed_axes

    def _with_index(self, index: int, plane: Plane) -> tuple[int, int, int]:
        axis, backwards = self._axis(plane)
        voxel = list(self.voxel)
        voxel[axis] = self.volume.voxels.shape[axis] - 1 - index if backwards else index
        return self._inside(voxel)

    def _inside(self, voxel: ArrayLike) -> tuple[int, int, int]:
        first, second, third = np.clip(np.rint(voxel), 0, np.array(self.volume.voxels.shape) - 1)
        return int(first), int(second), int(third)
