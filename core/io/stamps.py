"""The mark by which an automatic outline is known again, so that only such a file is ever replaced unasked."""

import zlib
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.io.reading import read_scan, read_tags


def stamp_of(labels: np.ndarray) -> str:
    """It depends on the outline, so a correction made in another program voids it."""
    return f"auto-{zlib.crc32((labels != 0).tobytes()):08x}"


def is_automatic_outline(path: Path) -> bool:
    try:
        scan = read_scan(path)
        stamp = stamp_of(scan.volume.voxels)
        return any(stamp in tag.value for tag in read_tags(scan))
    except UserError:
        return False
