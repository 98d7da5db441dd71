"""Cases from a table with an `image` column."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from core.base.errors import UserError, naming
from core.base.progress import report
from core.base.words import first_of
from core.datasets import names
from core.datasets.columns import SPELLINGS, find_columns, is_missing, read_numbers, roles_named
from core.datasets.dataset import MAX_CASES, Case
from core.datasets.layout import read_layout
from core.datasets.spreadsheet import Row, Sheet, read_sheets
from core.io.locations import files_under

_ROWS_ABOVE_HEADER = 50


def read_table(path: Path) -> list[Case]:
    with naming(path):
        sheet, header, rows = _find_table(read_sheets(path))
        places = find_columns(header)
        rows = [(number, _fitted(number, cells, header, sheet)) for number, cells in rows if cells != header]
        if not rows:
            raise UserError("has no rows under its header")
        cases = _cases(path, rows, places)
        _refuse_patients_given_once(cases, rows)
    extras = {
        title: values
        for at, title in enumerate(header)
        if _may_be_feature(title, header) and at not in places.values()
        if (values := read_numbers([cells[at] for _, cells in rows], sheet.separator))
    }
    cases = [
        replace(case, extras={title: each[at] for title, each in extras.items() if math.isfinite(each[at])})
        for at, case in enumerate(cases)
    ]
    return cases if any(case.patient for case in cases) else _with_folder_patients(cases)


def is_labels_table(path: Path) -> bool:
    """Whether it says anything of its images that features and predictions do not."""
    try:
        return bool(roles_named(_find_table(read_sheets(path))[1]) & {"label", "mask", "patient"})
    except UserError:
        return False


def _find_table(sheets: Sequence[Sheet]) -> tuple[Sheet, list[str], list[Row]]:
    """The header is the row near the top that names most of the known columns, `image` among them."""
    tops = [list(islice(sheet.rows, _ROWS_ABOVE_HEADER)) for sheet in sheets]
    candidates = [
        (len(roles), sum(map(bool, cells)), -which, -at)
        for which, top in enumerate(tops)
        for at, (_, cells) in enumerate(top)
        if "image" in (roles := roles_named(cells))
    ]
    if not candidates:
        rows = [cells for top in tops for _, cells in top]
        if not rows:
            raise UserError("is empty")
        likeliest = max(rows, key=lambda cells: (len(roles_named(cells)), sum(map(bool, cells))))
        raise UserError(f"there is no column 'image' among: {', '.join(filter(None, likeliest))[:200]!r}")
    best = max(candidates)
    which, at = -best[2], -best[3]
    rivals = dict.fromkeys(sheets[-each[2]].title for each in candidates if each[0] == best[0])
    if len(rivals) > 1:
        listed = " and ".join(f"'{title}'" for title in rivals)
        raise UserError(f"sheets {listed} each hold a table of images; keep one, or save each as a file")
    below = list(islice(chain(tops[which][at + 1 :], sheets[which].rows), MAX_CASES + 1))
    if len(below) > MAX_CASES:
        raise UserError(f"has more than the limit of {MAX_CASES:,} rows")
    return sheets[which], tops[which][at][1], below


def _fitted(number: int, cells: list[str], header: Sequence[str], sheet: Sheet) -> list[str]:
    if any(cells[len(header) :]):
        raise UserError(
            f"row {number} has more cells than the header; put quotation marks around a cell "
            f"that holds {sheet.separator!r}"
        )
    return cells + [""] * (len(header) - len(cells))


def _may_be_feature(title: str, header: Sequence[str]) -> bool:
    """Row numbers, IDs and dates are no measurements, and they often give the class away."""
    is_index = re.fullmatch(r"|#|unnamed.*|index|row|no\.?|nr\.?|(.*[\W_])?id", title, re.IGNORECASE)
    is_date = not {"date", "dob"}.isdisjoint(names.words(title))
    return not (is_index or is_date) and not roles_named([title]) and header.count(title) == 1


def _cases(path: Path, rows: Sequence[Row], places: dict[str, int]) -> list[Case]:
    files = _Files(path.parent)
    cases, faults = [], []
    for done, (number, cells) in enumerate(rows):
        report("Reading the table", done, len(rows))
        given = dict.fromkeys(SPELLINGS, "") | {
            role: cells[at] for role, at in places.items() if not is_missing(cells[at])
        }
        try:
            cases.append(_case(given, f"{path}, row {number}", files))
        except UserError as error:
            faults.append(f"row {number}: {error}")
    if faults:
        raise UserError(first_of(faults, "row"))
    return cases


def _case(given: dict[str, str], row: str, files: "_Files") -> Case:
    for role, cell in given.items():
        if "\n" in cell:
            raise UserError(f"the '{role}' runs over several lines; is a quotation mark left open?")
    if not given["image"]:
        raise UserError("the 'image' is empty; each row under the header must name one")
    has_mask = given["mask"].casefold() not in ("", "none")
    return Case(
        name=given["image"],
        image=files.find(given["image"], "image"),
        mask=files.find(given["mask"], "mask") if has_mask else None,
        label=_whole(given["label"]),
        patient=names.real_id(_whole(given["patient"])),
        fold=names.identity_key(_whole(given["fold"])),
        part=names.part_named(given["split"]) or names.part_named(given["fold"]),
        row=row,
    )


def _whole(cell: str) -> str:
    """Data frames write 7 as 7.0 once its column has a gap."""
    return cell[:-2] if cell.endswith((".0", ",0")) and cell[:-2].isdigit() else cell


def _refuse_patients_given_once(cases: Sequence[Case], rows: Sequence[Row]) -> None:
    """People often write an ID on a patient's first row alone. Taking the rest as strangers would leak."""
    counts = Counter(case.patient for case in cases)
    empty = counts.pop("", 0)
    if cases[0].patient and max(counts.values()) == 1 and 4 * empty >= len(cases):
        number = next(number for case, (number, _) in zip(cases, rows, strict=True) if not case.patient)
        raise UserError(f"row {number}: the 'patient' is empty; if it is the one above, fill the column down")


def _with_folder_patients(cases: Sequence[Case]) -> list[Case]:
    """Where the table names no patients, a sub-folder a patient still does."""
    folders = [Path(case.name.replace("\\", "/")).parent.parts for case in cases]
    places = read_layout(Counter(folders))
    patients = [places[each].patient for each in folders]
    if len(set(patients)) == 1 or not all(map(names.is_patient_name, patients)):
        return list(cases)
    return [replace(case, patient=patient) for case, patient in zip(cases, patients, strict=True)]


class _Files:
    """Finds what a cell names. Tables come from other computers, and often leave out folders or suffixes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, cell: str, role: str) -> Path:
        written = Path(cell.replace("\\", "/"))
        try:
            if (path := self._folder / written).exists():
                return path
        except OSError as error:
            raise UserError(f"the {role} '{cell[:200]}' cannot be read: {error.strerror}") from error
        wanted = tuple(map(_folded, written.parts))
        found = [] if written.is_absolute() else self._by_name.get(wanted[-1], [])
        found = [path for path in found if tuple(map(_folded, path.parts[-len(wanted) : -1])) == wanted[:-1]]
        if len(wanted) == 1:
            found = [path for path in found if _is_mask(path) == (role == "mask")]
        if len(found) > 1:
            raise UserError(f"the {role} '{cell}' could be {found[0]} or {found[1]}; give its folder too")
        if not found:
            raise UserError(f"the {role} '{cell}' is not there (looked in {path.parent})")
        return self._folder / found[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for file in files_under(self._folder, []):
            for key in {_folded(file.name), _folded(names.stem(file.name))}:
                index[key].append(file.path.relative_to(self._folder))
        return index


def _is_mask(path: Path) -> bool:
    return any(map(names.is_mask_folder, path.parent.parts)) or bool(names.mask_hint(names.stem(path.name)))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
