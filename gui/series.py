"""One image that Read can show, and the user's work on it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.views.workspace import SAMPLE, Position
from gui.work import Work

if TYPE_CHECKING:
    from core.io.sources import Source


@dataclass(eq=False)
class Series:
    case: Case
    source: "Source | None" = None
    """Set where its headers have been read, as for all series of an opened study."""
    outlines: tuple[Path, ...] = ()
    """DICOM SEG and RTSTRUCT files of its study, which may have been drawn on it or on another series. Newest first."""
    work: Work | None = None
    """None until it has been shown."""
    position: Position | None = None
    digest: str = ""
    """Of the image as it was last read."""

    @property
    def name(self) -> str:
        return self.case.name if self.source else Path(self.case.name).name

    @property
    def key(self) -> tuple[Path, str]:
        """Equal for the same image, however it was opened."""
        return self.case.image.absolute(), self.case.series

    @property
    def unsaved(self) -> bool:
        return self.work is not None and self.work.unsaved

    def load(self) -> tuple[Scan, Mask | None]:
        """The scan, and the mask that its files give. A bad mask becomes one of the scan's problems."""
        if self.case == SAMPLE:
            from core.datasets.synthetic import sample_scan

            return sample_scan()
        from core.datasets.loading import load_scan
        from core.io.masks import read_mask
        from core.io.reading import read_source

        scan = read_source(self.source) if self.source else load_scan(replace(self.case, mask=None))[0]
        if self.case.mask and self.case.mask != self.case.image:
            try:
                return scan, read_mask(self.case.mask, scan)
            except UserError as error:
                return replace(scan, problems=(*scan.problems, str(error))), scan.mask
        refusals = []
        for path in self.outlines:
            try:
                note = f"{path}: is shown, as the newest that fits of the study's {len(self.outlines)} outline files"
                notes = (*scan.notes, note) if len(self.outlines) > 1 and not self.work else scan.notes
                return replace(scan, notes=notes), read_mask(path, scan)
            except UserError as error:
                refusals += [] if "does not overlap" in str(error) else [str(error)]
        return replace(scan, problems=(*scan.problems, *refusals)), scan.mask
