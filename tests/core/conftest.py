from types import SimpleNamespace

import numpy as np
import pytest


@pytest.fixture(scope="session")
def head():
    """A drawn 256² axial slice whose parts are known. Tests must not change it."""
    down, right = np.indices((256, 256)) - 127.5
    depth = np.hypot(down / 110, right / 90)
    ventricle, lesion = np.hypot(down / 28, right / 10) < 1, np.hypot(down + 35, right - 30) < 16
    parts = [lesion, ventricle, depth < 0.62, depth < 0.84, depth < 0.92, depth < 1]
    tissues = np.select(parts[:4], [0, 1, 3, 2])
    pixels = np.select(parts, [220, 35, 125, 90, 12, 230]) + np.random.default_rng(0).normal(
        0, 4, depth.shape
    )
    pixels = np.abs(pixels).clip(0, 255).astype(np.uint8)
    return SimpleNamespace(pixels=pixels, skin=depth < 1, brain=depth < 0.84, lesion=lesion, tissues=tissues)
