"""Computing the panes' views off the interface thread, quickest first."""

import time
from collections import deque
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from core.base.errors import UserError
from core.base.progress import checkpoint
from core.base.threads import one_thread, thread_count
from core.imaging.geometry import Plane
from core.imaging.volume import Slice, Volume
from core.views.catalogue import View
from core.views.colours import Window
from gui.jobs import Jobs
from gui.widgets.drawing import Drawing, draw

# Views that finish within one frame show together.
_FRAME_MS = 16
_MOST_THREADS = 4


class Request(NamedTuple):
    volume: Volume
    plane: Plane
    place: int
    revision: int
    """Of the outline."""
    view: View


class Task(NamedTuple):
    image: Slice
    window: Window
    inverted: bool


class Result(NamedTuple):
    drawing: Drawing | None
    message: str = ""
    """Why there is no drawing."""
    has_outline: bool = False
    """Whether the picture's overlay is the slice's own outline."""


def render(view: View, task: Task) -> Result:
    try:
        picture = view.render(task.image)
    except UserError as error:
        return Result(None, str(error))
    has_outline = picture.overlay is not None and picture.overlay is task.image.labels
    return Result(draw(picture, task.window, task.inverted), has_outline=has_outline)


class Renderer(QObject):
    ready = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.results: dict[Request, Result] = {}
        self._jobs = jobs
        self._queue: deque[tuple[Request, Task]] = deque()
        self._finished: deque[tuple[Request, Result]] = deque()
        self._unfinished: set[Request] = set()
        self._kept: Collection[Request] = ()
        self._seconds: dict[View, float] = {}
        self._workers = 0
        self._poll = QTimer(self, interval=_FRAME_MS)
        self._poll.timeout.connect(self._collect)

    def want(self, tasks: Mapping[Request, Task], keep: Collection[Request] = ()) -> None:
        """These replace all that has not begun. Other results are dropped, but for those to `keep`."""
        while waiting := self._next():
            self._unfinished.discard(waiting[0])
        self._kept = {*tasks, *keep}
        self.results = {request: result for request, result in self.results.items() if request in self._kept}
        new = [
            request for request in tasks if request not in self.results and request not in self._unfinished
        ]
        new.sort(key=lambda request: self._seconds.get(request.view, 0))
        self._unfinished.update(new)
        self._queue.extend((request, tasks[request]) for request in new)
        self._staff()

    def _staff(self) -> None:
        for _ in range(min(len(self._queue), min(thread_count(), _MOST_THREADS) - self._workers)):
            self._workers += 1
            self._jobs.start(self._work, finished=self._retire)
        if not self._workers:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()

    def _next(self) -> tuple[Request, Task] | None:
        try:
            return self._queue.popleft()
        except IndexError:
            return None

    def _work(self) -> None:
        while taken := self._next():
            checkpoint()
            request, task = taken
            start = time.thread_time()
            try:
                with one_thread():
                    result = render(request.view, task)
            except Exception as error:
                result = Result(None, "This view failed on this slice.")
                self._jobs.post(partial(_raise, error))
            self._seconds[request.view] = time.thread_time() - start
            self._finished.append((request, result))

    def _retire(self) -> None:
        self._workers -= 1
        self._staff()
        if not self._workers:
            self._collect()

    def _collect(self) -> None:
        arrived = False
        while self._finished:
            request, result = self._finished.popleft()
            self._unfinished.discard(request)
            if request in self._kept:
                self.results[request], arrived = result, True
        if arrived:
            self.ready.emit()


def _raise(error: Exception) -> None:
    raise error
