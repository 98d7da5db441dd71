"""The five texture families of a region, from the matrix engine."""

import numpy as np

from core.features.matrices import cooccurrence, emphasis
from core.features.matrices.counting import Tones, cooccurrences, neighbourhoods, run_lengths, size_zones
from core.features.matrices.levels import GreyLevels
from core.features.matrices.maximal_correlation import maximal_correlation
from core.features.matrices.tones import tone_statistics
from core.features.radiomics import names

_GLCM = np.array([(*cooccurrence.STATISTICS, "MCC").index(name) for name in names.GLCM])
_GLRLM, _GLSZM, _GLDM = (
    np.array([emphasis.STATISTICS.index(name) for name in family.values()])
    for family in (names.GLRLM, names.GLSZM, names.GLDM)
)


def texture(levels: GreyLevels) -> tuple[np.ndarray, Tones]:
    """The GLCM, GLRLM, GLSZM, GLDM and NGTDM features in that order, and the NGTDM for its histogram.

    Features are averaged over the directions in which the region has any extent.
    """
    pairs = cooccurrences(levels, symmetric=True)
    filled = [matrix for matrix in pairs if len(matrix.cells)]
    glcm = np.empty(len(cooccurrence.STATISTICS) + 1)
    glcm[:-1] = cooccurrence.cooccurrence_statistics(filled).sum(0) / len(filled)
    glcm[-1] = 1 if levels.highest == 1 else sum(map(maximal_correlation, filled)) / len(filled)

    runs = [
        matrix
        for direction, matrix in enumerate(run_lengths(levels))
        if len(pairs[direction].cells) or levels.crosses_twice(direction)
    ]
    dependences, tones = neighbourhoods(levels)
    sized = emphasis.emphasis_statistics([*runs, size_zones(levels), dependences])
    glrlm = sized[:-2].sum(0) / len(runs)
    families = (glcm[_GLCM], glrlm[_GLRLM], sized[-2, _GLSZM], sized[-1, _GLDM], tone_statistics(tones))
    return np.concatenate(families), tones
