"""From the positions of parallel slices to a regular grid that puts each in its true place."""

from dataclasses import dataclass

import numpy as np

from core.imaging.geometry import SAME_POSITION_MM

# Headers round positions, some to a tenth of a millimetre.
ON_GRID_MM = 0.15
_ON_GRID_STEPS = 0.2
# Two slices that nearly coincide must not make the whole grid that fine.
_MAX_REFINEMENT = 8
_MAX_SLICES_ADDED = 1024
# Nothing is interpolated across an interval this many times the usual one.
_GAP_RATIO = 1.9


@dataclass(frozen=True, eq=False)
class Layout:
    """Slice n of the grid starts at `origin + n * step`."""

    origin: np.ndarray
    step: np.ndarray
    places: np.ndarray
    """Each acquired position along the grid, rising: whole numbers unless the series is uneven."""
    is_even: bool = True
    widest_bridge: float = 0.0
    """In an uneven series, slices between two positions up to this many steps apart are interpolated."""

    @property
    def depth(self) -> int:
        return round(self.places[-1]) + 1


def distinct_levels(heights: np.ndarray) -> np.ndarray:
    """For each height, the rank of the level that it shares with those at the same position."""
    order = np.argsort(heights, kind="stable")
    ranks = np.empty(len(heights), int)
    ranks[order] = np.cumsum(np.diff(heights[order], prepend=heights[order[0]]) > 2 * SAME_POSITION_MM)
    return ranks


def lay_out(positions: np.ndarray, normal: np.ndarray, thicknesses: np.ndarray) -> Layout:
    """`positions` rise along the normal. The step follows them, so a tilted gantry gives a sheared grid."""
    if len(positions) == 1:
        return Layout(positions[0], normal * (thicknesses[0] or 1.0), np.zeros(1))
    heights = (positions - positions[0]) @ normal
    intervals = np.diff(heights)
    usual = np.quantile(intervals, 0.5, method="lower")
    finest = np.mean(intervals[intervals < 1.5 * intervals.min()])
    most_steps = 2 * len(positions) + _MAX_SLICES_ADDED
    places = np.concatenate([[0], np.cumsum(np.rint(intervals / finest))])
    step = (positions[-1] - positions[0]) / places[-1]
    error = np.linalg.norm(positions[0] + np.outer(places, step) - positions, axis=1).max()
    has_gaps = places[-1] >= len(positions)
    # Thick slices that follow thin ones only look like gaps.
    gaps_are_real = usual < 2.5 * finest and np.ptp(thicknesses) < ON_GRID_MM and places[-1] <= most_steps
    if error <= min(ON_GRID_MM, _ON_GRID_STEPS * finest) and (gaps_are_real or not has_gaps):
        return Layout(positions[0], step, places)

    steps = min(round(heights[-1] / max(intervals.min(), usual / _MAX_REFINEMENT)), most_steps)
    length = heights[-1] / steps
    bridge = _GAP_RATIO * max(usual, thicknesses.max()) / length
    return Layout(positions[0], (positions[-1] - positions[0]) / steps, heights / length, False, bridge)
