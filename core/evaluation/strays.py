"""Masks that lie among a folder's scans under names that do not say so."""

from dataclasses import replace

import numpy as np

from core.datasets.copies import DIGEST_BYTES
from core.evaluation.extraction import FeatureTable


def without_stray_masks(table: FeatureTable) -> FeatureTable:
    """A table's word is taken, and so is a class that holds no ordinary image, such as one of test patterns."""
    ordinary = {case.label for case, few in zip(table.cases, table.few_valued, strict=True) if not few}
    strays = table.few_valued & [not case.row and case.label in ordinary for case in table.cases]
    # A blank image is an empty mask only where other masks lie.
    if not table.signatures[strays, DIGEST_BYTES:].any():
        return table
    cause = "has so few values that it is a mask, but its name and place match no image"
    return replace(
        table,
        cases=tuple(table.cases[at] for at in np.flatnonzero(~strays)),
        signatures=table.signatures[~strays],
        outlined=table.outlined[~strays],
        few_valued=table.few_valued[~strays],
        blocks={each: values[~strays] for each, values in table.blocks.items()},
        problems=(*table.problems, *(f"{table.cases[at].name}: {cause}" for at in np.flatnonzero(strays))),
    )
