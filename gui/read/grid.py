"""The panes: where they lie, and keeping them in step with their studies."""

import math
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, QTimer, Signal
from PySide6.QtGui import QImage, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.imaging.geometry import Plane
from core.imaging.measuring import Point
from core.views.catalogue import View
from gui.read import wording
from gui.read.desk import Desk
from gui.read.pane import ReadPane
from gui.read.rendering import Renderer, Request, Task, render
from gui.read.twins import Twins
from gui.theme import THEME
from gui.widgets.viewport import Viewport

# After this pause the next slice is computed ahead, unless its pictures would take much memory.
_AHEAD_MS = 30
_AHEAD_PIXELS = 1024**2
_GAP = 2


class PaneGrid(QWidget):
    read_out = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.panes: list[ReadPane] = []
        self.active: ReadPane
        self.maximised = False
        self.renderer = Renderer(desk.state.jobs)
        self._mode = ""
        self._viewport = Viewport()
        self._twins: Twins | None = None
        self._last_index, self._direction = 0, 1
        self._recent: list[Request] = []
        self._ahead = QTimer(self, singleShot=True, interval=_AHEAD_MS)
        self._ahead.timeout.connect(self._work_ahead)
        self.setMinimumSize(260, 200)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.renderer.ready.connect(self._show_results)
        display, tools = desk.display, desk.tools
        display.rearranged.connect(self._rearrange)
        for signal in (
            display.restyled,
            tools.name.changed,
            tools.radius.changed,
            desk.state.hide_identity.changed,
        ):
            signal.connect(self._restyle)
        tools.sketched.connect(self._show_sketch)
        desk.link.changed.connect(self.refresh)
        desk.state.study.opened.connect(self._opened)
        for study in desk.library.studies:
            study.changed.connect(self.refresh)
            study.windowed.connect(self._restyle)
            study.overlaid.connect(self._restyle)
            desk.sizes[study].changed.connect(self._repaint_slices)
        self._rearrange()

    def activate(self, pane: ReadPane) -> None:
        self.active = pane
        for each in self.panes:
            if each.is_active != (is_active := each is pane and len(self.panes) > 1):
                each.is_active = is_active
                each.update()
        self.desk.active.set(pane.study)
        if pane.own_plane and pane.study.scan:
            pane.study.move(pane.study.voxel, pane.own_plane)

    def toggle_maximised(self) -> None:
        self.maximised = not self.maximised and len(self.panes) > 1
        self._place()
        self.refresh()

    def fit(self) -> None:
        for pane in reversed(self.panes):
            pane.viewport.reset()

    def photograph(self, anonymous: bool) -> QImage:
        for pane in self.panes:
            pane.is_anonymous = anonymous
        picture = self.grab().toImage()
        for pane in self.panes:
            pane.is_anonymous = False
        return picture

    def set_view(self, pane: ReadPane, view: View) -> None:
        self.desk.display.set_view(self.panes.index(pane), view)

    def choose_view(self) -> None:
        from gui.read.choosing import view_menu

        pane = self.active
        below_heading = pane.mapToGlobal(QPoint(0, int(pane.caption_area().bottom())))
        view_menu(pane, pane.view, partial(self.set_view, pane)).popup(below_heading)

    def edit_settings(self) -> None:
        from gui.read.choosing import SettingsPopup

        SettingsPopup(self.active, self.active.view, partial(self.set_view, self.active))

    def refresh(self) -> None:
        """Ask for whatever the visible panes lack. The plain slice is drawn at once."""
        self.desk.tools.keep_to_its_slice()
        if not self.isVisible():
            return
        tasks = {}
        for pane in self.panes:
            if reason := self._why_empty(pane):
                pane.show_nothing(reason)
                continue
            request, task = self._request(pane)
            if request != pane.request:
                pane.await_result(request)
            if not pane.is_plain:
                tasks[request] = task
            elif pane.result is None:
                pane.show_result(render(pane.view, task))
        study = self.active.study
        if self.active.own_plane not in (None, study.plane) and not self.maximised:
            self.activate(next(pane for pane in self.panes if pane.own_plane is study.plane))
        if study.scan and study.index() != self._last_index:
            self._direction = 1 if study.index() > self._last_index else -1
            self._last_index = study.index()
        self.renderer.want(tasks, self._recent)
        self._recent = list(tasks)
        self._show_results()
        self._repaint_slices()

    def _why_empty(self, pane: ReadPane) -> str:
        study = pane.study
        if study.scan is None:
            return "To compare, choose a series in the list, or drop a scan here."
        if pane.isHidden() or (study.partial and (not pane.is_plain or pane.plane is not study.plane)):
            return "Loading…"
        if pane.is_beyond:
            return "This series does not reach so far."
        return "This slice is missing from the series." if study.is_gap(pane.plane) else ""

    def _request(self, pane: ReadPane) -> tuple[Request, Task]:
        study, plane = pane.study, pane.plane
        request = Request(study.volume, plane, study.index(plane), study.work.revision, pane.view)
        return request, Task(study.slice(plane), study.window, study.inverted)

    def _show_results(self) -> None:
        for pane in self.panes:
            if pane.request and pane.result is None and (result := self.renderer.results.get(pane.request)):
                pane.show_result(result)
        if self._twins:
            self._twins.match()
        self._read_out()
        self._ahead.stop()
        if all(pane.result or not pane.request for pane in self.panes):
            self._ahead.start()

    def _work_ahead(self) -> None:
        study = self.desk.state.study
        if self._mode != "views" or not study.whole or not self.isVisible():
            return
        index = study.index() + self._direction
        shown = [pane.request for pane in self.panes if pane.request and not pane.is_plain]
        wanted = [request._replace(place=index) for request in shown]
        is_new = any(request not in self._recent for request in wanted)
        if is_new and 0 <= index < study.depth() and study.slice().pixels.size <= _AHEAD_PIXELS:
            task = Task(study.slice_at(index, study.plane), study.window, study.inverted)
            self._recent = [*shown, *wanted]
            self.renderer.want(dict.fromkeys(wanted, task), shown)

    def _opened(self) -> None:
        self._recent = []
        self.renderer.want({})
        for pane in self.panes:
            pane.show_nothing("")
        if self._mode != "compare":
            self.fit()

    def _restyle(self) -> None:
        for pane in self.panes:
            pane.restyle()

    def _show_sketch(self) -> None:
        gesture = self.desk.tools.gesture
        for pane in self.panes:
            if gesture is None or pane is gesture.pane or pane.is_plain:
                pane.restyle()

    def _repaint_slices(self) -> None:
        for pane in self.panes:
            if pane.is_plain or pane.own_plane:
                pane.update()

    def _read_out(self, _: Point | None = None) -> None:
        pane = next((pane for pane in self.panes if pane.hovering), None)
        parts = []
        if pane and pane.hovering and self.isVisible():
            row, column = (math.floor(at + 0.5) for at in pane.hovering)
            parts.append(f"x {column}  y {row}")
            if pane.image and pane.image.geometry.has_orientation and pane.image.geometry.has_spacing:
                parts.append(wording.patient_position(pane.image.geometry.to_patient([0, row, column])))
            parts += [f"{each.caption} = {reading}" for each in self.panes if (reading := each.reading())]
        if self.isVisible():
            self.read_out.emit("   ·   ".join(parts))

    def _rearrange(self) -> None:
        display = self.desk.display
        if (display.mode.value, len(display.views)) != (self._mode, len(self.panes)):
            self._rebuild()
        for pane, view in zip(self.panes, display.views, strict=True):
            pane.set_view(view)
        self.refresh()

    def _rebuild(self) -> None:
        desk, (main, compared) = self.desk, self.desk.library.studies
        had_focus = any(pane.hasFocus() for pane in self.panes)
        desk.tools.drop()
        for pane in self.panes:
            pane.blockSignals(True)
        for pane in self.panes:
            pane.hide()
            pane.deleteLater()
        self._mode, self._twins, self.maximised = desk.display.mode.value, None, False
        if self._mode == "planes":
            planes = sorted(Plane, key=lambda plane: plane is not main.plane)
            self.panes = [ReadPane(desk, main, Viewport(), plane) for plane in planes]
        elif self._mode == "compare":
            self.panes = [ReadPane(desk, study, Viewport()) for study in (main, compared)]
            self._twins = Twins(desk.link, *self.panes)
        else:
            self._viewport.point_at(None)
            self.panes = [ReadPane(desk, main, self._viewport) for _ in desk.display.views]
        for pane in self.panes:
            pane.setParent(self)
            pane.activated.connect(partial(self.activate, pane))
            pane.maximise_requested.connect(self.toggle_maximised)
            pane.chooser_requested.connect(self.choose_view)
            pane.settings_requested.connect(self.edit_settings)
            pane.hovered.connect(self._read_out)
        self.active = self.panes[-1 if self._mode == "compare" else 0]
        self._place()
        for pair in pairwise([self, *self.panes]):
            self.setTabOrder(*pair)
        self.activate(self.active)
        if had_focus:
            self.active.setFocus()

    def _place(self) -> None:
        width, height = self.width() + _GAP, self.height() + _GAP
        shown = [self.active] if self.maximised else self.panes
        if self._mode == "planes" and not self.maximised:
            cells = [(0.0, 0.0, 0.6, 1.0), (0.6, 0.0, 1.0, 0.5), (0.6, 0.5, 1.0, 1.0)]
        else:
            across = len(shown) if self._mode == "compare" else _columns(len(shown), width, height)
            down = math.ceil(len(shown) / across)
            places = (divmod(place, across) for place in range(len(shown)))
            cells = [(x / across, y / down, (x + 1) / across, (y + 1) / down) for y, x in places]
        for pane, (left, top, right, bottom) in zip(shown, cells, strict=True):
            corner = QPoint(round(right * width) - _GAP - 1, round(bottom * height) - _GAP - 1)
            pane.setGeometry(QRect(QPoint(round(left * width), round(top * height)), corner))
        for pane in self.panes:
            pane.setVisible(pane in shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


def _columns(count: int, width: int, height: int) -> int:
    """What gives the largest images, with a little weight against leaving cells empty."""

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        return min(width / columns, height / rows - THEME.scaled(24)) * count / (rows * columns)

    return max(range(1, count + 1), key=merit)
