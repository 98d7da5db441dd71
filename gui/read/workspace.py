"""The Read workspace: its parts, and where the paths that the user opens go."""

import pkgutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from core.datasets.dataset import Case
from core.views.workspace import SAMPLE
from gui.evaluate import OWN_SUFFIXES
from gui.observable import Value
from gui.parts import READ_PANELS
from gui.read.actions import WINDOW_MENU, Actions
from gui.read.desk import Desk
from gui.read.exports import Exports
from gui.read.grid import PaneGrid
from gui.read.keeping import Keeper
from gui.read.library import Then
from gui.read.navigator import Navigator
from gui.read.panels.features import FeaturesPanel
from gui.read.panels.measurements import MeasurementsPanel
from gui.read.panels.tags import TagsPanel
from gui.read.sidebar import Sidebar
from gui.read.toolbar import Toolbar
from gui.series import Series
from gui.theme import THEME
from gui.widgets.basics import EmptyState, button, column, panel, scrolling

if TYPE_CHECKING:
    from gui.window import MainWindow

_SIDEBAR_WIDTH, _PANEL_WIDTH = 150, 310


class ReadWorkspace(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window.stack)
        self._window, self._state = window, window.state
        self.desk = desk = Desk(window.state, window.preferences.layout)
        self.display, self.library = desk.display, desk.library
        self.side_panels = Value(True)
        self.keeper = Keeper(window, desk.library, desk.display, desk.link)
        self.grid = PaneGrid(desk)
        self.exports = Exports(window, desk, self.grid)
        self.sidebar, self.navigator = Sidebar(window, desk), Navigator(desk)
        self.measurements, self.tags = MeasurementsPanel(desk), TagsPanel(desk)
        self.features: FeaturesPanel = FeaturesPanel(
            desk, lambda: self.exports.save_features(self.features.measured)
        )
        self.panels: dict[str, Any] = {"Measure": scrolling(self.measurements), "Features": self.features}
        self.panels["Tags"] = self.tags
        self.tabs = QTabWidget()
        for name, widget in self.panels.items():
            self.tabs.addTab(widget, name)
        self._actions = Actions(window, self)
        self.toolbar = Toolbar(desk, self._actions.named, window.menus.menu(WINDOW_MENU))
        self._lay_out()
        self.grid.read_out.connect(window.status.readout.setText)
        self._state.case_requested.connect(self._show_case)
        self._state.study.opened.connect(self._opened)
        self.display.mode.changed.connect(self._mode_changed)
        self._state.jobs.changed.connect(self._choose_centre, Qt.ConnectionType.QueuedConnection)
        window.started.connect(self._load_panels)

    def _lay_out(self) -> None:
        self._empty = EmptyState(
            "Nothing is open",
            "Drop a study here: DICOM files, a folder or zip, NIfTI, NRRD, a picture or a .mat file.",
            button("Open files…", self.choose_files, "primary"),
            button("Open a folder…", self.choose_folder),
        )
        self._waiting = EmptyState("Opening…")
        self._centre = QStackedWidget()
        self._centre.addWidget(self._waiting)
        self._centre.addWidget(panel(column(self.grid, self.navigator, spacing=0), "plain"))
        self._centre.addWidget(self._empty)
        self._right = right = panel(column(self.tabs))
        self._fit_panels()
        THEME.changed.connect(self._fit_panels)
        self.areas = self.sidebar, self._centre, right
        parts = (self.sidebar, 200), (self._centre, 0), (right, _PANEL_WIDTH)
        self.setLayout(column(self.toolbar, self._window.splitter("read", self, *parts), spacing=1))
        for side in (self.sidebar, right):
            self.side_panels.changed.connect(lambda side=side: side.setVisible(self.side_panels.value))

    def _fit_panels(self) -> None:
        self.sidebar.setMinimumWidth(THEME.scaled(_SIDEBAR_WIDTH))
        self._right.setMinimumWidth(THEME.scaled(_PANEL_WIDTH))

    def start(self, paths: Sequence[Path]) -> None:
        """What a new window opens: unsaved work that a crash left, the paths given, or the synthetic cohort."""

        def add_to_recovered() -> None:
            if paths:
                self.display.mode.set("views")
                self.open_paths(paths, adding=True)

        if self.keeper.recover(then=add_to_recovered):
            return
        if paths:
            self.open_paths(paths)
        else:
            self.open_synthetic()

    def open_synthetic(self) -> None:
        if self.keeper.may_leave(self.open_synthetic):
            self._window.show_workspace("Read")
            self.library.open_sample(then=self._state.open_cohort)

    def choose_files(self, adding: bool = False) -> None:
        self.open_paths(self._window.files.choose_files("Open images, masks or a workspace"), adding)

    def choose_folder(self, adding: bool = False) -> None:
        if folder := self._window.files.choose_folder("Open a folder"):
            self.open_paths([folder], adding)

    def open_paths(self, paths: Sequence[Path], adding: bool = False) -> None:
        """Images, a mask for the open one, a data set, a workspace, or a run, model or recipe."""

        study = self.desk.study
        open_voxels = study.volume.voxels.size if study.whole else 0

        def work() -> str:
            from gui.read.finding import kind_of

            return kind_of(paths, open_voxels)

        if len(paths) == 1 and paths[0].suffix.lower() in OWN_SUFFIXES:
            self._window.show_workspace("Evaluate", lambda shown: shown.open_file(paths[0]))
        elif paths:
            self._state.opened_paths += paths
            self._state.jobs.start(work, partial(self._open, paths, adding), title="Opening", lane="open")

    def open_dataset(self, paths: Sequence[Path]) -> None:
        self._state.calm()
        self._state.open_dataset(paths, then=partial(self._window.remember, paths[0]))

    def show_series(self, series: Series, then: Then = None) -> None:
        self.library.show(series, self.library.main, then)

    def show_panel(self, name: str) -> None:
        self.side_panels.set(True)
        self.tabs.setCurrentWidget(self.panels[name])

    def compare(self) -> None:
        """Beside the open series, show the next one of the list."""
        self.display.mode.set("compare")
        listed, shown = self.library.listed.value, self._state.study.series
        if shown in listed and len(listed) > 1 and not self.library.compared.study.scan:
            self.library.show(listed[(listed.index(shown) + 1) % len(listed)], self.library.compared)

    def may_export_pixels(self) -> bool:
        return self.exports.may_export_pixels()

    def may_close(self) -> bool:
        if not self.keeper.may_leave(self._window.close):
            return False
        self.keeper.close()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        """A data set that was opened in Evaluate leaves Read with something to show."""
        dataset, study = self._state.dataset.value, self._state.study
        is_free = study.scan is None or (study.case == SAMPLE and not self.keeper.unsaved)
        if dataset and is_free and not self.library.main.busy and not (study.scan and dataset.synthetic):
            self.show_series(self.library.series_of(dataset.cases[0]))

    def _open(self, paths: Sequence[Path], adding: bool, kind: str) -> None:
        if kind == "data set" and not adding:
            self.open_dataset(paths)
            return
        remember = partial(self._window.remember, paths[0])
        is_comparing = self.display.mode.value == "compare" and self._state.study.whole
        if kind == "mask" and self.desk.study.whole:
            self.exports.open_mask(paths[0])
        elif kind != "workspace" and (adding or (is_comparing and self._window.current.value == "Read")):
            self.library.add_paths(
                paths, self.library.compared if is_comparing else self.library.main, remember
            )
        elif self.keeper.may_leave(partial(self._open, paths, adding, kind)):
            self._state.calm()
            if kind == "workspace":
                self.keeper.open(paths[0], remember)
            else:
                self.library.open_paths(paths, remember)
        self._window.show_workspace("Read")

    def _show_case(self, case: Case) -> None:
        self.show_series(self.library.series_of(case))
        self._window.show_workspace("Read")

    def _choose_centre(self) -> None:
        jobs = self._state.jobs
        if self._state.study.scan:
            self._centre.setCurrentIndex(1)
        else:
            is_opening = jobs.busy("open") or jobs.busy(self.library.main)
            self._centre.setCurrentWidget(self._waiting if is_opening else self._empty)

    def _opened(self) -> None:
        study, mode = self._state.study, self.display.mode
        was_empty = self._centre.currentIndex() != 1
        self._choose_centre()
        if mode.value == "planes" and study.whole and not study.is_volume:
            mode.set("views")
        if mode.value == "compare" and was_empty:
            mode.set("views")
        if was_empty and self.isVisible():
            self.grid.active.setFocus()

    def _mode_changed(self) -> None:
        if self.display.mode.value != "compare":
            self.library.compared.close()

    def _load_panels(self) -> None:
        def add(classes: list[Any]) -> None:
            for place, (name, make) in enumerate(zip(READ_PANELS, classes, strict=True)):
                self.panels[name] = make(self._window)
                self.tabs.insertTab(place, self.panels[name], name)
            self.tabs.setCurrentIndex(0)

        self._state.jobs.start(lambda: [pkgutil.resolve_name(where) for where in READ_PANELS.values()], add)
