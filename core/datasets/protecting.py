"""Keeping outputs from replacing a data set's files."""

from collections.abc import Iterable
from pathlib import Path

from core.base.files import refuse_overwriting
from core.datasets.dataset import Dataset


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
