"""The main window: menus, the workspace switch, the banner and the status bar."""

import pkgutil
import sys
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QPushButton, QSplitter, QStackedWidget, QWidget

from core.base.errors import UserError
from gui.evaluate import actions as evaluate_actions
from gui.files import FileDialogs
from gui.focus import step_focus
from gui.learn import actions as learn_actions
from gui.menus import Menus
from gui.observable import Value
from gui.parts import WORKSPACES
from gui.preferences import Preferences, load_preferences, save_preferences
from gui.state import State
from gui.theme import THEME
from gui.widgets.banner import Banner
from gui.widgets.basics import button, column, label, panel, row
from gui.widgets.status import StatusBar
from resources import FOLDER

FIRST_SIZE = QSize(1366, 768)
_FRAME = QMargins(8, 40, 8, 8)


class MainWindow(QMainWindow):
    started = Signal()
    """The first paint is done, so slower things may begin."""
    faulted = Signal()

    def __init__(self, paths: Sequence[Path] | None = None) -> None:
        """With paths, opens them, or the synthetic cohort if there are none. With None, opens nothing."""
        super().__init__()
        self.state = State()
        self.current = Value(next(iter(WORKSPACES)))
        self.preferences, problem = _remembered()
        self.light = Value(self.preferences.light)
        self.large_type = Value(self.preferences.large_type)
        self.presenting = Value(False)
        self.state.hide_identity.set(self.preferences.hide_identity)
        self._hidden_before = False
        self._painted = False
        self._workspaces: dict[str, Any] = {}
        self._apply_theme()
        self.menus = Menus(self)
        self.files = FileDialogs(self, self.preferences)
        self.status = StatusBar(self.state)
        self.banner = Banner(self.state)
        self.stack = QStackedWidget()
        self.setMenuWidget(self._header())
        self.setCentralWidget(panel(column(self.banner, self.stack, spacing=0), "plain"))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.read = self.workspace(self.current.value)
        self._add_actions()
        self._connect()
        if not self.restoreGeometry(self.preferences.geometry):
            self._fit_screen()
        if problem:
            self.state.warn(problem)
        if paths is not None:
            self.started.connect(partial(self.read.start, paths))

    def workspace(self, name: str) -> Any:
        """That workspace's widget, built now if it has not been."""
        if name not in self._workspaces:
            self._workspaces[name] = pkgutil.resolve_name(WORKSPACES[name])(self)
            self.stack.addWidget(self._workspaces[name])
        return self._workspaces[name]

    def show_workspace(self, name: str, then: Callable[[Any], object] | None = None) -> None:
        """On first use its code loads in a job. `then` gets its widget once it shows."""

        def show(_loaded: object = None) -> None:
            widget = self.workspace(name)
            self.stack.setCurrentWidget(widget)
            self.status.readout.clear()
            self.current.set(name)
            if then:
                then(widget)

        self.state.jobs.cancel_lane("workspace")
        if name in self._workspaces:
            show()
        else:
            load = partial(pkgutil.resolve_name, WORKSPACES[name])
            self.state.jobs.start(load, show, title=f"Loading {name}", lane="workspace")

    def splitter(self, name: str, parent: QWidget, *parts: tuple[QWidget, int]) -> QSplitter:
        """Widgets with their first sizes, 0 for the one that stretches. The user's sizes are remembered."""
        made = QSplitter(parent)
        made.setChildrenCollapsible(False)
        made.setHandleWidth(1)
        for place, (widget, size) in enumerate(parts):
            made.addWidget(widget)
            made.setStretchFactor(place, int(not size))
        sizes = self.preferences.splitters.get(name, [])
        if len(sizes) != len(parts) or not all(0 < size < 2**15 for size in sizes):
            sizes = [size or 500 for _, size in parts]
        made.setSizes(sizes)
        # Only what the user drags: one that has not shown yet has sizes that mean nothing.
        made.splitterMoved.connect(lambda: self.preferences.splitters.update({name: made.sizes()}))
        return made

    def _fit_screen(self) -> None:
        """With its title bar, a window as tall as the screen would have its status bar below the edge."""
        room = self.screen().availableSize().shrunkBy(_FRAME)
        self.resize(FIRST_SIZE.boundedTo(room))
        if FIRST_SIZE.boundedTo(room) != FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _header(self) -> QWidget:
        self.switches: dict[str, QPushButton] = {}
        for name in WORKSPACES:
            self.switches[name] = button(name, partial(self._switch, name), "switch")
            self.switches[name].setCheckable(True)
            self.switches[name].setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._hidden_badge = label("Identity hidden", "badge")
        left, right = row(self.menus, None), row(None, self._hidden_badge)
        right.setAlignment(self._hidden_badge, Qt.AlignmentFlag.AlignVCenter)
        left.setAlignment(self.menus, Qt.AlignmentFlag.AlignVCenter)
        layout = row(left, *self.switches.values(), right, spacing=0)
        layout.setContentsMargins(6, 0, 10, 1)
        layout.setStretchFactor(left, 1)
        layout.setStretchFactor(right, 1)
        return panel(layout, "header")

    def _add_actions(self) -> None:
        add = self.menus.add
        add("File", "&Quit", self.close, "Ctrl+Q", last=True)
        self.menus.separate("View")
        for place, name in enumerate(WORKSPACES, start=1):
            add("View/Workspace", name, partial(self.show_workspace, name), f"Ctrl+{place}")
        add("View/Workspace", "Next panel", partial(self._step_focus, 1), "Ctrl+F6")
        add("View/Workspace", "Previous panel", partial(self._step_focus, -1), "Ctrl+Shift+F6")
        learn_actions.add_actions(self)
        evaluate_actions.add_actions(self)
        add("View", "Hide patient &identity", self.state.hide_identity, "Ctrl+I")
        add("View", "&Light theme", self.light)
        add("View", "Large &type", self.large_type)
        add("View", "Pr&esentation mode", self.presenting, "F5")
        add("Help", "&Keys and gestures", self._show_keys, "F1")
        add("Help", "&Manual", self._show_manual, "Shift+F1")
        add("Help", "Model &card of the second opinion", partial(self._show_manual, "model-card"))
        add("Help", "Cancel the running job", self.status.cancel_job, "Ctrl+.")
        add("Help", "&About Cortexture", self._show_about, last=True)

    def _connect(self) -> None:
        self.current.follow(self._mark_switch)
        self.light.changed.connect(self._apply_theme)
        self.large_type.changed.connect(self._apply_theme)
        self.presenting.changed.connect(self._present)
        self.state.hide_identity.follow(self._write_title)
        for signal in (self.state.study.opened, self.state.dataset.changed, self.current.changed):
            signal.connect(self._write_title)
        self.state.dataset_opened.connect(self._show_dataset)
        self.started.connect(lambda: self.setWindowIcon(QIcon(str(FOLDER / "icons" / "cortexture.svg"))))

    def _show_dataset(self) -> None:
        self.show_workspace("Evaluate")

    def _switch(self, name: str) -> None:
        self.show_workspace(name)
        self._mark_switch()

    def _mark_switch(self) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(name == self.current.value)

    def _apply_theme(self) -> None:
        THEME.apply(self.light.value or self.presenting.value, self.large_type.value or self.presenting.value)

    def _present(self) -> None:
        if self.presenting.value:
            self._hidden_before = self.state.hide_identity.value
        self.state.hide_identity.set(self.presenting.value or self._hidden_before)
        self._apply_theme()

    def _write_title(self) -> None:
        study, dataset = self.state.study, self.state.dataset.value
        if self.current.value == "Evaluate":
            name, is_synthetic = (dataset.name, dataset.synthetic) if dataset else ("", False)
        else:
            name, is_synthetic = study.case.name if study.case else "", study.synthetic
        name = self.state.name_for(name, "")
        mark = "synthetic" if is_synthetic and "synthetic" not in name.lower() else ""
        self.setWindowTitle(" – ".join(filter(None, [name, mark, "Cortexture"])))
        self._hidden_badge.setVisible(self.state.hide_identity.value)

    def _step_focus(self, step: int) -> None:
        step_focus(self.workspace(self.current.value).areas, step)

    def _show_keys(self) -> None:
        from gui.help import show_keys

        show_keys(self, self.menus)

    def _show_manual(self, page: str = "") -> None:
        from gui.manual import Manual

        Manual(self, page or self.current.value.lower()).show()

    def _show_about(self) -> None:
        from gui.help import show_about

        show_about(self)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self.started.emit)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, so that a question about unsaved work does not hold up the program that was dragged from.
        QTimer.singleShot(0, self, partial(self.read.open_paths, paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.read.may_close():
            event.ignore()
            return
        save = partial(_save_at_exit, self._noted_preferences())
        self.state.jobs.start(save, must_finish=True)
        super().closeEvent(event)

    def remember(self, path: Path | None) -> None:
        """Put it among the recent files, or forget them all for None, in a way that outlives a crash."""
        self.preferences.remember(path)
        save = partial(save_preferences, copy(self._noted_preferences()))
        self.state.jobs.start(save, failed=self.state.say, must_finish=True)

    def _noted_preferences(self) -> Preferences:
        kept = self.preferences
        kept.layout = self.read.display.layout()
        kept.geometry = bytes(self.saveGeometry().data())
        kept.light, kept.large_type = self.light.value, self.large_type.value
        kept.hide_identity = self._hidden_before if self.presenting.value else self.state.hide_identity.value
        return kept


def _save_at_exit(preferences: Preferences) -> None:
    try:
        save_preferences(preferences)
    except UserError as error:
        print("cortexture:", error, file=sys.stderr)


def _remembered() -> tuple[Preferences, str]:
    try:
        return load_preferences(), ""
    except (UserError, OSError) as error:
        return Preferences(), f"{error}. The window starts with its usual settings."
