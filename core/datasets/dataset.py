"""A data set: cases that know where their pixels are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from core.base.settings import Settings

MAX_CASES = 200_000


class Reading(Settings, frozen=True):
    """How files become cases."""

    volumes: Annotated[
        Literal["auto", "middle", "largest", "every", "3d"],
        Meta(
            description="What a volume gives: its middle slice, the slice of its largest lesion, every slice "
            "with a lesion, or the whole lesion in 3D. Auto is 3D where the features allow it, "
            "else the largest lesion, else the middle."
        ),
    ] = "auto"
    mask_labels: Annotated[
        tuple[int, ...], Meta(description="The mask labels that make the lesion. None means all.")
    ] = ()


@dataclass(frozen=True)
class Case:
    name: str
    """The path as the table gave it, or relative to the folder."""
    image: Path
    mask: Path | None = None
    """The image's own path where the mask is inside it."""
    label: str = ""
    patient: str = ""
    fold: str = ""
    part: Literal["", "train", "test"] = ""
    """Its side of a split that came with the data, such as Training/ and Testing/."""
    series: str = ""
    """Which series, where `image` is a folder that holds several."""
    slice_index: int | None = None
    """Set where one volume gives several cases."""
    extras: Mapping[str, float] = field(default_factory=dict)
    """The table's further numeric columns."""
    row: str = ""
    """Where a table gave it, as messages say it: `labels.csv, row 12`."""
    files: tuple[Path, ...] = ()
    """Those of a series, so that loading need not search its folder again."""


@dataclass(frozen=True)
class Dataset:
    name: str
    cases: tuple[Case, ...]
    sources: tuple[Path, ...]
    """The folders and tables that it was opened from."""
    reading: Reading = field(default_factory=Reading)
    problems: tuple[str, ...] = ()
    """One line for each file that could not become a case, with its name and the cause."""
    synthetic: bool = False

    @property
    def left_out_aside(self) -> str:
        """For the end of a refusal, whose true cause is often a file that could not be used."""
        return f" (left out: {self.problems[0]})" if self.problems else ""
