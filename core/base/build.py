"""Tells apart any two builds that could compute different numbers."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import core

_NUMERIC_LIBRARIES = (
    "h5py",
    "highdicom",
    "imagecodecs",
    "nibabel",
    "numba",
    "numpy",
    "pillow",
    "pydicom",
    "pynrrd",
    "pywavelets",
    "scikit-image",
    "scikit-learn",
    "scipy",
)


@cache
def build_digest() -> bytes:
    """Changes with any line of `core` and with any library's version."""
    digest = hashlib.sha256()
    for source in sorted(Path(core.__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(source.read_bytes())
    digest.update(" ".join(map(version, _NUMERIC_LIBRARIES)).encode())
    return digest.digest()
