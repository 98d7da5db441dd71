"""The textbook LBP(P, R), equal to scikit-image's code for code, and quick enough to scroll through."""

from math import ceil

import numpy as np

from core.base.kernels import kernel


def circular_codes(pixels: np.ndarray, points: int, radius: float, uniform: bool) -> np.ndarray:
    """Of an integer image: 2^P codes, or P + 2 rotation-invariant uniform ones. Beyond the edge is 0."""
    angles = 2 * np.pi * np.arange(points) / points
    offsets = np.round(radius * np.stack([-np.sin(angles), np.cos(angles)], axis=1), 5)
    margin = ceil(radius) + 1
    codes = np.zeros(pixels.shape, np.int32)
    _compare(np.pad(pixels, margin).astype(np.float64), margin, offsets, codes)
    if not uniform:
        return codes
    changes = np.bitwise_count((codes ^ codes >> 1) & (2 ** (points - 1) - 1))
    return np.where(changes <= 2, np.bitwise_count(codes), points + 1).astype(np.int32)


@kernel()
def _compare(padded: np.ndarray, margin: int, offsets: np.ndarray, codes: np.ndarray) -> None:
    """Shares come from absolute positions, as in scikit-image, so that flat areas round the same way."""
    height, width = codes.shape
    across = np.empty((len(offsets), width))
    for bit in range(len(offsets)):
        for column in range(width):
            place = column + offsets[bit, 1]
            across[bit, column] = place - np.floor(place)
    for row in range(height):
        centres, found = padded[row + margin, margin:], codes[row]
        for bit in range(len(offsets)):
            place = row + offsets[bit, 0]
            down, shares = place - np.floor(place), across[bit]
            top, left = margin + int(np.floor(place)), margin + int(np.floor(offsets[bit, 1]))
            above, below = padded[top, left:], padded[top + 1, left:]
            for column in range(width):
                share = shares[column]
                upper = (1 - share) * above[column] + share * above[column + 1]
                lower = (1 - share) * below[column] + share * below[column + 1]
                found[column] |= np.int32((1 - down) * upper + down * lower >= centres[column]) << bit
