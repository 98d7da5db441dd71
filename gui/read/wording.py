"""Numbers and positions as Read writes them."""

import numpy as np

from core.imaging.measuring import Section
from core.views.catalogue import Picture, Shading


def number(value: float) -> str:
    if float(value).is_integer() or abs(value) >= 1000:
        return f"{value:.0f}"
    return f"{value:.3g}"


def pixel_value(picture: Picture, value: float) -> str:
    is_named = picture.shading is Shading.LABELS and 0 < value <= len(picture.label_names)
    return picture.label_names[int(value) - 1] if is_named else number(value)


def patient_position(position: np.ndarray) -> str:
    sides = (("LPS" if at >= 0 else "RAI")[axis] for axis, at in enumerate(position))
    return "  ".join(f"{side} {abs(at):.1f}" for side, at in zip(sides, position, strict=True)) + " mm"


def length(value: float, unit: str) -> str:
    return f"{value:.1f} {unit}"


def diameters(section: Section) -> str:
    return f"{section.longest.length:.1f} × {section.perpendicular.length:.1f} {section.unit}"


def change(before: float, after: float) -> str:
    return f"{after / before - 1:+.0%}".replace("-", "−") if before else ""
