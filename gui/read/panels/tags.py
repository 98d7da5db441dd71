"""The header of the shown slice."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.imaging.scan import Scan
from gui.privacy import HIDDEN
from gui.read.desk import Desk
from gui.read.panels.table import Row, SearchTable
from gui.widgets.basics import column

if TYPE_CHECKING:
    from core.io.sources import Source
    from core.io.tags import Tag


class TagsPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown: tuple[Scan | None, int] | None = None
        self._tags: list[Tag] = []
        self._message = ""
        self.table = SearchTable("tags", stacked=True)
        self.setLayout(column(self.table, margin=10))
        desk.follow(self._refresh)
        desk.state.hide_identity.changed.connect(self._write)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        study, jobs = self._desk.study, self._desk.state.jobs
        scan = study.scan if study.whole else None
        wanted = scan, study.index(scan.volume.plane) if scan and scan.is_dicom else 0
        if not self.isVisible() or wanted == self._shown:
            return
        if self._shown is None or scan is not self._shown[0]:
            self._show([], "" if scan else "Open an image to see its header.")
        self._shown = wanted
        jobs.cancel_lane(self)
        if scan:
            source = study.series and study.series.source
            jobs.start(
                partial(_read, source or scan, wanted[1]),
                self._show,
                failed=partial(self._show, []),
                lane=self,
            )

    def _show(self, tags: "list[Tag]", message: str | None = None) -> None:
        self._tags = tags
        self._message = ("" if tags else "This image comes from no file.") if message is None else message
        self._write()

    def _write(self) -> None:
        state = self._desk.state
        rows = [
            Row(
                tag.name,
                state.name_for(tag.value, HIDDEN) if tag.identity else tag.value,
                tag.code,
                tag.depth,
            )
            for tag in self._tags
        ]
        self.table.fill(rows, state.discreet(self._message))


def _read(opened: "Source | Scan", index: int) -> "list[Tag]":
    from core.io.reading import read_tags

    return read_tags(opened, index)
