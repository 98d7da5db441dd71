"""Computed vectors on disk. Keys are digests of all that decides a value, so an entry cannot go stale."""

import logging
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self

import numpy as np

from core.base.folders import user_folder

MAX_CACHE_BYTES = 2 * 2**30
_WRITE_BATCH = 256
_EVICT_BATCH = 64

_log = logging.getLogger(__name__)


class FeatureCache:
    """Use it in a `with`, from one thread. If the disk fails, it says so once and the work goes on without it."""

    def __init__(self, *, enabled: bool = True, limit: int = MAX_CACHE_BYTES) -> None:
        self._path = user_folder("cache") / "features-1.sqlite"
        self._limit = limit
        self._pending: list[tuple[bytes, float, str, bytes]] = []
        self._database: sqlite3.Connection | None = None
        if enabled:
            with self._surviving_failure():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._database = sqlite3.connect(self._path, timeout=30)
                # Use times have their own table, so that a read does not rewrite the vectors.
                self._database.executescript(
                    "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, type TEXT, data BLOB);"
                    "CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, used REAL) WITHOUT ROWID;"
                    "CREATE INDEX IF NOT EXISTS by_age ON uses (used);"
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._write()
        if self._database:
            self._database.close()

    def fetch(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        found = {}
        if database := self._database:
            with self._surviving_failure(), database:
                for key in keys:
                    if row := database.execute(
                        "SELECT data, type FROM vectors WHERE key = ?", (key,)
                    ).fetchone():
                        found[key] = np.frombuffer(*row)
                now = time.time()
                database.executemany("UPDATE uses SET used = ? WHERE key = ?", [(now, key) for key in found])
        return found

    def store(self, key: bytes, vector: np.ndarray) -> None:
        if self._database:
            self._pending.append((key, time.time(), vector.dtype.str, vector.tobytes()))
        if len(self._pending) >= _WRITE_BATCH:
            self._write()

    def _write(self) -> None:
        rows, self._pending = self._pending, []
        if rows and (database := self._database):
            with self._surviving_failure(), database:
                database.executemany("REPLACE INTO uses VALUES (?, ?)", [row[:2] for row in rows])
                database.executemany(
                    "REPLACE INTO vectors VALUES (?, ?, ?)", [(row[0], *row[2:]) for row in rows]
                )
                while _bytes_in_use(database) > self._limit and _evict_oldest(database):
                    pass

    @contextmanager
    def _surviving_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            _log.warning("Features are not being cached: %s", error)
            if self._database:
                self._database.close()
            self._database = None
            is_damaged = type(error) is sqlite3.DatabaseError
            if is_damaged:
                with suppress(OSError):
                    self._path.unlink()


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _evict_oldest(database: sqlite3.Connection) -> bool:
    oldest = database.execute("SELECT key FROM uses ORDER BY used LIMIT ?", (_EVICT_BATCH,)).fetchall()
    database.executemany("DELETE FROM vectors WHERE key = ?", oldest)
    database.executemany("DELETE FROM uses WHERE key = ?", oldest)
    return bool(oldest)
