"""The one way to use several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from core.base.progress import checkpoint, report, silenced, tracking

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough queued work to keep every thread busy, and little enough to bound memory.
_QUEUED_PER_THREAD = 4

_inside_pool: ContextVar[bool] = ContextVar("inside_pool", default=False)


def thread_count() -> int:
    """The cores that we may use, or CORTEXTURE_THREADS."""
    chosen = os.environ.get("CORTEXTURE_THREADS", "")
    if chosen.isdigit() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keep_libraries_on_one_thread() -> None:
    """Call before NumPy loads. Our pool fills the cores, and sums then add up in one order everywhere."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> Iterator[Result]:
    """Results in the items' order, reported as `stage`. A call from inside another runs on that thread."""
    todo = list(items)
    inner_tracker = silenced()
    threads = 1 if _inside_pool.get() else min(thread_count(), len(todo))

    def run(item: Item) -> Result:
        with tracking(inner_tracker):
            checkpoint()
            return work(item)

    results = _pooled(run, todo, threads) if threads > 1 else map(run, todo)
    if stage:
        report(stage, 0, len(todo))
    for done, result in enumerate(results, start=1):
        yield result
        if stage:
            report(stage, done, len(todo))


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep `parallel_map` on this thread, for work that is already spread some other way."""
    token = _inside_pool.set(True)
    try:
        yield
    finally:
        _inside_pool.reset(token)


def _pooled(run: Callable[[Item], Result], todo: list[Item], threads: int) -> Iterator[Result]:
    context = copy_context()
    context.run(_inside_pool.set, True)
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Result]] = deque()
    try:
        for item in todo:
            waiting.append(pool.submit(context.copy().run, run, item))
            if len(waiting) >= threads * _QUEUED_PER_THREAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
