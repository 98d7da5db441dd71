"""Which pixels each LBP variant compares. The kernel and the lessons both read this table."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from core.base.errors import UserError
from core.transforms.intensity import kernel_input

Variant = Literal[
    "classic", "nlbp-1", "nlbp-2", "nlbp-3", "nlbp-4", "alpha-0", "alpha-45", "alpha-90", "alpha-135"
]
VariantSetting = Annotated[
    Variant,
    Meta(
        description="Classic compares the centre with its ring, nLBP compares ring pixels a step apart, "
        "and αLBP compares the centre with a line of pixels at that angle."
    ),
]
Points = Annotated[int, Meta(description="The neighbours on the circle.", ge=4, le=16)]
Radius = Annotated[float, Meta(description="The circle's radius, in pixels.", ge=1, le=8)]
Uniform = Annotated[
    bool, Meta(description="Count the set bits of patterns with at most two changes, and pool the others.")
]
Offset = tuple[int, int]
"""Rows down and columns right of the centre."""

CENTRE = (0, 0)
RING = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
_LINE_STEPS = {0: (0, 1), 45: (-1, 1), 90: (1, 0), 135: (1, 1)}
_LINE_PLACES = (-4, -3, -2, -1, 1, 2, 3, 4)


@dataclass(frozen=True)
class Pattern:
    title: str
    pairs: tuple[tuple[Offset, Offset], ...]
    """Most significant bit first. A bit is set where the first pixel is greater than the second."""

    @property
    def reach(self) -> tuple[int, int]:
        """How many rows and columns it needs on each side of a pixel."""
        rows, columns = np.abs(self.pairs).max(axis=(0, 1)).tolist()
        return rows, columns


PATTERNS: dict[str, Pattern] = {
    "classic": Pattern("LBP", tuple((CENTRE, neighbour) for neighbour in RING)),
    **{
        f"nlbp-{step}": Pattern(
            f"nLBP, step {step}", tuple(zip(RING, RING[step:] + RING[:step], strict=True))
        )
        for step in range(1, 5)
    },
    **{
        f"alpha-{angle}": Pattern(
            f"αLBP, {angle}°", tuple((CENTRE, (down * place, right * place)) for place in _LINE_PLACES)
        )
        for angle, (down, right) in _LINE_STEPS.items()
    },
}
REACH = {variant: pattern.reach for variant, pattern in PATTERNS.items()}


class Comparison(NamedTuple):
    first: Offset
    second: Offset
    first_value: float
    second_value: float
    bit: int


@dataclass(frozen=True)
class Working:
    """How one pixel gets its code."""

    comparisons: tuple[Comparison, ...]

    @property
    def bits(self) -> str:
        return "".join(str(comparison.bit) for comparison in self.comparisons)

    @property
    def code(self) -> int:
        return int(self.bits, 2)


def interior(shape: tuple[int, ...], reach: tuple[int, int]) -> tuple[slice, slice]:
    """The pixels with a whole neighbourhood."""
    rows, columns = reach
    return slice(rows, max(shape[0] - rows, rows)), slice(columns, max(shape[1] - columns, columns))


def explain_pixel(pixels: np.ndarray, row: int, column: int, variant: str = "classic") -> Working:
    """The comparisons behind `lbp_codes(pixels, variant)[row, column]`."""
    rows, columns = interior(pixels.shape, REACH[variant])
    if not (rows.start <= row < rows.stop and columns.start <= column < columns.stop):
        raise UserError("this pixel is too near the edge to have all its neighbours")
    pairs = PATTERNS[variant].pairs
    places = np.add(pairs, (row, column))
    values = kernel_input(pixels[places[..., 0], places[..., 1]]).tolist()
    return Working(
        tuple(Comparison(*pair, a, b, int(a > b)) for pair, (a, b) in zip(pairs, values, strict=True))
    )
