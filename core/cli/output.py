"""What the commands print, and the check that they write over no input."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from core.base.files import refuse_overwriting
from core.datasets.dataset import Dataset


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


def protect_inputs(outputs: Iterable[Path], dataset: Dataset, *others: Path) -> None:
    """`others` are further inputs, such as a recipe or a model."""

    def inputs() -> Iterable[Path]:
        yield from others
        for source in dataset.sources:
            yield from source.glob("[Ll][Aa][Bb][Ee][Ll][Ss].*") if source.is_dir() else [source]
        for case in dataset.cases:
            for path in filter(None, (case.image, case.mask)):
                yield from path.rglob("*") if path.is_dir() else [path]

    refuse_overwriting(outputs, inputs())
