"""Statistics of the neighbouring grey-tone difference matrix (NGTDM), after Amadasun and King."""

import numpy as np

from core.base.kernels import kernel
from core.features.matrices.counting import Tones

STATISTICS = ("Busyness", "Coarseness", "Complexity", "Contrast", "Strength")

# What IBSI and PyRadiomics give a flat region in place of infinity.
_FLAT_COARSENESS = 1e6


def tone_statistics(tones: Tones) -> tuple[float, ...]:
    """One value for each of STATISTICS."""
    return _describe(*tones)


@kernel()
def _describe(counts: np.ndarray, differences: np.ndarray) -> tuple[float, ...]:
    """Works in counts rather than shares, so that sums which should cancel do so exactly."""
    voxels = present = total = weighted = imbalance = complexity = contrast = strength = 0.0
    for i in range(len(counts)):
        if not counts[i]:
            continue
        voxels += counts[i]
        present += 1
        total += differences[i]
        weighted += counts[i] * differences[i]
        for j in range(i):
            if counts[j]:
                gap, both = i - j, counts[i] + counts[j]
                imbalance += 2 * abs(i * counts[i] - j * counts[j])
                complexity += 2 * gap * (counts[i] * differences[i] + counts[j] * differences[j]) / both
                contrast += 2 * gap * gap * counts[i] * counts[j]
                strength += 2 * gap * gap * both
    return (
        weighted / imbalance if imbalance else 0.0,
        voxels / weighted if weighted else _FLAT_COARSENESS,
        complexity / voxels,
        contrast * total / (present * (present - 1) * voxels * voxels * voxels) if present > 1 else 0.0,
        strength / (voxels * total) if total else 0.0,
    )
