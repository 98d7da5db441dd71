"""The open lesion's measurements, kept up to date in the background."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.datasets.dataset import Reading
from core.imaging.geometry import Plane
from core.imaging.measuring import Lesion, Section, measure_lesion, measure_section
from core.imaging.regridding import occupied_box
from core.imaging.volume import Mask, Slice, Volume
from gui.jobs import Jobs
from gui.study import Study


class Survey(NamedTuple):
    lesion: Lesion | None = None
    labels: tuple[int, ...] = ()
    """All that the mask holds."""
    slices: tuple[int, ...] = ()
    """Those of the shown plane that the lesion is on."""


class Sizes(QObject):
    changed = Signal()

    def __init__(self, study: Study, jobs: Jobs) -> None:
        super().__init__()
        self.study = study
        self.label = 0
        """The one that is measured, or 0 for all together."""
        self.survey = Survey()
        self.section: Section | None = None
        """On the shown slice."""
        self._jobs = jobs
        self._plane = study.plane
        study.opened.connect(self._reset)
        study.edited.connect(self._measure)
        study.moved.connect(self._moved)

    def choose(self, label: int) -> None:
        self.label = label
        self._measure()

    def go_to_lesion(self) -> None:
        study = self.study
        scan, mask = study.scan, study.mask

        def go(voxel: tuple[int, int, int] | None) -> None:
            if voxel and study.scan is scan:
                study.move(voxel)

        if mask:
            self._jobs.start(partial(lesion_middle, mask, study.plane, self.label), go, lane=(self, "go"))

    def _reset(self) -> None:
        self.survey = Survey()
        self.choose(0)

    def _moved(self) -> None:
        if self.study.plane is self._plane:
            self._measure_slice()
        else:
            self.survey = Survey(labels=self.survey.labels)
            self._measure()

    def _measure(self) -> None:
        mask, self._plane = self.study.mask, self.study.plane
        if mask is None:
            self._jobs.cancel_lane((self, "lesion"))
            self.survey = Survey()
        else:
            self._jobs.start(
                partial(_survey, mask, self._plane, self.label), self._surveyed, lane=(self, "lesion")
            )
        self._measure_slice()

    def _surveyed(self, survey: Survey) -> None:
        self.survey = survey
        if self.label and self.label not in survey.labels:
            self.choose(0)
        self.changed.emit()

    def _measure_slice(self) -> None:
        self.section = None
        self._jobs.cancel_lane((self, "slice"))
        if self.study.mask and np.any((image := self.study.slice()).labels):
            self._jobs.start(partial(_section, image, self.label), self._measured, lane=(self, "slice"))
        self.changed.emit()

    def _measured(self, section: Section | None) -> None:
        self.section = section
        self.changed.emit()


def chosen_lesion(mask: Mask, label: int) -> Mask:
    from core.datasets.loading import lesion_of

    return lesion_of(mask, Reading(mask_labels=(label,) if label else ())) or mask


def lesion_middle(mask: Mask, plane: Plane, label: int = 0) -> tuple[int, int, int] | None:
    """The stored voxel at the middle of its largest section."""
    turned = chosen_lesion(mask, label).facing(plane)
    box = occupied_box(turned.voxels)
    if box is None:
        return None
    index = box[0].start + np.count_nonzero(turned.voxels[box], axis=(1, 2)).argmax()
    return middle_voxel(mask, plane, int(index), turned.voxels[index])


def middle_voxel(grid: Mask | Volume, plane: Plane, index: int, section: np.ndarray) -> tuple[int, int, int]:
    """The stored voxel at the middle of a region on that slice."""
    return stored_voxel(grid, plane, [index, *np.rint(np.argwhere(section).mean(axis=0))])


def stored_voxel(grid: Mask | Volume, plane: Plane, shown: list[int]) -> tuple[int, int, int]:
    """From (slice, row, column) as that plane shows them."""
    position = grid.facing(plane).geometry.to_patient(shown)
    first, second, third = np.rint(grid.geometry.to_index(position)).astype(int).tolist()
    return first, second, third


def _survey(mask: Mask, plane: Plane, label: int) -> Survey:
    box = occupied_box(mask.voxels)
    if box is None:
        return Survey()
    labels = tuple(each for each in np.unique(mask.voxels[box]).tolist() if each)
    lesion = chosen_lesion(mask, label)
    slices = np.flatnonzero(lesion.facing(plane).voxels.any(axis=(1, 2)))
    return Survey(measure_lesion(lesion, plane), labels, tuple(slices.tolist()))


def _section(image: Slice, label: int) -> Section | None:
    assert image.labels is not None
    return measure_section(image.labels == label if label else image.labels, image.geometry)
