"""Files on disk and files inside a zip, read in the same way. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Self, cast

from core.base.errors import UserError, naming
from core.base.progress import checkpoint
from core.io import limits

_BUFFER_BYTES = 2**14


@dataclass(frozen=True)
class Location:
    path: Path
    member: str = ""
    """Its name inside the zip at `path`."""
    archive: zipfile.ZipFile | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return as_text(f"{self.path}/{self.member}" if self.member else self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.path.name

    @property
    def size(self) -> int:
        return self.archive.getinfo(self.member).file_size if self.archive else self.path.stat().st_size

    def beside(self, name: str) -> Self:
        if self.member:
            return replace(self, member=str(PurePosixPath(self.member).with_name(name)))
        return replace(self, path=self.path.with_name(name))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Whatever goes wrong while it is open becomes one line with its name and the cause."""
        with blaming(self), self._stream() as stream:
            yield stream

    def _stream(self) -> BinaryIO:
        if self.archive is None:
            return self.path.open("rb", buffering=_BUFFER_BYTES)
        if self.archive.getinfo(self.member).flag_bits & 1:
            raise UserError("is protected by a password; unpack the zip first")
        return io.BufferedReader(cast(io.RawIOBase, self.archive.open(self.member)), _BUFFER_BYTES)


def as_text(name: object) -> str:
    """A name on disk need not be valid text, and CSV and JSON take nothing else."""
    return str(name).encode(errors="backslashreplace").decode()


@contextmanager
def blaming(subject: object) -> Iterator[None]:
    """Parsers and decoders raise nearly every kind of exception on a damaged file."""
    try:
        yield
    except Exception as error:
        with naming(subject):
            if isinstance(error, UserError):
                raise
            raise UserError(_cause(error)) from error


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file or folder"
    if isinstance(error, MemoryError):
        return "does not fit in memory"
    if isinstance(error, EOFError):
        return "is cut short"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    return f"is damaged ({' '.join(str(error).split())[:200] or type(error).__name__})"


def files_under(folder: Path, problems: list[str]) -> list[Location]:
    """At any depth, in order of name, without hidden files. Linked folders are entered once."""
    found: list[Location] = []
    entered = set()
    waiting = [folder]
    while waiting:
        checkpoint()
        current = waiting.pop()
        try:
            with blaming(current), os.scandir(current) as listing:
                entries = sorted(
                    (entry for entry in listing if _is_visible(entry.name)), key=lambda e: e.name
                )
        except UserError as error:
            problems.append(str(error))
            continue
        if (real := current.resolve()) not in entered:
            entered.add(real)
            found += [Location(current / entry.name) for entry in entries if _is_file(entry)]
            waiting += [current / entry.name for entry in reversed(entries) if _is_folder(entry)]
        _check_count(folder, len(found))
    return found


def files_inside(path: Path) -> list[Location]:
    """The zip stays open for as long as any of its locations lives."""
    with blaming(path):
        archive = zipfile.ZipFile(path)
        members = archive.infolist()
        _check_count(path, len(members))
        unpacked = sum(member.file_size for member in members)
        allowed = max(limits.ZIP_BYTES_AT_ANY_RATIO, limits.MAX_ZIP_RATIO * path.stat().st_size)
        if unpacked > min(allowed, limits.MAX_ZIP_BYTES):
            raise UserError(
                f"unpacks to {unpacked / 2**30:.1f} GB, over the limit of {limits.MAX_ZIP_BYTES // 2**30} GB "
                f"or {limits.MAX_ZIP_RATIO} times its own size"
            )
    names = sorted(member.filename for member in members if not member.is_dir())
    return [
        Location(path, name, archive) for name in names if all(map(_is_visible, PurePosixPath(name).parts))
    ]


def locate(path: Path) -> Location:
    """The path may lead through a zip, as in study.zip/outline.dcm."""
    if not path.exists() and (archive := next((parent for parent in path.parents if parent.is_file()), None)):
        for location in files_inside(archive):
            if archive / location.member == path:
                return location
    return Location(path)


def _is_file(entry: os.DirEntry[str]) -> bool:
    """A link to nothing counts, so that reading it names the cause."""
    return (not os.path.exists(entry) or os.path.isfile(entry)) if entry.is_symlink() else entry.is_file()  # noqa: PTH110, PTH113


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return not _is_file(entry) and entry.is_dir()


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


def _check_count(path: Path, count: int) -> None:
    if count > limits.MAX_FILES:
        raise UserError(f"{path}: holds more than the limit of {limits.MAX_FILES:,} files")
