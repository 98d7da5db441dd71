"""The table from which entropies of whole counts are summed."""

from functools import lru_cache

import numpy as np
from scipy.special import xlogy


@lru_cache(maxsize=4)
def n_log_n_table(most: int) -> np.ndarray:
    """n·log₂(n), for n from 0 to `most`."""
    counts = np.arange(most + 1)
    return xlogy(counts, counts) / np.log(2)
