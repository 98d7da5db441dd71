"""A finished evaluation, and its file."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from core.base.archive import ArchiveFormat
from core.base.errors import UserError, naming
from core.datasets.dataset import Case, Dataset, Reading
from core.evaluation.protocols import Protocol
from core.recipes.recipe import Recipe

RUN_SUFFIX = ".cxrun"


class Fit(msgspec.Struct, frozen=True):
    """What one split's learner settled on."""

    selected: list[int]
    chosen: dict[str, Any]
    error_curve: tuple[list[int], list[float]] | None = None
    """IChi2's counts of features, and the inner error of each."""


@dataclass(frozen=True, eq=False)
class Run:
    recipe: Recipe
    protocol: Protocol
    heading: str
    """How the data was split. Shown with every figure of this run."""
    unit: str
    """What one group is: "patient", or "group" where some patients are unknown."""
    dataset: Dataset
    """The cases that took part, and in `problems` those that could not."""
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    fits: tuple[Fit, ...]
    notes: tuple[str, ...]
    # One row a case:
    values: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    signatures: np.ndarray
    # One row a prediction. A hold-out tests only some cases, and repeats test each again:
    tested: np.ndarray
    split_numbers: np.ndarray
    probabilities: np.ndarray

    @property
    def truth(self) -> np.ndarray:
        return self.labels[self.tested]

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    def case(self, prediction: int) -> Case:
        return self.dataset.cases[self.tested[prediction]]


class _StoredCase(msgspec.Struct, omit_defaults=True):
    """A case with no patient ID. Its group's number says which cases belong together."""

    name: str
    image: str
    label: str
    mask: str = ""
    fold: str = ""
    part: Literal["", "train", "test"] = ""
    series: str = ""
    slice_index: int | None = None
    extras: dict[str, float] = {}
    has_patient: bool = False


class _StoredDataset(msgspec.Struct):
    name: str
    cases: list[_StoredCase]
    sources: list[str]
    reading: Reading
    problems: tuple[str, ...]
    synthetic: bool


class _Document(msgspec.Struct):
    recipe: dict[str, Any]
    protocol: Protocol
    heading: str
    unit: str
    dataset: _StoredDataset
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    fits: tuple[Fit, ...]
    notes: tuple[str, ...]


_FORMAT = ArchiveFormat("run", 1, _Document)
_ARRAYS = [field.name for field in fields(Run) if field.name not in _Document.__struct_fields__]
_COPIED = ("name", "label", "fold", "part", "series", "slice_index", "extras")


def save_run(path: Path, run: Run) -> None:
    """It keeps the images' paths, to show them again."""
    content = {name: getattr(run, name) for name in _Document.__struct_fields__}
    content |= {"recipe": run.recipe.to_table(), "dataset": _stored(run.dataset)}
    _FORMAT.save(path, _Document(**content), {name: getattr(run, name) for name in _ARRAYS})


def load_run(path: Path) -> Run:
    document, arrays = _FORMAT.load(path)
    with naming(path):
        if set(arrays) != set(_ARRAYS) or arrays["groups"].shape != (len(document.dataset.cases),):
            raise UserError("is damaged: some of its results are missing")
        content: dict[str, Any] = msgspec.structs.asdict(document) | arrays
        content |= {
            "recipe": Recipe.from_table(document.recipe),
            "dataset": _restored(document.dataset, arrays["groups"]),
        }
        return Run(**content)


def _stored(dataset: Dataset) -> _StoredDataset:
    cases = [
        _StoredCase(
            image=str(case.image.absolute()),
            mask=str(case.mask.absolute()) if case.mask else "",
            has_patient=bool(case.patient),
            **{name: getattr(case, name) for name in _COPIED},
        )
        for case in dataset.cases
    ]
    sources = [str(source.absolute()) for source in dataset.sources]
    return _StoredDataset(dataset.name, cases, sources, dataset.reading, dataset.problems, dataset.synthetic)


def _restored(stored: _StoredDataset, groups: np.ndarray) -> Dataset:
    cases = tuple(
        Case(
            image=Path(case.image),
            mask=Path(case.mask) if case.mask else None,
            patient=str(group + 1) if case.has_patient else "",
            **{name: getattr(case, name) for name in _COPIED},
        )
        for case, group in zip(stored.cases, groups, strict=True)
    )
    return Dataset(
        stored.name,
        cases,
        tuple(map(Path, stored.sources)),
        stored.reading,
        stored.problems,
        stored.synthetic,
    )
