"""The open lesion's features, as a table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QToolButton, QWidget

from core.base.errors import UserError
from core.features.catalogue import FEATURE_SETS, FeatureSet
from core.imaging.sample import Sample
from core.imaging.scan import Scan
from core.imaging.volume import Mask, Slice
from gui.icons import icon
from gui.read.desk import Desk
from gui.read.panels.table import Row, SearchTable
from gui.read.sizes import chosen_lesion
from gui.widgets.basics import button, column, label, named, row
from gui.widgets.settings_form import SettingsForm

FIRST_SET = "radiomics"

Measured = tuple[list[str], np.ndarray]


class FeaturesPanel(QWidget):
    def __init__(self, desk: Desk, save: Callable[[], object]) -> None:
        super().__init__()
        self._desk = desk
        self._shown: object = None
        self.measured: Measured | None = None
        self.sets = QComboBox()
        self.sets.setAccessibleName("Feature set")
        self.form = SettingsForm()
        self.form.hide()
        settings = named(QToolButton(), "Feature settings", "Settings")
        settings.setCheckable(True)
        settings.setIcon(icon("settings"))
        settings.toggled.connect(self.form.setVisible)
        self.in_3d = QCheckBox("Whole lesion, in 3D")
        self.table = SearchTable("features")
        self.scope = label(role="small")
        self.save = button("Save as CSV…", save)
        choice = row(self.sets, settings, spacing=4)
        self.setLayout(
            column(choice, self.form, self.in_3d, self.table, row(self.scope, None, self.save), margin=10)
        )
        self.sets.activated.connect(self._choose)
        for signal in (
            self.form.edited,
            self.in_3d.toggled,
            *(sizes.changed for sizes in desk.sizes.values()),
        ):
            signal.connect(self._refresh)
        desk.follow(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.sets.count():
            self._desk.state.jobs.start(lambda: list(FEATURE_SETS), self._list, lane=self)
        self._refresh()

    def hideEvent(self, event: object) -> None:
        self._desk.state.jobs.cancel_lane(self)
        self._shown, self.measured = None, None

    def _list(self, declared: list[type[FeatureSet]]) -> None:
        for each in declared:
            self.sets.addItem(each.title, each.name)
        self.sets.setCurrentIndex(self.sets.findData(FIRST_SET))
        self._choose()

    def _choose(self) -> None:
        self.form.set_value(FEATURE_SETS[self.sets.currentData()]())
        self._refresh()

    def _refresh(self) -> None:
        study, features = self._desk.study, self.form.value
        if features is None or not self.isVisible():
            return
        can_be_3d = features.reads_volumes and study.is_volume
        self.in_3d.setVisible(can_be_3d)
        in_3d, chosen = can_be_3d and self.in_3d.isChecked(), self._desk.sizes[study].label
        image = study.slice() if study.whole and not in_3d else None
        wanted = features, study.whole and study.volume, study.work.revision, chosen, image
        if wanted == self._shown:
            return
        self._shown = wanted
        self._desk.state.jobs.cancel_lane(self)
        if not study.scan or study.partial:
            self._refuse("Open an image to see its features.")
        elif features.needs_mask and study.mask is None:
            self._refuse("These features describe a lesion. Outline one, or open its mask.")
        elif image and study.is_gap():
            self._refuse("This slice is missing from the series.")
        else:
            self._refuse("Measuring…")
            if image:
                sample = partial(_slice_sample, image, chosen, features.needs_mask)
            else:
                sample = partial(
                    _volume_sample, replace(study.scan, volumes=(study.volume,)), study.mask, chosen
                )
            where = f"slice {study.index() + 1}" if image else "in 3D"
            work = partial(_measure, features, sample)
            self._desk.state.jobs.start(work, partial(self._show, where), failed=self._refuse, lane=self)

    def _refuse(self, reason: str) -> None:
        self.measured = None
        self.table.fill([], reason[:1].upper() + reason[1:])
        self.scope.clear()
        self.save.setEnabled(False)

    def _show(self, where: str, measured: Measured) -> None:
        self.measured = names, values = measured
        self.table.fill(
            [Row(name, f"{value:.5g}") for name, value in zip(names, values.tolist(), strict=True)]
        )
        self.scope.setText(f"{len(names):,} values, {where}")
        self.save.setEnabled(True)


def write_features(path: Path, name: str, measured: Measured) -> None:
    """In the form that the `features` command writes."""
    from core.reports.tables import write_numbers

    write_numbers(path, ["image", *measured[0]], [name], measured[1][None])


def _slice_sample(image: Slice, label: int, needs_mask: bool) -> Sample:
    if label and image.labels is not None:
        image = replace(image, labels=image.labels == label)
    if needs_mask and not np.any(image.labels):
        raise UserError("Nothing is outlined on this slice.")
    return image.sample()


def _volume_sample(scan: Scan, mask: Mask | None, label: int) -> Sample:
    from core.datasets.loading import whole_sample

    return whole_sample(scan, mask and chosen_lesion(mask, label))


def _measure(features: FeatureSet, make_sample: Callable[[], Sample]) -> Measured:
    from core.evaluation.extraction import measure

    sample = make_sample()
    return features.columns(sample.image.ndim), measure(features, sample)
