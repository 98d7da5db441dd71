"""The ready-made grids of views."""

from core.transforms.lbp_variants import PATTERNS
from core.views.catalogue import VIEWS, View

_LISTED = {
    "Overview": ("slice", "lbp", "lbp:variant=nlbp-1", "lbp:variant=alpha-45"),
    "LBP": (
        "slice",
        *(f"lbp:variant={variant}" for variant in PATTERNS),
        "circular-lbp",
        "circular-lbp:uniform=true",
    ),
}

PRESETS: dict[str, tuple[View, ...]] = {
    name: tuple(map(VIEWS.from_text, views)) for name, views in _LISTED.items()
}
