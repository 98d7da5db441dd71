"""Skull stripping of one slice, in any plane.

Rays leave the middle of the brain. Along each, a boundary gains by the brain that it encloses and loses by the
bone and air. Dynamic programming finds the smooth closed boundary that gains most.
"""

import numpy as np

from core.base.kernels import kernel
from core.segmentation.head import head_mask
from core.segmentation.shapes import dilate, erode, fill_holes, large_parts, opened, parts_touching
from core.transforms.resizing import bounding_box, fitted, resize, resize_region

# Lengths are in pixels of the head resized to this.
_HEAD_SIZE = 160
_SCALP = 4
_THINNEST_LOBE = 4
_RAYS = 128
_STEEPEST = 4
_BENDING = 0.25
_ANGLES = np.linspace(-np.pi, np.pi, _RAYS + 1)
_RAY_OFFSETS = np.rint(
    np.stack([np.sin(_ANGLES[:-1]), np.cos(_ANGLES[:-1])])[..., None] * np.arange(3 * _HEAD_SIZE // 4)
).astype(int)


def brain_mask(pixels: np.ndarray) -> np.ndarray:
    """What lies inside the skull, lesions included. The whole head where the slice shows no skull."""
    head = head_mask(pixels)
    if not head.any():
        return head
    box = bounding_box(head)
    shape = fitted(head[box].shape, _HEAD_SIZE)
    grey = np.pad(resize(pixels[box], shape) - np.float32(pixels.min()), 1)
    depth = _depth_in_brain(grey, np.pad(resize_region(head[box], shape), 1))
    if depth is None:
        head[box] &= fill_holes(pixels[box] > pixels.min())
    else:
        head[box] &= resize(depth[1:-1, 1:-1], head[box].shape) > 0
    return head


def _depth_in_brain(grey: np.ndarray, head: np.ndarray) -> np.ndarray | None:
    """Positive inside the brain. None where there is no skull to remove, or no brain to start from."""
    deep = erode(head, 4 * _SCALP)
    # A face and a neck lie low in the slice; the brain always reaches into its top part.
    crown = deep.copy()
    crown[int(0.65 * min(grey.shape)) :] = False
    dim, bright = _brain_greys(grey[crown])
    if not dim > 0:
        return None
    under_scalp = erode(head, _SCALP)
    core = _core(under_scalp & (grey > 0.8 * dim) & (grey < 1.22 * bright), crown)
    if not core.any():
        return None
    centre = np.rint(np.mean(np.nonzero(core), 1)).astype(int)
    rays = np.ravel_multi_index(tuple(_RAY_OFFSETS + centre[:, None, None]), grey.shape, mode="clip")
    if _is_stripped(grey.take(rays) / bright, head.take(rays)):
        return None

    darkness = np.clip(1 - grey / dim, 0, 0.7)
    worth = 0.05 - np.clip(3 * darkness - 0.25, 0, 1) - 0.3 * (grey > 1.3 * bright)
    # Solid enhancing tissue beside the brain is more often a lesion than fat.
    worth[opened(erode(head, 2 * _SCALP) & (grey > 1.1 * bright), 3) & dilate(core, 18)] = 1.2
    worth[core] = 1
    worth[~under_scalp] = -2
    gains = np.cumsum(worth.take(rays), 1, dtype=float)
    beyond = darkness.take(rays)
    gains[:, :-2] += 3 * np.maximum(beyond[:, 1:-1], beyond[:, 2:])
    return _depth_in_loop(_best_loop(gains, _STEEPEST, _BENDING), centre, grey.shape)


def _brain_greys(sample: np.ndarray) -> tuple[float, float]:
    """About the dimmest and the brightest that brain is in this sequence, from its quartiles."""
    if not sample.size:
        return 0.0, 0.0
    sample = np.sort(sample)
    sample = sample[np.searchsorted(sample, 0.35 * sample[sample.size // 2]) :]
    lower, upper = float(sample[sample.size // 4]), float(sample[3 * sample.size // 4])
    # Wide quartiles mean a strong contrast, where the cortex is far dimmer than the deep brain sampled.
    return lower * float(np.interp(upper, [1.15 * lower, 1.35 * lower], [0.9, 0.55])), upper


def _core(brain_like: np.ndarray, crown: np.ndarray) -> np.ndarray:
    """What is surely brain: the large, thick parts with its grey values."""
    lobes = large_parts(erode(brain_like, _THINNEST_LOBE), 0.35)
    if (lobes & crown).any():
        lobes = parts_touching(lobes, crown)
    return dilate(lobes, _THINNEST_LOBE)


def _is_stripped(grey: np.ndarray, head: np.ndarray) -> bool:
    """Whether most rays meet neither bright scalp nor dark bone on their way in."""
    skin = head.sum(1, keepdims=True) - 1
    inward = np.take_along_axis(grey, np.maximum(skin - np.arange(4 * _SCALP), 0), 1)
    bone = (inward < 0.6 * np.maximum.accumulate(inward, 1)).any(1)
    fat = inward[:, : 2 * _SCALP].max(1) > 1.3
    return bool((bone | fat).mean() < 0.62)


def _depth_in_loop(radii: np.ndarray, centre: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    down = np.arange(-centre[0], shape[0] - centre[0], dtype=np.float32)[:, None]
    right = np.arange(-centre[1], shape[1] - centre[1], dtype=np.float32)
    edge = np.convolve(np.r_[radii[-1], radii, radii[:2]], [0.25, 0.5, 0.25], "valid") + 0.5
    return np.interp(np.arctan2(down, right), _ANGLES, edge) - np.sqrt(down**2 + right**2)


@kernel()
def _best_loop(gains: np.ndarray, steepest: int, bending: float) -> np.ndarray:
    """The radius on each ray. The path runs two laps, and its middle lap, which has settled, is the loop."""
    rays, radii = gains.shape
    totals = np.zeros((2 * rays + 1, radii + 2 * steepest))
    for turn in range(2 * rays):
        best, gain = totals[turn + 1, steepest:], gains[turn % rays]
        for radius in range(radii):
            best[radius] = -np.inf
        for side in range(steepest):
            totals[turn, side] = totals[turn, radii + steepest + side] = -np.inf
        for step in range(-steepest, steepest + 1):
            before, cost = totals[turn, steepest + step :], bending * step * step
            for radius in range(radii):
                best[radius] = max(best[radius], before[radius] - cost + gain[radius])
    loop, radius = np.zeros(rays), 0
    for turn in range(2 * rays - 1, rays // 2 - 1, -1):
        free = turn == 2 * rays - 1
        most, after = -np.inf, radius
        for other in range(radii):
            total = totals[turn + 1, steepest + other] - (0 if free else bending * (other - after) ** 2)
            if total > most and (free or abs(other - after) <= steepest):
                most, radius = total, other
        loop[turn % rays] = radius
    return loop
