"""What the commands print."""

import sys
from collections.abc import Sequence

import msgspec


def print_json(document: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(document)).decode())


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column to the left, the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        print("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip())


def list_left_out(problems: Sequence[str]) -> None:
    if problems:
        print(
            f"{len(problems)} left out:", *(f"  {problem}" for problem in problems), sep="\n", file=sys.stderr
        )
