"""Saving and reopening the workspace, and the copy of unsaved work that outlives a crash."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.base.files import refuse_overwriting
from core.base.folders import user_folder
from core.views.workspace import SUFFIX, Marked, Workspace, load_workspace, save_workspace
from gui.read.display import Display
from gui.read.library import Library, Then
from gui.read.link import Link
from gui.read.loader import Preview
from gui.series import Series
from gui.widgets.dialogs import ask

if TYPE_CHECKING:
    from gui.window import MainWindow

KINDS = f"Workspaces (*{SUFFIX})"
RECOVERY_DELAY_MS = 500


class Keeper(QObject):
    def __init__(self, window: "MainWindow", library: Library, display: Display, link: Link) -> None:
        super().__init__(window)
        self.path: Path | None = None
        """Where the workspace was last saved or opened."""
        self._saved: tuple[Series, ...] = ()
        self._window, self._state = window, window.state
        self._library, self._display, self._link = library, display, link
        self._recovery = user_folder("data") / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}"
        self._claim = _claim_on(self._recovery)
        self._writing = threading.Lock()
        self._latest = 0
        self._timer = QTimer(self, singleShot=True, interval=RECOVERY_DELAY_MS)
        self._timer.timeout.connect(self.protect)
        for study in library.studies:
            study.edited.connect(self.protect_soon)
        library.listed.changed.connect(self.protect_soon)
        library.listed.changed.connect(self._forget_path)
        window.faulted.connect(self.protect)

    @property
    def unsaved(self) -> bool:
        return any(series.unsaved for series in self._library.everything())

    def may_leave(self, proceed: Callable[[], object]) -> bool:
        """Whether the work can go now. If the user saves it first, `proceed` runs once that has succeeded."""
        if not self.unsaved:
            return True
        text = "There are outlines or rulers that have not been saved."
        answer = ask(self._window, "Unsaved work", text, ["Save the workspace", "Discard"])
        if answer == "Save the workspace":
            self.save(then=proceed)
        return answer == "Discard"

    def save(self, choose: bool = False, then: Then = None) -> None:
        path = None if choose else self.path
        if not (
            path := path
            or self._window.files.choose_output("Save the workspace", f"workspace{SUFFIX}", KINDS)
        ):
            return
        workspace = self._snapshot()
        revisions = [(each.work, each.work.revision) for each in self._library.everything() if each.work]
        inputs, listed = self._library.inputs(), self._library.listed.value

        def work() -> None:
            refuse_overwriting([path], inputs)
            save_workspace(path, workspace)

        def done(_: None) -> None:
            for saved, revision in revisions:
                saved.saved_revision = revision
            self.path, self._saved = path, listed
            self._window.remember(path)
            self.protect()
            self._state.say("Workspace saved")
            if then:
                then()

        def failed(message: str) -> None:
            self.path = None
            self._state.warn(message)

        self._state.jobs.start(work, done, title="Saving", failed=failed, must_finish=True)

    def open(self, path: Path, then: Then = None, *, recovered: bool = False) -> None:
        opened: list[Workspace] = []

        def find(_: Preview) -> tuple[list[Series], list[Series], list[str]]:
            from gui.read.finding import restored_series

            opened.append(load_workspace(path))
            listed = restored_series(opened[0].images)
            for series in listed:
                if recovered and series.work:
                    series.work.revision = 1
            return listed, list(dict.fromkeys([listed[opened[0].shown[0]], *listed])), []

        def arrange() -> None:
            workspace = opened[0]
            self.path, self._saved = None if recovered else path, self._library.listed.value
            if len(workspace.shown) > 1:
                compared = self._library.listed.value[workspace.shown[1]]
                self._library.show(
                    compared, self._library.compared, partial(self._link.restore, workspace.offset)
                )
            self._display.restore(workspace.layout)
            if then:
                then()

        self._library.replace(find, arrange)

    def recover(self, then: Callable[[], object]) -> bool:
        """Offer what a window that crashed left behind. True if it is being opened; `then` runs after that."""
        for path in sorted(self._recovery.parent.glob(f"[!.]*{SUFFIX}")):
            claim = _claim_on(path)
            if not claim.tryLock(0):
                continue
            claim.unlock()
            text = (
                "Cortexture stopped before some outlines or rulers were saved. Cancel keeps them for later."
            )
            answer = ask(self._window, "Recover unsaved work", text, ["Recover", "Discard"])
            if answer == "Discard":
                _remove(path)
            elif answer == "Recover":
                self.open(path, partial(self._adopt, path, then), recovered=True)
                return True
        return False

    def protect_soon(self) -> None:
        # Not restarted, so that steady drawing cannot put it off.
        if not self._timer.isActive():
            self._timer.start()

    def protect(self) -> None:
        """Bring the copy of unsaved work up to date."""
        self._timer.stop()
        if not self.unsaved and not self._latest:
            return
        self._latest += 1
        work = partial(self._write, self._snapshot() if self.unsaved else None, self._latest)
        lost = "Unsaved outlines would not survive a crash, so save your work."
        self._state.jobs.start(
            work, failed=lambda cause: self._state.warn(f"{cause}. {lost}"), must_finish=True
        )

    def close(self) -> None:
        self._timer.stop()
        self._latest += 1
        self._write(None, self._latest)

    def _forget_path(self) -> None:
        """Save must not put another study over the last one's file."""
        if not self._saved or not set(self._saved) <= set(self._library.listed.value):
            self.path = None

    def _adopt(self, path: Path, then: Callable[[], object]) -> None:
        self._claim.unlock()
        self._recovery, self._claim = path, _claim_on(path)
        self.protect()
        then()

    def _write(self, workspace: Workspace | None, turn: int) -> None:
        with self._writing:
            if turn != self._latest:
                return
            if workspace is None:
                _remove(self._recovery)
                self._claim.unlock()
                return
            save_workspace(self._recovery, workspace)
            if not self._claim.isLocked():
                self._claim.tryLock(0)

    def _snapshot(self) -> Workspace:
        """Masks are not copied: a stroke that lands during the writing leaves the work unsaved again."""
        library = self._library
        for loader in (library.main, library.compared):
            loader.note_position()
        everything = library.everything()
        images = [
            Marked(each.case, each.work.mask, each.work.rulers, each.position, each.digest)
            if each.work
            else Marked(each.case)
            for each in everything
        ]
        shown = [everything.index(study.series) for study in library.studies if study.series in everything]
        x, y, z = self._link.offset.tolist()
        return Workspace(images, self._display.layout(), tuple(shown or [0]), (x, y, z))


def _claim_on(path: Path) -> QLockFile:
    """Held by the window that writes there. It lapses when that process ends."""
    claim = QLockFile(f"{path}.lock")
    claim.setStaleLockTime(0)
    return claim


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink(missing_ok=True)
