"""The ready-made grids of views. Each starts with the slice, and fills the rows of `grid_columns`."""

from math import ceil, isqrt

from core.base.settings import unknown
from core.transforms.lbp_variants import PATTERNS
from core.views.catalogue import VIEWS, View


def _each(view: str, key: str, values: str) -> list[str]:
    joint = "," if ":" in view else ":"
    return [f"{view}{joint}{key}={value}" for value in values.split()]


_LISTED = {
    "Overview": [
        *_each("lbp", "variant", "classic nlbp-1 alpha-45"),
        *_each("neutrosophic", "plane", "T I F"),
        "mask",
    ],
    "LBP": [*_each("lbp", "variant", " ".join(PATTERNS)), "circular-lbp", "circular-lbp:uniform=true"],
    "Neutrosophic": [*_each("neutrosophic", "plane", "T I F"), *_each("slantlet", "source", "slice T I F")],
    "Segmentation": [
        "skull-strip",
        *_each("threshold", "step", "denoised enhanced binary eroded tidied outline"),
        *_each("tissue", "method", "threshold ica spectral"),
        "mask",
    ],
    "Denoising": [
        "denoised:stage=bilateral",
        "denoised",
        "skull-strip",
        "residual:stage=bilateral",
        "residual",
    ],
    "Wavelets": [
        *_each("dwt", "band", "LH HL all"),
        *_each("slantlet", "band", "LL LH HL all"),
    ],
    "Gabor": [*_each("gabor", "angle", "0 36 72 108 144"), "log-gabor", "edge-orientation"],
    "HOG": ["hog:show=patches", "hog"],
    "Matrices": [
        "glcm-matrix",
        "run-length-matrix",
        *_each("glcm-map", "statistic", "contrast homogeneity energy entropy correlation"),
    ],
}

PRESETS: dict[str, tuple[View, ...]] = {
    name: tuple(map(VIEWS.from_text, ["slice", *views])) for name, views in _LISTED.items()
}


def preset_named(name: str) -> tuple[View, ...]:
    """In any letter case."""
    by_name = {title.lower(): views for title, views in PRESETS.items()}
    if name.lower() not in by_name:
        raise unknown("preset", name, by_name)
    return by_name[name.lower()]


def grid_columns(count: int) -> int:
    """How many of that many square panes to put in a row, on a wide page."""
    return count if count <= 3 else ceil(count / isqrt(count))
