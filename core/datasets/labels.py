"""What learning needs from a data set: a class for every case, and whole columns of numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.base.errors import UserError
from core.base.words import first_of
from core.datasets.dataset import Case, Dataset


def classes_of(cases: Sequence[Case]) -> list[str]:
    return sorted({case.label for case in cases} - {""})


def labelled(dataset: Dataset) -> Dataset:
    """The data set, fit to learn from. Files that lie outside the class folders become problems."""
    classes = classes_of(dataset.cases)
    unlabelled = [case for case in dataset.cases if not case.label]
    if not classes:
        raise UserError(
            f"{dataset.name}: has no classes; give a table with a 'label' column, or a sub-folder a class"
        )
    if rows := list(dict.fromkeys(case.row for case in unlabelled if case.row)):
        raise UserError(first_of([f"{row}: the 'label' is empty" for row in rows], "row"))
    if len(classes) == 1:
        raise UserError(
            f"{dataset.name}: every label is '{classes[0]}', and one class is too few to learn from"
        )
    return replace(
        dataset,
        cases=tuple(case for case in dataset.cases if case.label),
        problems=(*dataset.problems, *(f"{case.name}: lies in no class folder" for case in unlabelled)),
    )


def extra_columns(dataset: Dataset) -> list[str]:
    """The tables' further numeric columns, in their order."""
    return list({column.casefold(): column for case in dataset.cases for column in case.extras}.values())


def extra_values(cases: Sequence[Case], columns: Sequence[str]) -> np.ndarray:
    """One row a case, in any letter case of the header. A gap is refused, since no filling-in suits every column."""
    rows = []
    for case in cases:
        extras = {column.casefold(): value for column, value in case.extras.items()}
        for column in columns:
            if column.casefold() not in extras:
                _refuse_unusable(cases, column)
                raise UserError(f"{case.row or case.name}: there is no number in column '{column}'")
        rows.append([extras[column.casefold()] for column in columns])
    return np.array(rows, float)


def _refuse_unusable(cases: Sequence[Case], column: str) -> None:
    usable = dict.fromkeys(name for case in cases for name in case.extras)
    if len(cases) > 1 and column.casefold() not in map(str.casefold, usable):
        raise UserError(
            f"there is no number in column '{column}' that can join the features, which IDs, folds and dates "
            f"never do; these can: {', '.join(usable) or 'none'}"
        )
