"""Window presets."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from core.views.catalogue import Picture
from core.views.colours import Window, default_window, levels_of
from gui.study import Study


class WindowPreset(NamedTuple):
    title: str
    plan: Callable[[Study], Callable[[], Window]]
    """Gives the work for a job."""
    applies: Callable[[Study], bool] = lambda study: True


def _ct(name: str, width: float, level: float) -> WindowPreset:
    return WindowPreset(
        f"CT {name}",
        lambda _: lambda: (level - width / 2, level + width / 2),
        lambda study: study.scan is not None and study.scan.header.modality == "CT",
    )


def _own(study: Study) -> Callable[[], Window]:
    assert study.scan and study.scan.header.window
    window = study.scan.header.window
    return lambda: window


def _lesion(study: Study) -> Callable[[], Window]:
    image = study.slice()
    return partial(default_window, image.pixels[image.labels != 0])


WINDOW_PRESETS = (
    WindowPreset("The file's own", _own, lambda study: bool(study.scan and study.scan.header.window)),
    WindowPreset("Fit the series", lambda study: partial(default_window, study.volume.voxels)),
    WindowPreset("Fit this slice", lambda study: partial(default_window, study.slice().pixels)),
    WindowPreset("Fit the lesion", _lesion, lambda study: bool(np.any(study.slice().labels))),
    WindowPreset("Full range", lambda study: partial(levels_of, Picture(study.volume.voxels))),
    _ct("brain", 80, 40),
    _ct("stroke", 40, 40),
    _ct("subdural", 200, 75),
    _ct("bone", 2800, 600),
)
