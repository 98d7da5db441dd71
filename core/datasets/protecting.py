"""Keeping outputs from replacing a data set's files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from core.base.errors import UserError
from core.base.files import refuse_overwriting
from core.datasets.dataset import Dataset
from core.datasets.spreadsheet import is_table
from core.datasets.table import is_labels_table


def protect_inputs(outputs: Sequence[Path], dataset: Dataset, *others: Path) -> None:
    """`others` are further inputs, such as a recipe or a model."""

    def inputs() -> Iterable[Path]:
        yield from others
        for source in dataset.sources:
            yield from source.glob("[Ll][Aa][Bb][Ee][Ll][Ss].*") if source.is_dir() else [source]
        for case in dataset.cases:
            for path in filter(None, (case.image, case.mask)):
                yield from path.rglob("*") if path.is_dir() else [path]

    refuse_overwriting(outputs, inputs())
    for path in outputs:
        if is_table(path) and path.is_file() and is_labels_table(path):
            raise UserError(f"{path}: is a table of labels, and is never overwritten; choose another output")
