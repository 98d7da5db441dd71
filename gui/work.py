"""The user's work on one image: its outline and rulers, with undo and redo."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from core.imaging.geometry import Plane
from core.imaging.volume import Mask
from core.views.workspace import Ruler

UNDO_STEPS = 200


@dataclass(eq=False)
class _Whole:
    mask: Mask | None
    rulers: tuple[Ruler, ...]

    def swap(self, work: "Work") -> None:
        work.mask, self.mask = self.mask, work.mask
        work.rulers, self.rulers = self.rulers, work.rulers


@dataclass(eq=False)
class _Patch:
    plane: Plane
    box: tuple[int, slice, slice]
    labels: np.ndarray

    def swap(self, work: "Work") -> None:
        assert work.mask is not None
        voxels = work.mask.facing(self.plane).voxels
        voxels[self.box], self.labels = self.labels, voxels[self.box].copy()


@dataclass(eq=False)
class Work:
    """A step holds what it replaced, so that doing, undoing and redoing it are the same exchange."""

    mask: Mask | None = None
    rulers: tuple[Ruler, ...] = ()
    revision: int = 0
    saved_revision: int = 0
    past: deque[_Whole | _Patch] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))
    future: list[_Whole | _Patch] = field(default_factory=list)

    @property
    def unsaved(self) -> bool:
        return self.revision != self.saved_revision

    def replace(self, mask: Mask | None, rulers: tuple[Ruler, ...]) -> None:
        self._do(_Whole(mask, rulers))

    def paint(self, plane: Plane, index: int, labels: np.ndarray, blank: Mask) -> bool:
        """Make one slice's labels these, starting from `blank` if there is no mask. False if they were."""
        before = (self.mask or blank).facing(plane).voxels[index]
        differs = before != labels
        if not differs.any():
            return False
        if self.mask is None:
            before[:] = labels
            self.replace(blank, self.rulers)
            return True
        rows, columns = (np.flatnonzero(differs.any(axis)) for axis in (1, 0))
        box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        self._do(_Patch(plane, (index, *box), labels[box].copy()))
        return True

    def step(self, backwards: bool) -> tuple[Plane, int] | None:
        """Undo or redo. Gives the slice that changed, where it was a single one."""
        source, target = (self.past, self.future) if backwards else (self.future, self.past)
        step = source.pop()
        step.swap(self)
        target.append(step)
        self.revision += 1
        return (step.plane, step.box[0]) if isinstance(step, _Patch) else None

    def _do(self, step: _Whole | _Patch) -> None:
        self.future = [step]
        self.step(backwards=False)
