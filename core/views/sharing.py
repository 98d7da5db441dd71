"""Work that several panes need for the same slice, done once."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

Result = TypeVar("Result")

# A screenful of panes. Results go sooner once their source has gone.
_KEPT = 16

_lock = Lock()
_recent: deque[tuple[weakref.ref[object], Hashable, Lock, list[Any]]] = deque(maxlen=_KEPT)


def shared(work: Callable[..., Result], source: object, *settings: Hashable) -> Result:
    """`work(source, *settings)`, remembered for this very object. Change neither it nor the result."""
    key = (work, settings)
    with _lock:
        entry = next((entry for entry in _recent if entry[0]() is source and entry[1] == key), None)
        if entry is None:
            live = [entry for entry in _recent if entry[0]() is not None]
            entry = (weakref.ref(source), key, Lock(), [])
            _recent.clear()
            _recent.extend([*live, entry])
    _, _, busy, results = entry
    with busy:
        if not results:
            results.append(work(source, *settings))
        return results[0]
