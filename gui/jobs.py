"""Work off the interface thread. Every callback runs on the interface thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from core.base.errors import Cancelled, UserError
from core.base.progress import Tracker, tracking

# A superseded job may be slow to reach a checkpoint, so its successor starts beside it.
_OVERLAP = 2


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], object] | None = None
    title: str = ""
    """Shown in the status bar, with progress and Cancel. A job with none runs unseen."""
    failed: Callable[[str], object] | None = None
    """Hears a UserError's text, in place of the window's banner."""
    finished: Callable[[], object] | None = None
    """Called once and last, however the job ends: done, failed or cancelled."""
    must_finish: bool = False
    """It saves the user's work, so leaving the program waits for it."""
    progress: tuple[str, int, int] = ("", 0, 0)
    stop: threading.Event = field(default_factory=threading.Event)


class Jobs(QObject):
    changed = Signal()
    refused = Signal(str)
    """The text of a UserError that its job had no handler for."""
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.active: list[Job] = []
        self._threads: dict[Job, threading.Thread] = {}
        self._waiting: dict[object, Job] = {}
        self._lanes: dict[Job, object] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        *,
        lane: object = None,
        **options: Any,
    ) -> Job:
        """Run `work`, then give its result to `done`. The options are Job's fields.

        In one `lane` the latest request wins: earlier ones are cancelled and their results dropped.
        """
        job = Job(work, done, **options)
        if self._closed:
            return job
        if lane is not None:
            self.cancel_lane(lane)
            self._lanes[job] = lane
        self.active.append(job)
        if lane is not None and sum(self._lanes.get(other) == lane for other in self._threads) >= _OVERLAP:
            self._waiting[lane] = job
        else:
            self._launch(job)
        self.changed.emit()
        return job

    def cancel(self, job: Job) -> None:
        """The job is over at once for the interface. Its thread stops at the next checkpoint."""
        job.stop.set()
        if job not in self._threads and job in self._lanes:
            del self._waiting[self._lanes.pop(job)]
        self._retire(job)

    def cancel_lane(self, lane: object) -> None:
        for job in [job for job in self.active if self._lanes.get(job) == lane]:
            self.cancel(job)

    def busy(self, lane: object) -> bool:
        return any(self._lanes.get(job) == lane for job in self.active)

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: run the call on the interface thread, as for a partial result."""
        if not self._closed:
            self._posted.emit(call)

    def close(self, patience: float) -> bool:
        """Stop everything but saves. False if some thread still ran after `patience` seconds."""
        self._closed = True
        self.active.clear()
        for job in self._threads:
            if not job.must_finish:
                job.stop.set()
        deadline = time.monotonic() + patience
        for job, thread in self._threads.items():
            thread.join(None if job.must_finish else max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads.values())

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _launch(self, job: Job) -> None:
        self._threads[job] = threading.Thread(target=self._run, args=(job,), daemon=True)
        self._threads[job].start()

    def _run(self, job: Job) -> None:
        result, error = None, None
        try:
            with tracking(Tracker(lambda *progress: setattr(job, "progress", progress), job.stop)):
                result = job.work()
        except (Exception, Cancelled) as raised:
            error = raised
        self.post(partial(self._end, job, result, error))

    def _end(self, job: Job, result: Any, error: BaseException | None) -> None:
        del self._threads[job]
        if waiting := self._waiting.pop(self._lanes.pop(job, None), None):
            self._launch(waiting)
        if job not in self.active:
            return
        if isinstance(error, MemoryError):
            error = UserError("There is not enough memory for this. Close other programs and try again.")
        try:
            if isinstance(error, UserError):
                (job.failed or self.refused.emit)(str(error))
            elif isinstance(error, Exception):
                raise error
            elif error is None and job.done:
                job.done(result)
        finally:
            self._retire(job)

    def _retire(self, job: Job) -> None:
        if job in self.active:
            self.active.remove(job)
            self.changed.emit()
            if job.finished:
                job.finished()
