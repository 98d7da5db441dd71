"""What a table's columns mean, and the numbers in the further ones."""

import difflib
import math
import re
import unicodedata
from collections.abc import Sequence

from core.base.errors import UserError

_IDS = ("", "id", "no", "nr", "number", "code", "name")
_FILES = ("", "s", "path", "file", "filename", "name")

# Each column's own name comes first, and wins over the others that people give it.
SPELLINGS = {
    "image": [
        *(word + end for word in ("image", "img", "scan", "file") for end in _FILES),
        "path",
        "imageid",
    ],
    "mask": [word + end for word in ("mask", "seg", "segmentation") for end in _FILES],
    "label": ["label", "labels", "class", "classname", "diagnosis", "category", "tumortype", "tumourtype"],
    "patient": [
        *(word + end for word in ("patient", "subject", "participant") for end in _IDS),
        *("patients", "pid", "patid", "ptid", "mrn", "caseid"),
    ],
    "fold": ["fold", "folds", "cvfold", "kfold"],
    "split": ["split", "subset", "partition"],
}

_MISSING = re.compile(r"|-+|\?|#?n/?a|nan|null|#[a-z/0]+[!?]", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,'’ ])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)?")
_TYPO_LIKENESS = 0.8


def _bare(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).casefold()


def roles_named(cells: Sequence[str]) -> set[str]:
    titles = set(map(_bare, cells))
    return {role for role, spellings in SPELLINGS.items() if titles.intersection(spellings)}


def find_columns(header: Sequence[str]) -> dict[str, int]:
    """The place of each known column that is there."""
    titles = [_bare(title) for title in header]
    places = {}
    for role, spellings in SPELLINGS.items():
        for wanted in ([role], [f"{role}id", f"{role}path"], spellings):
            if found := [at for at, title in enumerate(titles) if title in wanted and title in spellings]:
                break
        if len(found) > 1:
            listed = " and ".join(f"'{header[at]}'" for at in found)
            raise UserError(f"columns {listed} could each be the {role}; name exactly one of them '{role}'")
        if found:
            places[role] = found[0]
    # Passing over a misspelt column would quietly split patients, or drop masks.
    for role in ("patient", "label", "mask"):
        for at, title in enumerate(titles):
            if role not in places and at not in places.values() and _is_typo(title, role):
                raise UserError(f"there is no column '{role}'; if '{header[at]}' is meant, rename it so")
    return places


def _is_typo(title: str, role: str) -> bool:
    title = title.removesuffix("id")
    if abs(len(title) - len(role)) > 1:
        return False
    return sorted(title) == sorted(role) or bool(difflib.get_close_matches(title, [role], 1, _TYPO_LIKENESS))


def is_missing(cell: str) -> bool:
    """Empty, or what spreadsheets and data frames write for it. `none` is not: it is a class."""
    return bool(_MISSING.fullmatch(cell))


def read_numbers(cells: Sequence[str], separator: str) -> list[float] | None:
    """A column's values, NaN where a cell is no number or could be two. None for a column of text."""
    plain = {cell: _plain_number(cell) for cell in set(cells)}
    numbers = {number for number in plain.values() if _NUMBER.fullmatch(number)}
    if 2 * sum(plain[cell] in numbers for cell in cells) <= sum(not is_missing(cell) for cell in cells):
        return None
    # 1,234 is read only where the column shows which mark is the decimal one.
    marks = {
        mark
        for mark in ".,"
        for number in numbers
        if mark in number and not _MAYBE_THOUSANDS.fullmatch(number)
    }
    if not marks and separator != ";":
        marks = {"."}
    values = {}
    for number in numbers:
        if not _MAYBE_THOUSANDS.fullmatch(number) or marks == {number[-4]}:
            values[number] = float(number.replace(",", "."))
        elif len(marks) == 1 and (number[-4] == "." or any("." in other for other in numbers)):
            values[number] = float(number.replace(number[-4], ""))
    return [values.get(plain[cell], math.nan) for cell in cells]


def _plain_number(cell: str) -> str:
    """With its sign in front, and without marks that can only part thousands."""
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", r"-\1\2", text)
    grouped = _GROUPED.fullmatch(text)
    if grouped is None or _MAYBE_THOUSANDS.fullmatch(text):
        return text
    return text.replace(grouped["mark"], "")
