"""Counts and lists in sentences."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def listed(words: Iterable[str], joint: str = "and") -> str:
    *firsts, last = list(words) or [""]
    return f"{', '.join(firsts)} {joint} {last}" if firsts else last


def first_of(faults: Sequence[str], noun: str) -> str:
    """The first, and how many rows, files or cases have one besides."""
    others = len(faults) - 1
    return faults[0] + (f" (and {counted(others, f'more {noun}')})" if others else "")
