import csv

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def cheng(data):
    """For each class, the pixels and the mask of the largest lesion among a spread of slices."""
    with (data / "cheng" / "labels.csv").open() as table:
        rows = list(csv.DictReader(table))[::40]

    def read(name):
        return np.asarray(Image.open(data / "cheng" / name).convert("L"))

    rows.sort(key=lambda row: np.count_nonzero(read(row["mask"])))
    return {row["label"]: (read(row["image"]), read(row["mask"]) > 0) for row in rows}
