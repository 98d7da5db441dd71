"""The container of every stored format: a zip of one versioned JSON document and plain arrays."""

import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import numpy as np

from core.base.errors import UserError, naming
from core.base.files import replacing

Document = TypeVar("Document")

MAX_UNPACKED_BYTES = 8 * 2**30
_DOCUMENT = "document.json"


class _Envelope(msgspec.Struct):
    format: str
    version: int
    content: msgspec.Raw


@dataclass(frozen=True)
class ArchiveFormat(Generic[Document]):
    """One kind of file. Loading runs no code: there is no pickle in it."""

    name: str
    version: int
    document: type[Document]

    def save(self, path: Path, content: Document, arrays: Mapping[str, np.ndarray]) -> None:
        envelope = _Envelope(
            f"cortexture-{self.name}",
            self.version,
            msgspec.Raw(msgspec.json.encode(content)),
        )
        with (
            replacing(path) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(_DOCUMENT, msgspec.json.encode(envelope))
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)

    def load(self, path: Path) -> tuple[Document, dict[str, np.ndarray]]:
        with naming(path):
            try:
                with zipfile.ZipFile(path) as archive:
                    return self._read(archive)
            except OSError as error:
                raise UserError(f"cannot be read: {error.strerror or error}") from error
            except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError) as error:
                raise UserError(f"is damaged, or is not a Cortexture {self.name} ({error})") from error

    def _read(self, archive: zipfile.ZipFile) -> tuple[Document, dict[str, np.ndarray]]:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB")
        envelope = msgspec.json.decode(archive.read(_DOCUMENT), type=_Envelope)
        if envelope.format != f"cortexture-{self.name}":
            raise UserError(f"is a {envelope.format.removeprefix('cortexture-')} file, not a {self.name}")
        if envelope.version > self.version:
            raise UserError(
                f"was saved by a newer Cortexture (format {envelope.version}); upgrade to open it"
            )
        arrays = {
            member.filename.removesuffix(".npy"): _read_array(archive, member)
            for member in archive.infolist()
            if member.filename.endswith(".npy")
        }
        return msgspec.json.decode(envelope.content, type=self.document), arrays


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(member) as stream:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if math.prod(shape) * dtype.itemsize > member.file_size:
            raise ValueError(f"{member.filename} claims more values than it holds")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)
