"""Fetching the public Cheng data set. Nothing here runs unless the user asks for it."""

import http.client
import shutil
import tempfile
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from core.base.errors import UserError
from core.base.folders import user_folder
from core.base.progress import report
from core.io.locations import blaming

TITLE = "Brain tumor dataset (Jun Cheng)"
SUMMARY = "3,064 contrast T1 slices with meningioma, glioma or pituitary tumour, their masks and patient IDs."
CREDIT = (
    "Jun Cheng, brain tumor dataset, figshare, 2017, doi:10.6084/m9.figshare.1512427.v5. Licence: CC BY 4.0."
)
ADDRESS = "https://ndownloader.figshare.com/articles/1512427/versions/5"
DOWNLOAD_MB = 840
FOLDER_NAME = "cheng-brain-tumor"

MAX_BYTES = 4 * 2**30
SILENT_SECONDS = 20
_CREDIT_FILE = "CREDIT.txt"
_MB = 2**20


def default_parent() -> Path:
    return user_folder("data")


def downloaded(parent: Path) -> Path | None:
    """The data set's folder, if an earlier download left it there."""
    folder = parent / FOLDER_NAME
    return folder if (folder / _CREDIT_FILE).is_file() else None


def download_cheng(parent: Path, address: str = ADDRESS) -> Path:
    """A new folder in `parent`, ready to open. It appears whole or not at all."""
    if folder := downloaded(parent):
        return folder
    folder = parent / FOLDER_NAME
    try:
        if folder.exists():
            raise UserError(f"{folder}: is already there, and is never overwritten; choose another folder")
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=parent) as scratch:
            archive, unpacked = Path(scratch, "download.zip"), Path(scratch, FOLDER_NAME)
            with archive.open("wb") as file:
                file.writelines(_received(address))
            unpacked.mkdir()
            _unpack(archive, unpacked, address)
            (unpacked / _CREDIT_FILE).write_text(f"{CREDIT}\n", encoding="utf-8")
            unpacked.rename(folder)
    except OSError as error:
        raise UserError(f"{parent}: cannot be written: {error.strerror or error}") from error
    return folder


def _received(address: str) -> Iterator[bytes]:
    report("Connecting")
    try:
        with urllib.request.urlopen(address, timeout=SILENT_SECONDS) as response:
            expected, size = response.length or 0, 0
            while block := response.read1(_MB):
                size += len(block)
                _check_size(max(size, expected), address)
                report("Downloading (MB)", size // _MB, expected // _MB or max(DOWNLOAD_MB, size // _MB))
                yield block
    except urllib.error.HTTPError as error:
        raise UserError(f"{address}: the server answers '{error.code} {error.reason}'") from error
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise UserError(
            f"{address}: the download failed ({cause}); check the network and try again"
        ) from error
    if size < expected:
        raise UserError(f"{address}: the download was cut short; try again")


def _unpack(archive: Path, folder: Path, address: str) -> None:
    """A zip of zips. Members lose their folders, so none can land outside ours."""
    waiting, size = [archive], 0
    while waiting:
        current = waiting.pop()
        with blaming(address), zipfile.ZipFile(current) as packed:
            members = packed.infolist()
            size += sum(member.file_size for member in members)
            _check_size(size, address)
            for done, member in enumerate(members):
                report("Unpacking", done, len(members))
                name = PurePosixPath(member.filename.replace("\\", "/").replace(":", "/")).name
                is_inner = current == archive and name.endswith(".zip")
                if name.startswith(".") or not (is_inner or name.endswith((".mat", ".txt"))):
                    continue
                with packed.open(member) as source, (folder / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
                if is_inner:
                    waiting.append(folder / name)
        current.unlink()
    if not any(folder.glob("[0-9]*.mat")):
        raise UserError(f"{address}: sent an archive with none of the data set's slices")


def _check_size(size: int, address: str) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{address}: sends more than the limit of {MAX_BYTES // 2**30} GB")
