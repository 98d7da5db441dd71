"""Writing files so that nothing is lost."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.base.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` only once it is whole on disk."""
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise UserError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Stop if any output is one of the inputs, under whatever name or link, or has a file for its folder."""
    outputs = list(outputs)
    for folder in {parent for path in outputs for parent in path.parents}:
        if folder.is_file():
            raise UserError(f"{folder}: is a file, where the output needs a folder")
    existing = {_identity(path): path for path in outputs if path.is_file()}
    if not existing:
        return
    for source in inputs:
        if source.is_file() and (clash := existing.get(_identity(source))):
            raise UserError(f"{clash}: this is an input, and is never overwritten; choose another output")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
