"""Two panes of different series that share a scale, a centre and a cursor, through patient space."""

from functools import partial

from PySide6.QtCore import QObject

from core.imaging.measuring import Point
from gui.read.link import Link
from gui.read.pane import ReadPane


class Twins(QObject):
    def __init__(self, link: Link, main: ReadPane, compared: ReadPane) -> None:
        super().__init__(main)
        self._link, self._main, self._compared = link, main, compared
        self._is_copying = False
        for leader, follower in ((main, compared), (compared, main)):
            leader.viewport.changed.connect(partial(self._copy, leader, follower))
            leader.hovered.connect(partial(self._point, leader, follower))

    def match(self) -> None:
        """After either has been given another picture."""
        self._copy(self._main, self._compared)

    def _can_match(self) -> bool:
        main, compared = self._main, self._compared
        return bool(self._link.active and main.image and compared.image and main.plane is compared.plane)

    def _copy(self, leader: ReadPane, follower: ReadPane) -> None:
        if self._is_copying or not self._can_match():
            return
        if leader.study.unit != follower.study.unit:
            self._compared.field = None
            return
        self._is_copying = True
        self._compared.field = self._main.extent
        follower.viewport.zoom = leader.viewport.zoom
        follower.centre_on(self._carried(leader.to_slice(leader.image_area().center()), leader, follower))
        self._is_copying = False

    def _point(self, leader: ReadPane, follower: ReadPane, point: Point | None) -> None:
        follower.viewport.point_at(
            self._carried(point, leader, follower) if point and self._can_match() else None
        )

    def _carried(self, point: Point, leader: ReadPane, follower: ReadPane) -> Point:
        assert leader.image and follower.image
        position = self._link.carried(leader.image.geometry.to_patient([0, *point]), follower.study)
        _, row, column = follower.image.geometry.to_index(position).tolist()
        return row, column
