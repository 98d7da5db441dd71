"""Finding images that are the same, or nearly: re-encoded, resized, mirrored or turned."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.base.progress import report

DIGEST_BYTES = 16
THUMBNAIL_SIDE = 32
SIGNATURE_BYTES = DIGEST_BYTES + THUMBNAIL_SIDE**2

NEAR_LIKENESS = 0.9
"""The least correlation between two images' detail at which they count as near copies."""

# Cosine waves along each side. Higher ones hold mostly what resizing and compression change.
_WAVES = 20
_ROWS_AT_ONCE = 512
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Copies:
    """Each array has one entry an image. A set is numbered by its first image."""

    exact: np.ndarray
    """Images with the same decoded pixels share a number."""
    near: np.ndarray
    """Images that a chain of exact or near copies joins share a number."""
    blank: np.ndarray
    """Images of one value throughout, which say nothing about whose they are."""


def signature(image: np.ndarray) -> np.ndarray:
    """A digest of the decoded pixels, then a thumbnail of the (middle) slice."""
    values = np.ascontiguousarray(image)
    digest = hashlib.sha256(repr(values.shape).encode())
    digest.update(values.data)
    pixels = values if values.ndim == 2 else values[len(values) // 2]
    return np.concatenate([np.frombuffer(digest.digest(), np.uint8, DIGEST_BYTES), _thumbnail(pixels)])


def _thumbnail(pixels: np.ndarray) -> np.ndarray:
    side = THUMBNAIL_SIDE
    pixels = pixels if pixels.dtype == np.uint8 else pixels.astype(np.float32)
    small = Image.fromarray(pixels).resize((side, side), Image.Resampling.BILINEAR, reducing_gap=3)
    values = np.asarray(small, np.float32).ravel()
    values = values - values.min()
    return np.rint(values * (255 / (values.max() or 1))).astype(np.uint8)


def find_copies(signatures: np.ndarray) -> Copies:
    count = len(signatures)
    signatures = signatures.reshape(count, SIGNATURE_BYTES)
    _, firsts, inverse = np.unique(
        signatures[:, :DIGEST_BYTES], axis=0, return_index=True, return_inverse=True
    )
    near = exact = firsts[inverse]
    distinct = np.sort(firsts)
    for left, right in _near_pairs(_detail(signatures[distinct])):
        near = joined(near, distinct[left], distinct[right])
    return Copies(exact, near, ~signatures[:, DIGEST_BYTES:].any(axis=1))


def matching(one: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """The rows of `signatures` that are copies of that one image: exact ones first, then the most alike."""
    scores = likeness(one[None], signatures)
    scores[(signatures[:, :DIGEST_BYTES] == one[:DIGEST_BYTES]).all(axis=1)] = 2
    found = np.flatnonzero(scores >= NEAR_LIKENESS)
    return found[np.argsort(-scores[found], kind="stable")]


def likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Row by row, the correlation of two arrays of signatures at their best mirroring or quarter turn."""
    return _likeness(_detail(first), _detail(second))


def joined(sets: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`sets`, numbered by their first members, once each `left` item's set is united with its `right` one's."""
    sets = sets.copy()
    while (apart := sets[left] != sets[right]).any():
        left, right = left[apart], right[apart]
        np.minimum.at(sets, np.maximum(sets[left], sets[right]), np.minimum(sets[left], sets[right]))
        while not np.array_equal(shorter := sets[sets], sets):
            sets = shorter
    return sets


def _detail(signatures: np.ndarray) -> np.ndarray:
    """Each thumbnail's cosine waves, at unit length. Slow ones count little: all heads share them."""
    waves = np.arange(_WAVES)
    cosines = np.cos(np.pi * np.outer(waves, np.arange(THUMBNAIL_SIDE) + 0.5) / THUMBNAIL_SIDE)
    cosines[0] /= np.sqrt(2)
    cosines = cosines.astype(np.float32)
    thumbnails = signatures[:, DIGEST_BYTES:].reshape(-1, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    detail = cosines @ thumbnails @ cosines.T * np.hypot(waves[:, None], waves).astype(np.float32)
    return detail / np.maximum(np.linalg.norm(detail, axis=(1, 2), keepdims=True), 1e-6)


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # Mirroring changes the sign of the odd waves along that side, and a transpose swaps the sides.
    signs = np.stack([np.ones(_WAVES), (-1) ** np.arange(_WAVES)]).astype(np.float32)
    straight, turned = (signs @ (first * other) @ signs.T for other in (second, second.swapaxes(1, 2)))
    return np.maximum(straight, turned).max(axis=(1, 2))


def _near_pairs(detail: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    # Strengths without sign or side are the same in all eight poses, and their product bounds the likeness.
    rows, columns = np.triu_indices(_WAVES)
    strengths = np.hypot(detail[:, rows, columns], detail[:, columns, rows] * (rows != columns))
    for start in range(0, len(detail), _ROWS_AT_ONCE):
        report("Finding copies", start, len(detail))
        bounds = strengths[start : start + _ROWS_AT_ONCE] @ strengths[start:].T
        left, right = np.nonzero(bounds >= NEAR_LIKENESS)
        pairs = np.stack([left, right])[:, left < right] + start
        for first in range(0, pairs.shape[1], _PAIRS_AT_ONCE):
            left, right = pairs[:, first : first + _PAIRS_AT_ONCE]
            near = _likeness(detail[left], detail[right]) >= NEAR_LIKENESS
            yield left[near], right[near]
