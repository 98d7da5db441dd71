"""Cutting large work into pieces that bound memory and can be cancelled."""

from collections.abc import Iterator

from core.base.progress import checkpoint

BLOCK_VALUES = 2**21


def blocks(count: int, values_each: int) -> Iterator[slice]:
    """Slices of `count` items. They depend on sizes alone, so results never depend on the threads."""
    step = max(1, BLOCK_VALUES // max(1, values_each))
    for start in range(0, count, step):
        checkpoint()
        yield slice(start, min(start + step, count))
