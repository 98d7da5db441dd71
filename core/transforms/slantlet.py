"""Selesnick's Slantlet transform: an orthogonal bank of piecewise linear filters with two zero moments."""

from functools import cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from core.base.kernels import kernel


class Channel(NamedTuple):
    name: str
    taps: np.ndarray
    shift: int
    """How far the filter moves from one coefficient to the next."""


def filter_bank(scales: int) -> list[Channel]:
    """The low-pass h, then f, then each g and its reverse from coarse to fine."""
    m = 2**scales
    n = np.arange(m)
    u, v = 1 / sqrt(m), sqrt((2 * m * m + 1) / 3)
    rising = u * (v + 1) / (2 * m) + n * u / m
    q = sqrt(3 / (m * (m * m - 1))) / m
    halves = q * (v - m) * ((v + 1) / 2 + n), -q * (v + m) * ((v + 1 - 2 * m) / 2 + n)
    bank = [
        Channel(f"h{scales}", np.concatenate([rising, u - rising]), m),
        Channel(f"f{scales}", np.concatenate(halves), m),
    ]
    for scale in range(scales - 1, 0, -1):
        g = _g_filter(2**scale)
        bank += [Channel(f"g{scale}", g, len(g)), Channel(f"g{scale} reversed", g[::-1], len(g))]
    return bank


def _g_filter(m: int) -> np.ndarray:
    n = np.arange(m)
    s1 = 6 * sqrt(m / ((m * m - 1) * (4 * m * m - 1)))
    t1 = 2 * sqrt(3 / (m * (m * m - 1)))
    s = s1 * (n - (m - 1) / 2)
    t = ((m + 1) * s1 / 3 - m * t1) * (m - 1) / (2 * m) + n * t1
    return np.concatenate([s + t, s - t]) / 2


@cache
def channel_spans(side: int, scales: int) -> tuple[slice, ...]:
    """Where each channel's coefficients lie along a transformed axis."""
    edges = np.cumsum([0] + [side // channel.shift for channel in filter_bank(scales)]).tolist()
    return tuple(slice(start, stop) for start, stop in pairwise(edges))


def sub_bands(coefficients: np.ndarray, scales: int) -> list[np.ndarray]:
    """Views of the (2 × scales)² tiles, row by row. The first is the approximation, LL."""
    down, across = (channel_spans(side, scales) for side in coefficients.shape)
    return [coefficients[rows, columns] for rows in down for columns in across]


def slantlet(image: np.ndarray, scales: int = 2) -> np.ndarray:
    """The tiled sub-bands, as float32, with periodic wrap.

    Sides that are no multiple of 2^scales first grow to one by repeating the last row or column.
    """
    block = 2**scales
    missing = [(0, -side % block) for side in image.shape]
    source = np.require(np.pad(image, missing, "edge") if np.any(missing) else image, np.float32, ["C", "W"])
    height, width = source.shape
    coefficients = np.empty_like(source)
    _analyse(
        source,
        _block_filters(scales),
        _destinations(height, scales),
        _destinations(width, scales),
        np.empty((2, width), np.float32),
        np.empty((block, width // block + 1), np.float32),
        coefficients,
    )
    return coefficients


@cache
def _block_filters(scales: int) -> np.ndarray:
    """The rows of the transform's matrix that start in one block of 2^scales samples. They span two blocks."""
    block = 2**scales
    rows = [
        np.pad(channel.taps, (start, 2 * block - start - len(channel.taps)))
        for channel in filter_bank(scales)
        for start in range(0, block, channel.shift)
    ]
    return np.array(rows, np.float32)


@cache
def _destinations(side: int, scales: int) -> np.ndarray:
    """[filter, block] gives where that coefficient goes along the axis."""
    blocks = side // 2**scales
    spans = [np.arange(span.start, span.stop).reshape(blocks, -1) for span in channel_spans(side, scales)]
    return np.ascontiguousarray(np.hstack(spans).T, np.uint32)


@kernel()
def _analyse(
    image: np.ndarray,
    filters: np.ndarray,
    to_rows: np.ndarray,
    to_columns: np.ndarray,
    lines: np.ndarray,
    phases: np.ndarray,
    out: np.ndarray,
) -> None:
    """Makes one row at a time: filters down the image, then along the line that this gives."""
    height, width = image.shape
    size, blocks = to_columns.shape
    line, band = lines[0], lines[1]
    for row in range(height):
        block, down = row // size, row % size
        for x in range(width):
            line[x] = 0
        for tap in range(2 * size):
            weight, source = filters[down, tap], image[(block * size + tap) % height]
            if weight:
                for x in range(width):
                    line[x] += weight * source[x]
        # With every size-th sample side by side, filtering along the line is vectorised too.
        for phase in range(size):
            for x in range(blocks):
                phases[phase, x] = line[np.uint64(x * size + phase)]
            phases[phase, blocks] = line[phase]
        target = out[to_rows[down, block]]
        for across in range(size):
            for x in range(blocks):
                band[x] = 0
            for tap in range(2 * size):
                weight, shifted = filters[across, tap], phases[tap % size][tap // size :]
                if weight:
                    for x in range(blocks):
                        band[x] += weight * shifted[x]
            for x in range(blocks):
                target[to_columns[across, x]] = band[x]
