"""One opened series or file: its volumes and what its header says."""

from dataclasses import dataclass, field
from pathlib import Path

from core.imaging.volume import Mask, Volume


@dataclass(frozen=True)
class Header:
    description: str = ""
    """The series' description. Empty for formats that have none."""
    modality: str = ""
    date: str = ""
    patient: str = ""
    """Identity: it groups cases, and never reaches a log, a cache or a model."""
    label: str = ""
    """The class, where the file carries one."""
    window: tuple[float, float] | None = None
    """The values that the file asks to show as black and as white."""
    inverted: bool = False
    """MONOCHROME1: low values show white. The voxels keep their values."""
    contrast: bool | None = None
    """Whether a contrast agent was given, where the file says."""
    burned_in_text: bool = False
    synthetic: bool = False
    frame_of_reference: str = ""
    """Equal for series whose patient coordinates are known to agree. A digest, not the UID."""


@dataclass(frozen=True, eq=False)
class Scan:
    volumes: tuple[Volume, ...]
    """More than one where positions repeat: the fourth axis. All share one grid."""
    files: tuple[Path, ...] = ()
    header: Header = field(default_factory=Header)
    mask: Mask | None = None
    """The outline that came inside the same file."""
    missing: frozenset[int] = frozenset()
    """Indices, along the stored first axis, of slices that were absent or unreadable. They show as gaps."""
    problems: tuple[str, ...] = ()
    """One line for each file that was left out, with its name and the cause."""
    notes: tuple[str, ...] = ()
    """What the reader should know of how it was put together, such as that slices were interpolated."""
    series: str = ""
    """Its key among the series in `files`."""
    is_dicom: bool = False

    @property
    def volume(self) -> Volume:
        return self.volumes[0]
