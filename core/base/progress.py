"""Progress and cancelling, carried by the context so that no algorithm takes them as arguments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from threading import Event

from core.base.errors import Cancelled

Listener = Callable[[str, int, int], None]
"""Hears (stage, done, total), on the working thread. A total of 0 means unknown."""


@dataclass(frozen=True)
class Tracker:
    """One job's link to whoever waits for it."""

    listener: Listener | None = None
    stop: Event = field(default_factory=Event)

    def cancel(self) -> None:
        self.stop.set()


_current: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


@contextmanager
def tracking(tracker: Tracker | None) -> Iterator[None]:
    token = _current.set(tracker)
    try:
        yield
    finally:
        _current.reset(token)


def silenced() -> Tracker | None:
    """The current tracker without its listener: inner steps can be cancelled but do not move the bar."""
    tracker = _current.get()
    return tracker and replace(tracker, listener=None)


def checkpoint() -> None:
    """Raise Cancelled if the user asked to stop. Call it in any loop that can outlast a second."""
    tracker = _current.get()
    if tracker and tracker.stop.is_set():
        raise Cancelled


def report(stage: str, done: int = 0, total: int = 0) -> None:
    checkpoint()
    tracker = _current.get()
    if tracker and tracker.listener:
        tracker.listener(stage, done, total)
