"""Bringing a series into a Study: one slice first, then all. If that fails, what was open comes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.datasets.dataset import Case
from core.imaging.regridding import regrid_mask
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.views.colours import default_window
from core.views.workspace import SAMPLE, Position, image_digest
from gui.jobs import Job, Jobs
from gui.read.sizes import lesion_middle, stored_voxel
from gui.series import Series
from gui.study import Study
from gui.work import Work

Preview = Callable[[Scan], None]

_SLOW_VOXELS = 2**22


class Loaded(NamedTuple):
    series: Series
    scan: Scan
    mask: Mask | None
    position: Position
    refusals: tuple[str, ...]
    """Why each likelier series did not open."""


class Loader:
    def __init__(self, study: Study, jobs: Jobs) -> None:
        self.study = study
        self._jobs = jobs
        self._job: Job | None = None
        self._bring_back: Callable[[], None] = lambda: None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def load(
        self,
        choose: Callable[[Preview], Sequence[Series]],
        accept: Callable[[Loaded], object],
        then: Callable[[], object] | None = None,
    ) -> None:
        """In a job, the first of the chosen that opens. `accept` runs just before it shows, `then` after."""

        def preview(scan: Scan) -> None:
            self._jobs.post(lambda: self._preview(scan) if self._job is job else None)

        def done(loaded: Loaded) -> None:
            self._job, self._bring_back = None, lambda: None
            self.note_position()
            accept(loaded)
            series = loaded.series
            if series.work is None:
                series.work = Work(loaded.mask)
            elif series.work.mask and loaded.mask and series.work.mask.voxels is not loaded.mask.voxels:
                series.work = Work(loaded.mask, series.work.rulers, revision=int(series.unsaved))
            self.study.open(loaded.scan, series.work, series.case, position=loaded.position, series=series)
            if then:
                then()

        def finished() -> None:
            if self._job is job:
                self._job = None
                self._bring_back()
                self._bring_back = lambda: None

        self._job = None
        job: Job = self._jobs.start(
            lambda: _first_that_opens(choose(preview), preview),
            done,
            title="Opening",
            lane=self,
            finished=finished,
        )
        self._job = job

    def note_position(self) -> None:
        if self.study.whole and self.study.series:
            self.study.series.position = self.study.position

    def close(self) -> None:
        self._jobs.cancel_lane(self)
        self.note_position()
        self.study.open(None)

    def _preview(self, scan: Scan) -> None:
        study = self.study
        if not study.partial:
            self.note_position()
            self._bring_back = partial(
                study.open, study.scan, study.work, study.case, position=study.position, series=study.series
            )
        study.open(scan, partial=True)


def _first_that_opens(choices: Sequence[Series], preview: Preview) -> Loaded:
    refusals: list[str] = []
    for series in choices:
        try:
            return _load(series, preview)._replace(refusals=tuple(refusals))
        except UserError as error:
            refusals.append(str(error))
    raise UserError(refusals[0])


def _load(series: Series, preview: Preview) -> Loaded:
    from core.io.formats import Format
    from core.io.reading import read_preview

    source = series.source
    # A compressed file would be unpacked twice, which delays the whole by more than one slice is worth.
    has_quick_slice = source and (source.format is Format.DICOM or source.path.suffix.lower() == ".nii")
    if source and has_quick_slice and source.shape[0] > 1 and np.prod(source.shape) > _SLOW_VOXELS:
        preview(read_preview(source))
    scan, mask = series.load()
    digest = "" if series.case == SAMPLE else image_digest(scan)
    if series.work and (series.work.mask or series.work.rulers) and series.digest not in ("", digest):
        raise UserError(
            f"{series.case.image}: is no longer the image that the outline was drawn on; put that one back in its place"
        )
    series.digest = digest
    if series.work:
        # Its files may have changed since the outline was drawn.
        mask = series.work.mask and regrid_mask(series.work.mask, scan.volume)
    elif mask:
        mask = replace(mask, voxels=np.require(mask.voxels, requirements="W"))
    return Loaded(series, scan, mask, series.position or _first_position(scan, mask, series.case), ())


def _first_position(scan: Scan, mask: Mask | None, case: Case) -> Position:
    """On the case's own slice, or at the lesion, or in the middle."""
    volume = scan.volume
    voxel = lesion_middle(mask, volume.plane) if mask else None
    if voxel is None or case.slice_index is not None:
        depth, *shape = volume.facing(volume.plane).voxels.shape
        index = depth // 2 if case.slice_index is None else case.slice_index
        voxel = stored_voxel(volume, volume.plane, [index, *(side // 2 for side in shape)])
    return Position(volume.plane, voxel, 0, scan.header.window or default_window(volume.voxels))
