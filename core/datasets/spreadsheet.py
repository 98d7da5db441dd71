"""The cells of a CSV, TSV or xlsx file, as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.base.errors import UserError
from core.base.progress import checkpoint

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
SEPARATORS = ",;\t|"
MAX_TABLE_BYTES = 256 * 2**20
MAX_WORKBOOK_CELLS = 5_000_000

Row = tuple[int, list[str]]
"""Its number as a spreadsheet shows it, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """One way to read the file: a workbook's sheet, or the text split at one separator."""

    rows: Iterator[Row]
    """Those that hold anything."""
    title: str = ""
    separator: str = ""


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *OTHER_SPREADSHEETS)


def read_sheets(path: Path) -> list[Sheet]:
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise UserError(f"{path.suffix} files are not supported; save the table as .xlsx or CSV UTF-8")
    try:
        _check_size(path.stat().st_size)
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return _workbook_sheets(path)
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise UserError("is not UTF-8 text; save the table as CSV UTF-8 or .xlsx") from error
    return [Sheet(_text_rows(text, separator), separator=separator) for separator in SEPARATORS]


def _check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise UserError(f"holds more than the limit of {MAX_TABLE_BYTES // 2**20} MB for a table")


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if any(tidy := [_tidy(cell) for cell in cells]):
                yield number, tidy
    except csv.Error as error:
        raise UserError(
            f"row {number + 1} cannot be read; is a quotation mark left open? ({error})"
        ) from error


def _tidy(cell: str) -> str:
    """Without what pasting leaves unseen, or the ="007" that keeps a spreadsheet from dropping zeros."""
    cell = cell.strip().strip("\ufeff\u200b\x1a").strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _workbook_sheets(path: Path) -> list[Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        # It warns of styles and extensions that it skips, none of which holds a value.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(path, data_only=True, keep_links=False)
    except (UserError, OSError):
        raise
    except Exception as error:
        raise UserError(f"is damaged, locked with a password, or no .xlsx workbook ({error})") from error
    return [
        Sheet(_workbook_rows(sheet), sheet.title)
        for sheet in workbook.worksheets
        if sheet.sheet_state == "visible"
    ]


def _workbook_rows(sheet: Any) -> Iterator[Row]:
    if sheet.max_row * sheet.max_column > MAX_WORKBOOK_CELLS:
        raise UserError(f"sheet '{sheet.title}' spans more than {MAX_WORKBOOK_CELLS:,} cells; save it as CSV")
    # A cell merged down over several rows, such as a patient's, belongs to each of them.
    merged = {
        (row, area.min_col): sheet.cell(area.min_row, area.min_col)
        for area in sheet.merged_cells.ranges
        for row in range(area.min_row, area.max_row + 1)
    }
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        checkpoint()
        texts = [_shown(merged.get((number, cell.column), cell)) for cell in cells]
        if any(texts):
            yield number, texts


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        is_padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
    return "" if value is None else _tidy(str(value))
