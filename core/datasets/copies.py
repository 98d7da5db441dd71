"""Finding images that are the same, or nearly: re-encoded, resized, mirrored or turned.

Two thumbnails are compared twice. Their shapes, mostly the head's outline, sift out nearly all pairs cheaply.
Their details, with the bright scalp toned down, then tell a copy from another head of the same size.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.base.progress import checkpoint, report

DIGEST_BYTES = 16
THUMBNAIL_SIDE = 32
SIGNATURE_BYTES = DIGEST_BYTES + THUMBNAIL_SIDE**2

# Correlations. On the Cheng set, 99 in 100 resized or re-encoded copies pass 0.92 in detail,
# and no two patients' slices pass 0.77.
_LEAST_SHAPE = 0.88
NEAR_LIKENESS = 0.85
ALIKE_LIKENESS = 0.75

_SAMPLES_A_CELL = 5
# Cosine waves along each side. Higher ones hold mostly what resizing and compression change.
_SHAPE_WAVES, _DETAIL_WAVES = 20, 24
# Local contrast beyond this many of 255 levels counts little more.
_DETAIL_CONTRAST = 6
_ROWS_AT_ONCE = 256
_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Copies:
    """Each array has one entry an image. A set is numbered by its first image, and lies within the next kind's."""

    exact: np.ndarray
    """Images with the same decoded pixels share a number."""
    near: np.ndarray
    """Images that a chain of near copies joins share a number."""
    alike: np.ndarray
    """The same for a looser likeness, which neighbouring slices of one head often reach."""
    blank: np.ndarray
    """Images of one value throughout, which say nothing about whose they are."""


def signature(image: np.ndarray) -> np.ndarray:
    """A digest of the decoded pixels, then a thumbnail of the (middle) slice."""
    values = np.ascontiguousarray(image)
    digest = hashlib.sha256(repr(values.shape).encode())
    digest.update(values.data)
    pixels = values if values.ndim == 2 else values[len(values) // 2]
    return np.concatenate([np.frombuffer(digest.digest(), np.uint8, DIGEST_BYTES), _thumbnail(pixels)])


def find_copies(signatures: np.ndarray) -> Copies:
    signatures = signatures.reshape(-1, SIGNATURE_BYTES)
    digests = np.ascontiguousarray(signatures[:, :DIGEST_BYTES]).view(f"V{DIGEST_BYTES}")[:, 0]
    _, firsts, inverse = np.unique(digests, return_index=True, return_inverse=True)
    exact = firsts[inverse]
    distinct = np.unique(exact)
    shapes, details = _spectra(signatures[distinct])
    near, alike = np.arange(len(distinct)), np.arange(len(distinct))
    for left, right in _candidates(shapes, near):
        same_shape = _best_pose(shapes[left], shapes[right]) >= _LEAST_SHAPE
        left, right = left[same_shape], right[same_shape]
        scores = _best_pose(details[left], details[right])
        for sets, least in ((near, NEAR_LIKENESS), (alike, ALIKE_LIKENESS)):
            join(sets, left[scores >= least], right[scores >= least])
    place = np.searchsorted(distinct, exact)
    return Copies(
        exact, distinct[near[place]], distinct[alike[place]], signatures[:, DIGEST_BYTES:].max(axis=1) == 0
    )


def matching(one: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """The rows of `signatures` that are copies of that one image: exact ones first, then the most alike."""
    scores = likeness(one, signatures)
    found = np.flatnonzero(scores >= NEAR_LIKENESS)
    return found[np.argsort(-scores[found], kind="stable")]


def likeness(one: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """For each row: 1 for the same pixels, 0 for another shape, else the correlation of detail with `one`."""
    signatures = signatures.reshape(-1, SIGNATURE_BYTES)
    shape, detail = map(_best_pose, _spectra(one[None]), _spectra(signatures))
    is_exact = (signatures[:, :DIGEST_BYTES] == one[:DIGEST_BYTES]).all(axis=1)
    return np.where(is_exact, 1, np.clip(detail, 0, 0.9999) * (shape >= _LEAST_SHAPE))


def join(sets: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """Unites each `left` item's set with its `right` one's. `sets` gives each item the first of its set."""
    while (apart := sets[left] != sets[right]).any():
        left, right = left[apart], right[apart]
        np.minimum.at(sets, np.maximum(sets[left], sets[right]), np.minimum(sets[left], sets[right]))
        while not np.array_equal(shorter := sets[sets], sets):
            sets[:] = shorter


def _thumbnail(pixels: np.ndarray) -> np.ndarray:
    """A mean of some samples a cell, so that its cost does not grow with the image."""
    side = THUMBNAIL_SIDE * _SAMPLES_A_CELL
    picture = Image.fromarray(pixels if pixels.dtype == np.uint8 else pixels.astype(np.float32))
    cells = np.asarray(picture.resize((side, side), Image.Resampling.NEAREST).reduce(_SAMPLES_A_CELL), float)
    cells = cells.ravel() - cells.min()
    return np.rint(cells * (255 / (cells.max() or 1))).astype(np.uint8)


def _spectra(signatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cosine waves of each thumbnail's shape and of its detail."""
    cells = np.arange(THUMBNAIL_SIDE, dtype=np.float32)
    blur = np.exp(-((cells[:, None] - cells) ** 2) / 2)
    blur /= blur.sum(axis=1, keepdims=True)
    blur[blur < 1e-6] = 0  # Subnormal numbers would slow the products.
    shapes, details = (np.empty((len(signatures), n, n), np.float32) for n in (_SHAPE_WAVES, _DETAIL_WAVES))
    for start in range(0, len(signatures), _ROWS_AT_ONCE):
        checkpoint()
        rows = slice(start, start + _ROWS_AT_ONCE)
        thumbnails = signatures[rows, DIGEST_BYTES:].reshape(-1, *blur.shape).astype(np.float32)
        local = thumbnails - blur @ thumbnails @ blur.T
        shapes[rows] = _waves(thumbnails, _SHAPE_WAVES)
        details[rows] = _waves(local / (np.abs(local) + _DETAIL_CONTRAST), _DETAIL_WAVES)
    return shapes, details


def _waves(thumbnails: np.ndarray, count: int) -> np.ndarray:
    """At unit length. Slow waves count little: all heads share them."""
    waves, cells = np.arange(count, dtype=np.float32), np.arange(THUMBNAIL_SIDE, dtype=np.float32)
    cosines = np.cos(np.outer(waves, cells + 0.5) * (np.pi / THUMBNAIL_SIDE))
    cosines[0] *= 0.5**0.5
    spectra = cosines @ thumbnails @ cosines.T * np.hypot(waves[:, None], waves)
    return spectra / np.maximum(np.linalg.norm(spectra, axis=(1, 2), keepdims=True), 1e-6)


def _best_pose(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Row by row, the highest correlation among the eight mirrorings and quarter turns."""
    # Mirroring changes the sign of the odd waves along that side, and a transpose swaps the sides.
    signs = np.array([[1], [-1]], np.float32) ** np.arange(first.shape[1], dtype=np.float32)
    straight, turned = (signs @ (each * second) @ signs.T for each in (first, first.swapaxes(1, 2)))
    return np.maximum(straight, turned).max(axis=(1, 2), initial=-1)


def _candidates(shapes: np.ndarray, sets: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every pair that may have one shape, but for those that `sets` has joined by then."""
    # Strengths without sign or side are the same in all eight poses, and their product bounds the correlation.
    rows, columns = np.triu_indices(_SHAPE_WAVES)
    strengths = np.hypot(shapes[:, rows, columns], shapes[:, columns, rows] * (rows != columns))
    for start in range(0, len(shapes), _ROWS_AT_ONCE):
        report("Finding copies", start, len(shapes))
        block = slice(start, start + _ROWS_AT_ONCE)
        possible = strengths[block] @ strengths[start:].T >= _LEAST_SHAPE
        pairs = np.flatnonzero(possible & (sets[block, None] != sets[start:]))
        for first in range(0, len(pairs), _PAIRS_AT_ONCE):
            checkpoint()
            left, right = np.add(np.divmod(pairs[first : first + _PAIRS_AT_ONCE], possible.shape[1]), start)
            wanted = (left < right) & (sets[left] != sets[right])
            if wanted.any():
                yield left[wanted], right[wanted]
