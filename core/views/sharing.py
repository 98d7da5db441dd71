"""Work that several panes need for the same slice, done once."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

# A screenful of panes. Results go sooner once their array has gone.
_KEPT = 16

_lock = Lock()
_recent: deque[tuple[weakref.ref[np.ndarray], Hashable, Lock, list[Any]]] = deque(maxlen=_KEPT)


def shared(work: Callable[..., Result], pixels: np.ndarray, *settings: Hashable) -> Result:
    """`work(pixels, *settings)`, remembered for this very array. Change neither it nor the result."""
    key = (work, settings)
    with _lock:
        entry = next((entry for entry in _recent if entry[0]() is pixels and entry[1] == key), None)
        if entry is None:
            live = [entry for entry in _recent if entry[0]() is not None]
            entry = (weakref.ref(pixels), key, Lock(), [])
            _recent.clear()
            _recent.extend([*live, entry])
    _, _, busy, results = entry
    with busy:
        if not results:
            results.append(work(pixels, *settings))
        return results[0]
