"""Keeping two series at the same place in the patient."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.imaging.volume import Volume
from core.views.workspace import Point
from gui.observable import Value
from gui.study import Study


class Link(QObject):
    changed = Signal()

    def __init__(self, main: Study, compared: Study) -> None:
        super().__init__()
        self.main, self.compared = main, compared
        self.on = Value(True)
        """Switching it back on takes the two shown places to be the same."""
        self.offset = np.zeros(3)
        """From a position in the main series to the same in the compared one."""
        self.basis = ""
        self.beyond: Study | None = None
        """The series that does not reach as far as the other's slice."""
        self._following = False
        for leader, follower in ((main, compared), (compared, main)):
            leader.moved.connect(partial(self._follow, leader, follower))
            leader.opened.connect(partial(self._align, follower, leader))
        self.on.changed.connect(self._switch)

    @property
    def active(self) -> bool:
        return self.on.value and self.main.whole and self.compared.whole

    @property
    def different_patients(self) -> bool:
        patients = {study.scan.header.patient for study in (self.main, self.compared) if study.scan}
        return len(patients - {""}) > 1

    def carried(self, position: np.ndarray, target: Study) -> np.ndarray:
        return position + self.offset if target is self.compared else position - self.offset

    def restore(self, offset: Point | None) -> None:
        if offset and not np.allclose(offset, self.offset):
            self.offset, self.basis = np.array(offset), "Linked by hand"
            self._follow(self.main, self.compared)

    def _align(self, leader: Study, follower: Study) -> None:
        self.beyond = None
        if not (self.main.scan and self.compared.scan) or self.main.partial or self.compared.partial:
            return
        self.on.set(True)
        ours, theirs = self.main.volume, self.compared.volume
        frames = {scan.header.frame_of_reference for scan in (self.main.scan, self.compared.scan)}
        is_placed = ours.geometry.has_orientation and theirs.geometry.has_orientation
        is_one_frame = len(frames) == 1 and "" not in frames
        may_be_one = "" in frames and (_holds(ours, _centre(theirs)) or _holds(theirs, _centre(ours)))
        if is_placed and (is_one_frame or may_be_one):
            self.offset, self.basis = (
                np.zeros(3),
                "Linked by position" + ("" if is_one_frame else ", not registered"),
            )
        else:
            self.offset, self.basis = _centre(theirs) - _centre(ours), "Linked by centres, not registered"
        self._follow(leader, follower)

    def _switch(self) -> None:
        self.beyond = None
        if self.active:
            self.offset, self.basis = _crosshair(self.compared) - _crosshair(self.main), "Linked by hand"
        self.changed.emit()

    def _follow(self, leader: Study, follower: Study) -> None:
        if self._following or not self.active:
            return
        geometry = follower.volume.geometry
        plane = leader.plane if follower.is_volume else follower.plane
        voxel = geometry.to_index(self.carried(_crosshair(leader), follower))
        axis = geometry.turn_to(plane).order[0]
        self.beyond = None if -0.5 <= voxel[axis] <= follower.depth(plane) - 0.5 else follower
        self._following = True
        try:
            follower.move(voxel, plane)
        finally:
            self._following = False
        self.changed.emit()


def _crosshair(study: Study) -> np.ndarray:
    return study.volume.geometry.to_patient(study.voxel)


def _centre(volume: Volume) -> np.ndarray:
    return volume.geometry.to_patient((np.array(volume.voxels.shape) - 1) / 2)


def _holds(volume: Volume, position: np.ndarray) -> bool:
    voxel = volume.geometry.to_index(position)
    return bool(((voxel >= -0.5) & (voxel <= np.array(volume.voxels.shape) - 0.5)).all())
