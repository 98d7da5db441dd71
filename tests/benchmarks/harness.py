"""What a benchmark is. Peers import this file too, so it needs only the standard library.

A contestant is a function of the public data folder. It prepares its input, and returns the call to time.
Import inside it: a peer's contestant runs in an environment of its own, without Cortexture's dependencies.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Contestant = Callable[[Path], Callable[[], object]]

ENOUGH_SECONDS = 1.5


class Seconds(float):
    """Returned by a call that times itself, such as one that starts another process."""


@dataclass(frozen=True)
class Row:
    work: str
    ours: Contestant
    peer: Contestant
    peer_name: str
    target: float = 2.0
    """The least wanted ratio of the peer's time to ours. "Within 2x of" is 0.5."""
    peer_needs: tuple[str, ...] = ()
    """PyPI requirements of the peer's environment. With none, it runs in ours."""
    peer_python: str = "3.11"
    threads: int = 1


def best_time(call: Callable[[], object]) -> float:
    """The fastest of at least three calls, after one that warms up."""
    call()
    times = []
    deadline = time.perf_counter() + ENOUGH_SECONDS
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        result = call()
        times.append(result if isinstance(result, Seconds) else time.perf_counter() - start)
    return min(times)
