"""Measuring a lesion in its surroundings. The values follow `lesion_columns`."""

import numpy as np
from scipy import ndimage

from core.features.lesion_columns import LBP_RADII, PERCENTILES, UNIFORM_CODES
from core.features.lesion_zones import OUTSIDE, SIDE, frame_lesion, signed_distance, zones_of
from core.imaging.sample import Sample
from core.segmentation.head import small_head_mask
from core.segmentation.network_kinds import SCREENING_SIDE
from core.segmentation.network_screening import upright_turns
from core.transforms.hog import hog
from core.transforms.intensity import rounded
from core.transforms.lbp import lbp_codes
from core.transforms.pyramid import cut_patches
from core.transforms.resizing import resize

_CROP = 32
_HEAD_SIDE = SIDE // 2
# Grey levels to one unit of the square root of brightness, which spares the bright end a byte's range.
_LEVELS = 114


def lesion_features(sample: Sample, *, upright: bool) -> np.ndarray:
    lesion = frame_lesion(sample)
    turns = upright_turns([resize(lesion.picture, (SCREENING_SIDE,) * 2)]) if upright else 0
    picture, region = np.rot90(lesion.picture, turns), np.rot90(lesion.region, turns)
    # The two sides of a head are alike, so every lesion is seen on the left.
    if np.nonzero(region)[1].mean() > (SIDE - 1) / 2:
        picture, region = picture[:, ::-1], region[:, ::-1]
    tone, region = np.sqrt(picture, order="C"), np.ascontiguousarray(region)
    box, distance = signed_distance(region)
    zones = zones_of(distance)
    points = np.argwhere(region)
    return np.concatenate(
        [
            *(_zone_statistics(values, zones) for values in _channels(tone[box])),
            *(_zone_patterns(tone[box], zones, radius) for radius in LBP_RADII),
            _shape(points, distance),
            _place(points, picture, picture[box][(zones > 2) & (zones < OUTSIDE)]),
            *_gradient_histograms(tone, points),
        ],
        dtype=np.float32,
    )


def _channels(tone: np.ndarray) -> tuple[np.ndarray, ...]:
    # A slight blur evens out what scanners and file formats do to the finest detail.
    smooth = ndimage.gaussian_filter(tone, 0.8)
    return tone, np.sqrt(np.hypot(*np.gradient(smooth))), ndimage.laplace(smooth)


def _zone_statistics(values: np.ndarray, zones: np.ndarray) -> np.ndarray:
    rows = []
    for zone in range(OUTSIDE):
        inside = values[zones == zone]
        # A lesion of a few pixels has no body or rim: the core stands in.
        ordered = np.sort(inside if inside.size else values[zones == 0])
        rows += [*ordered[np.multiply(PERCENTILES, len(ordered)) // 100], ordered.std()]
    return np.array(rows)


def _uniform_table() -> np.ndarray:
    """Each code's count of ones, or 9 where its ring changes more than twice."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    changes = (bits != np.roll(bits, 1, axis=1)).sum(axis=1)
    return np.where(changes <= 2, bits.sum(axis=1, dtype=int), UNIFORM_CODES - 1)


_UNIFORM = _uniform_table()


def _zone_patterns(tone: np.ndarray, zones: np.ndarray, radius: int) -> np.ndarray:
    grey = rounded(ndimage.gaussian_filter(tone, 0.2 + 0.4 * radius) * _LEVELS)
    codes = np.empty(grey.shape, np.uint8)
    for row, column in np.ndindex(radius, radius):
        lattice = np.s_[row::radius, column::radius]
        codes[lattice] = lbp_codes(np.ascontiguousarray(grey[lattice]))
    cells = (zones * UNIFORM_CODES + _UNIFORM[codes]).ravel()
    counts = np.bincount(cells, minlength=OUTSIDE * UNIFORM_CODES)[: OUTSIDE * UNIFORM_CODES]
    smoothed = counts.reshape(OUTSIDE, -1) + 1.0
    return np.sqrt(smoothed / smoothed.sum(axis=1, keepdims=True)).ravel()


def _shape(points: np.ndarray, distance: np.ndarray) -> list[float]:
    radius = np.sqrt(len(points) / np.pi)
    narrow, wide = np.linalg.eigvalsh(np.cov(points.T, bias=True)) + 1 / 12
    inner = np.argwhere(distance < 0)
    centre = inner.mean(axis=0)
    reach = np.hypot(*(np.argwhere((distance > 0) & (distance <= 1)) - centre).T)
    return [
        np.log(radius),
        np.sqrt(narrow / wide),
        min(radius**2 / (4 * np.sqrt(narrow * wide)), 1),
        min(-distance.min() / radius, 1),
        np.hypot(*(np.average(inner, axis=0, weights=distance[distance < 0] ** 2) - centre)) / radius,
        reach.std() / radius if reach.size else 0,
    ]


def _place(points: np.ndarray, picture: np.ndarray, around: np.ndarray) -> list[float]:
    small = resize(picture, (_HEAD_SIDE,) * 2)
    head = small_head_mask(small)
    depth = ndimage.distance_transform_edt(np.pad(head, 1))[1:-1, 1:-1] / _HEAD_SIDE
    rows, columns = points.T * _HEAD_SIDE // SIDE
    depths = depth[rows, columns]
    down, across = points.mean(axis=0) / SIDE - 0.5
    return [
        down,
        -across,
        np.hypot(down, across),
        depths.min(),
        depths.mean(),
        depths.max(),
        (head.any(axis=0).sum() + 1) / (head.any(axis=1).sum() + 1),
        np.abs(small - small[:, ::-1]).mean(),
        2 * (points[:, 1] >= SIDE // 2).mean(),
        np.sqrt((around < 0.4).mean()) if around.size else 0,
    ]


def _gradient_histograms(tone: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    radius = np.sqrt(len(points) / np.pi)
    crops = [_crop(tone, points.mean(axis=0), reach) for reach in (1.4 * radius + 3, 1.5 * radius + 28)]
    levels = [rounded(resize(tone, (side, side)) * _LEVELS) for side in (56, 28)]
    return [*hog(rounded(np.stack(crops) * _LEVELS)), hog(cut_patches(levels, 28)).ravel()]


def _crop(tone: np.ndarray, centre: np.ndarray, reach: float) -> np.ndarray:
    """A square around the centre, placed to a fraction of a pixel so that it moves smoothly with the outline."""
    steps = np.linspace(-reach, reach, 2 * _CROP)
    fine = ndimage.map_coordinates(
        tone, np.meshgrid(centre[0] + steps, centre[1] + steps, indexing="ij"), order=1
    )
    return resize(fine, (_CROP, _CROP))
