"""Rows as CSV in UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import msgspec
import numpy as np

from core.base.errors import UserError
from core.base.files import replacing
from core.datasets.spreadsheet import OTHER_SPREADSHEETS, WORKBOOK_SUFFIXES

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with _headed(path, header) as stream:
        csv.writer(stream).writerows(map(_inert, row) for row in rows)


def write_numbers(path: Path, header: Sequence[str], names: Sequence[str], values: np.ndarray) -> None:
    """A name and a row of finite numbers a line. JSON's encoder prints them ten times faster than csv's."""
    with _headed(path, header) as stream:
        name_writer = csv.writer(stream, lineterminator=",", quoting=csv.QUOTE_ALL)
        for name, row in zip(names, values, strict=True):
            name_writer.writerow([_inert(name)])
            stream.write(msgspec.json.encode(row.tolist())[1:-1].decode() + "\r\n")


@contextmanager
def _headed(path: Path, header: Sequence[str]) -> Iterator[TextIO]:
    if path.suffix.lower() in (*WORKBOOK_SUFFIXES, *OTHER_SPREADSHEETS):
        raise UserError(f"{path}: the table is CSV, which spreadsheets open too; end its name in .csv")
    with (
        replacing(path) as scratch,
        scratch.open("w", newline="", encoding="utf-8", errors="replace") as stream,
    ):
        csv.writer(stream).writerow(map(_inert, header))
        yield stream


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
