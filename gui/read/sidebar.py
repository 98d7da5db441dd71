"""The lists at the left: the study's series, and the data set's cases."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTabWidget, QWidget

from core.base.words import counted
from core.views.workspace import SAMPLE
from gui.read.desk import Desk
from gui.series import Series
from gui.widgets.basics import button, column, label, panel, styled
from gui.widgets.case_list import CaseList, case_thumbnail, thumbnail
from gui.widgets.thumbnails import ThumbnailList

if TYPE_CHECKING:
    from gui.window import MainWindow


class Sidebar(QWidget):
    def __init__(self, window: "MainWindow", desk: Desk) -> None:
        super().__init__()
        self._desk, state = desk, desk.state
        self.series = ThumbnailList(state.jobs, self._describe, _series_thumbnail, empty="No study is open.")
        self.cases = CaseList(
            state, empty="No data set is open. File › Open a data set lists its cases here."
        )
        self.series.setAccessibleName("Series")
        self.cases.setAccessibleName("Cases")
        self.tabs = QTabWidget()
        self.tabs.addTab(self.series, "Series")
        self.about = label(role="small", wrap=True)
        self.evaluate = button(
            "Evaluate it",
            lambda: window.show_workspace("Evaluate", then=lambda shown: shown.run()),
            "primary",
        )
        self.evaluate.setToolTip("Score a recipe on this data set, and show its confusion matrix")
        self._footer = panel(column(self.about, self.evaluate, margin=10, spacing=6))
        self.tabs.addTab(panel(column(self.cases, self._footer, spacing=0)), "Cases")
        styled(self, "panel").setLayout(column(self.tabs))
        self.series.chosen.connect(lambda series: desk.library.show(series, desk.loader))
        self.cases.chosen.connect(lambda case: desk.library.show(desk.library.series_of(case), desk.loader))
        desk.library.listed.changed.connect(self._list_series)
        state.dataset.follow(self._list_cases)
        state.hide_identity.changed.connect(self._rewrite)
        for signal in (desk.active.changed, *(study.opened for study in desk.library.studies)):
            signal.connect(self._mark)

    def step(self, rows: int) -> None:
        """Open the next or previous one of the list on show."""
        shown = self.cases if self.tabs.currentIndex() else self.series
        if 0 <= (row := shown.currentIndex().row() + rows) < len(shown.items):
            shown.select(row)
            shown.chosen.emit(shown.items[row])

    def _describe(self, series: Series, _: int) -> tuple[str, str]:
        source, details = series.source, []
        if source:
            slices = source.shape[source.geometry.turn_to(source.plane).order[0]]
            details.append(f"{slices} slices" if slices > 1 else f"{source.shape[2]} × {source.shape[1]}")
            details[-1] += f" × {source.summary.volumes}" if source.summary.volumes > 1 else ""
            details.append(self._desk.state.name_for(source.header.date, ""))
        return self._desk.library.title(series), "\n".join(filter(None, details))

    def _list_series(self) -> None:
        self.series.set_items(self._desk.library.listed.value)
        self.tabs.setCurrentIndex(0)

    def _list_cases(self) -> None:
        dataset = self._desk.state.dataset.value
        self.cases.set_items(dataset.cases if dataset else ())
        self._footer.setVisible(dataset is not None)
        if dataset and all(series.case == SAMPLE for series in self._desk.library.listed.value):
            self.tabs.setCurrentIndex(1)
        self._rewrite()

    def _rewrite(self) -> None:
        state = self._desk.state
        self.series.viewport().update()
        if dataset := state.dataset.value:
            name = "Synthetic cohort" if dataset.synthetic else state.name_for(dataset.name, "Data set")
            self.about.setText(f"{name}, {counted(len(dataset.cases), 'case')}")

    def _mark(self) -> None:
        study = self._desk.study
        if study.partial:
            return
        for shown, item in ((self.series, study.series), (self.cases, study.case)):
            row = next((row for row, each in enumerate(shown.items) if each is item), -1)
            shown.select(row)
            if row >= 0 and study.case != SAMPLE:
                self.tabs.setCurrentIndex(int(shown is self.cases))


def _series_thumbnail(series: Series, side: int) -> QImage:
    from core.io.reading import read_preview

    if series.source:
        return thumbnail(read_preview(series.source), 0, side)
    if series.case == SAMPLE:
        scan, _ = series.load()
        return thumbnail(scan, scan.volume.depth() // 2, side)
    return case_thumbnail(series.case, side)
