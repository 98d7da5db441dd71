"""The licences of everything that a build carries, as one text."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = {".py", ".pyc", ".pyi", ".so", ".pyd"}


def notices(libraries: Path) -> str:
    """`libraries` is the build's folder of Python packages and shared libraries."""
    sections = [*_packages(libraries), *_python(), *_system_libraries(libraries)]
    sections += [(path.stem, _text(path)) for path in sorted(Path(__file__).with_name("licences").iterdir())]
    return "".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n\n" for title, text in sections)


def _packages(libraries: Path) -> Iterator[tuple[str, str]]:
    for name in sorted({each.name for each in metadata.distributions(path=[str(libraries)])}, key=str.lower):
        package = metadata.distribution(name)
        about = package.metadata
        declared = about.get_all("License-Expression") or about.get_all("License") or []
        declared += [line for line in about.get_all("Classifier") or [] if line.startswith("License")]
        files = [file for file in package.files or [] if _LICENCE_FILE.search(file.name)]
        texts = [_text(Path(file.locate())) for file in files if file.suffix not in _CODE]
        yield f"{name} {package.version}", "\n\n".join([*declared, *texts])


def _python() -> Iterator[tuple[str, str]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    yield f"Python {sysconfig.get_python_version()}", _text(Path(folder, "LICENSE.txt"))


def _system_libraries(libraries: Path) -> Iterator[tuple[str, str]]:
    if sys.platform != "linux":
        return
    # What came with Python or with a wheel belongs to no Debian package, and dpkg says so on stderr.
    patterns = [f"*/{path.name}" for path in libraries.glob("lib*.so*") if not path.is_symlink()]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True, check=False)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield package, _text(Path("/usr/share/doc", package, "copyright"))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
