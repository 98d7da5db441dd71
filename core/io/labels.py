"""From the values that people save masks in to labels: 0 for background, small numbers for regions."""

import numpy as np

from core.base.errors import UserError

_FULL_SCALE = (255, 65535)
_NEAR_WHOLE = 0.01
# In a mask most neighbours are equal; in a scan with more values than this, few are.
_FEW_VALUES = 32
# Grey levels closer than this are one label and its compression noise.
_NOISE_LEVELS = 24
_MAX_PAINTED_LABELS = 8
_MAX_FLAT_COLOURS = 16
_MIN_CHROMA = 40
_NOT_A_MASK = "looks like a scan, not a mask: its values do not form regions"


def labels_of(values: np.ndarray) -> np.ndarray:
    """Whole numbers keep their meaning, but for a lone 255. Probabilities are cut at a half."""
    low, high = values.min(), values.max()
    if low < -_NEAR_WHOLE or high > 65535:
        raise UserError(f"is no mask: its values run from {low:g} to {high:g}, not within 0 to 65535")
    if values.dtype.kind == "f":
        if high > 1 + _NEAR_WHOLE and np.abs(values - np.rint(values)).max() > _NEAR_WHOLE:
            raise UserError("is no mask: its values are neither whole numbers nor probabilities")
        values = np.floor(values + 0.5)
    if high > 1:
        used = values[values > 0]
        if high in _FULL_SCALE and used.min() == high:
            values, high = values > 0, 1
        elif len(np.unique(used)) > _FEW_VALUES and np.mean(used[1:] == used[:-1]) < 0.5:
            raise UserError(_NOT_A_MASK)
    return values.astype(np.uint8 if high < 256 else np.uint16, copy=False)


def labels_of_grey(grey: np.ndarray, lossy: bool) -> np.ndarray:
    """For a picture, whose edges may be antialiased or ringed by JPEG, and which may be black on white."""
    high = grey.max()
    if grey.dtype != np.uint8 or high <= 1:
        return labels_of(grey)
    top = grey == high
    is_two_tone = np.count_nonzero(grey) == np.count_nonzero(top)
    if not is_two_tone:
        grey = _without_blur(grey, lossy)
    if high == 255 and _border(grey).min() == 255 and grey.min() == 0:
        return labels_of(255 - grey)
    return top.view(np.uint8) if is_two_tone and high == 255 else labels_of(grey)


def labels_of_colours(colours: np.ndarray, lossy: bool) -> np.ndarray:
    """From (row, column, RGBA): a label a colour. What is grey under a coloured overlay is background."""
    rgb, alpha = colours[..., :3], colours[..., 3]
    if alpha.min() < alpha.max():
        if not rgb[alpha > 0].any():
            return labels_of_grey(alpha, lossy)
        rgb = rgb * (alpha > alpha.max() // 2)[..., None]
    red, green, blue = np.moveaxis(rgb.astype(np.int32), -1, 0)
    brightest = np.maximum(np.maximum(red, green), blue)
    chroma = brightest - np.minimum(np.minimum(red, green), blue)
    if chroma.max() < (_MIN_CHROMA if brightest.max() > _MIN_CHROMA else 1):
        return labels_of_grey(brightest.astype(np.uint8), lossy)

    codes = red | green << 8 | blue << 16
    edge_codes, counts = np.unique(_border(codes), return_counts=True)
    used = np.unique(codes)
    background = (
        0 if used[0] == 0 and edge_codes[counts.argmax()] != 0xFFFFFF else edge_codes[counts.argmax()]
    )
    if len(used) <= _MAX_FLAT_COLOURS and not lossy and len(_solid_values(codes)) >= len(used) - 2:
        regions = used[used != background]
        return np.where(codes == background, 0, np.searchsorted(regions, codes) + 1).astype(np.uint8)
    if np.median(_border(chroma)) >= _MIN_CHROMA:
        away = np.abs(rgb - np.median(_border(rgb), axis=0)).max(axis=-1)
        return (labels_of_grey(away.astype(np.uint8), lossy=True) > 0).astype(np.uint8)
    return _labels_by_hue(rgb, chroma)


def _labels_by_hue(rgb: np.ndarray, chroma: np.ndarray) -> np.ndarray:
    from scipy import ndimage

    # Half of the strongest colour nearby is where a blurred edge lies.
    coloured = (chroma >= _MIN_CHROMA) & (2 * chroma >= ndimage.maximum_filter(chroma, 5))
    tint = rgb[coloured] - rgb[coloured].min(axis=1, keepdims=True)
    hues = (tint > chroma[coloured][:, None] / 2) @ np.array([1, 2, 4])
    counts = np.bincount(hues)
    main = np.flatnonzero(counts >= 0.05 * counts.sum())
    labels = np.zeros(chroma.shape, np.uint8)
    labels[coloured] = (
        np.where(np.isin(hues, main), np.searchsorted(main, hues), main.searchsorted(counts.argmax())) + 1
    )
    for label in range(1, len(main) + 1):
        line = labels == label
        is_outline = ndimage.binary_erosion(line, iterations=2).sum() < 0.1 * line.sum()
        if is_outline:
            labels[ndimage.binary_fill_holes(line) & (labels == 0)] = label
    return labels


def _without_blur(grey: np.ndarray, lossy: bool) -> np.ndarray:
    """Each pixel takes the nearest of the levels that were painted. A clean picture comes back as it is."""
    counts = np.bincount(grey.ravel())
    used = np.flatnonzero(counts)
    solid = _solid_values(grey)
    if not lossy and (used[-1] < 128 or len(used) - len(solid) < 3):
        return grey
    levels = [0]
    for value in sorted(solid, key=lambda value: -counts[value]):
        if min(abs(value - level) for level in levels) > _NOISE_LEVELS:
            levels.append(value)
    if used[-1] > max(levels) + 2 * _NOISE_LEVELS or len(levels) == 1:
        levels.append(int(used[-1]))
    if len(levels) > _MAX_PAINTED_LABELS + 1:
        return grey
    apart = np.abs(np.arange(len(counts))[:, None] - levels)
    if counts[apart.min(axis=1) > _NOISE_LEVELS].sum() > 0.1 * grey.size and len(used) > _FEW_VALUES:
        raise UserError(_NOT_A_MASK)
    return np.array([0, 255] if len(levels) == 2 else levels, np.uint8)[apart.argmin(axis=1)][grey]


def _solid_values(values: np.ndarray) -> list[int]:
    """Those that fill areas, and do not merely line edges."""
    centre = values[1:-1, 1:-1]
    inner = (centre == values[:-2, 1:-1]) & (centre == values[2:, 1:-1])
    inner &= (centre == values[1:-1, :-2]) & (centre == values[1:-1, 2:])
    used, counts = np.unique(values, return_counts=True)
    filling, inner_counts = np.unique(centre[inner], return_counts=True)
    return filling[4 * inner_counts >= counts[np.searchsorted(used, filling)]].tolist()


def _border(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def has_few_values(image: np.ndarray) -> bool:
    """No more than a mask has. A glance at a few hundred pixels settles it for nearly every scan."""
    glance = image[tuple(slice(None, None, max(side // 16, 1)) for side in image.shape)]
    return all(len(np.unique(part)) <= _MAX_PAINTED_LABELS for part in (glance, image))
