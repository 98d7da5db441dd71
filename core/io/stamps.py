"""The mark by which an automatic outline's file is told from a person's."""

import zlib
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.io.reading import read_scan, read_tags
from core.io.sources import find_sources

_PREFIX = "auto-"


def stamp_of(labels: np.ndarray) -> str:
    """It depends on the outline, so a correction made in another program voids it."""
    return f"{_PREFIX}{zlib.crc32((labels != 0).tobytes()):08x}"


def is_automatic_outline(path: Path) -> bool:
    try:
        sources = find_sources(path).sources if path.name.lower().endswith((".png", ".nii.gz")) else []
        stamps = [tag.value for source in sources for tag in read_tags(source) if _PREFIX in tag.value]
        return any(stamp_of(read_scan(path).volume.voxels) in stamp for stamp in stamps)
    except UserError:
        return False
