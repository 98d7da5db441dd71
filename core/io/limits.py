"""The sizes past which a file is refused, before anything is allocated for it."""

import math
from collections.abc import Sequence

from core.base.errors import UserError

MAX_SLICE_PIXELS = 8192 * 8192
MAX_SLICES = 200_000
MAX_SCAN_BYTES = 8 * 2**30
MAX_FILES = 500_000
MAX_DICOM_HEADER_BYTES = 2**29
MAX_ZIP_BYTES = 32 * 2**30
# Scans shrink some 3 times, and only masks shrink by hundreds.
MAX_ZIP_RATIO = 200
ZIP_BYTES_AT_ANY_RATIO = 2**30


def check_size(shape: Sequence[int], bytes_each: int) -> None:
    """`shape` ends in rows and columns."""
    size = " × ".join(str(side) for side in reversed(shape) if side != 1)
    if min(shape) < 1:
        raise UserError(f"holds no pixels (its size is {size})")
    if math.prod(shape[-2:]) > MAX_SLICE_PIXELS:
        side = math.isqrt(MAX_SLICE_PIXELS)
        raise UserError(f"claims a size of {size}, over the limit of {side} × {side} pixels a slice")
    if math.prod(shape[:-2]) > MAX_SLICES:
        raise UserError(f"claims a size of {size}, over the limit of {MAX_SLICES:,} slices")
    if math.prod(shape) * bytes_each > MAX_SCAN_BYTES:
        raise UserError(f"claims a size of {size}, over the limit of {MAX_SCAN_BYTES // 2**30} GB a scan")
