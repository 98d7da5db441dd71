"""Spreading work over an existing Dask cluster, where the user names one, and otherwise over our cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from core.base.build import build_digest
from core.base.errors import UserError
from core.base.progress import report
from core.base.threads import Item, Result, one_thread, parallel_map

CONNECT_SECONDS = 10

_connected: ContextVar[bool] = ContextVar("connected", default=False)


@contextmanager
def using_cluster(address: str | None) -> Iterator[None]:
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--scheduler needs the 'cluster' extra: install cortexture[cluster]") from error
    from joblib import parallel_config

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(f"{address}: no Dask scheduler answers there") from error
    token = _connected.set(True)
    try:
        with client, parallel_config(backend="dask"):
            yield
    finally:
        _connected.reset(token)


def spread(work: Callable[[Item], Result], items: Sequence[Item], stage: str) -> Iterator[Result]:
    """Like `parallel_map`, for work that can travel: a module's function, or a partial of one."""
    if not _connected.get():
        yield from parallel_map(work, items, stage)
        return
    from joblib import Parallel, delayed

    tasks = (delayed(_on_worker)(work, item, build_digest()) for item in items)
    for done, result in enumerate(Parallel(n_jobs=-1, return_as="generator")(tasks), start=1):
        yield result
        report(stage, done, len(items))


def _on_worker(work: Callable[[Item], Result], item: Item, expected_build: bytes) -> Result:
    from threadpoolctl import threadpool_limits

    if build_digest() != expected_build:
        raise UserError("a worker has another version of Cortexture or its libraries; install the same there")
    threadpool_limits(1)
    with one_thread():
        return work(item)
