"""One image that Read can show, and the user's work on it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.dataset import Case
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.views.workspace import SAMPLE
from gui.work import Work

if TYPE_CHECKING:
    from core.io.sources import Source


@dataclass(eq=False)
class Series:
    case: Case
    source: "Source | None" = None
    """Set where its headers have been read, as for all series of an opened study."""
    work: Work | None = None
    """None until it has been shown."""

    @property
    def name(self) -> str:
        return self.source.name if self.source else Path(self.case.name).name

    def load(self) -> tuple[Scan, Mask | None]:
        """The scan, and the mask that its files give. For a job."""
        if self.case == SAMPLE:
            from core.datasets.synthetic import sample_scan

            return sample_scan()
        if self.source is None:
            from core.datasets.loading import load_scan

            return load_scan(self.case)
        from core.io.reading import read_source

        scan = read_source(self.source)
        return scan, scan.mask
