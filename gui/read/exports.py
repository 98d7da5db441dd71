"""Masks in, and masks, sheets, pictures and features out. Identity stays out unless the user asks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.base.errors import UserError
from core.base.files import refuse_overwriting, replacing
from core.imaging.volume import Mask
from gui.observable import Value
from gui.read.desk import Desk
from gui.read.grid import PaneGrid
from gui.read.panels.features import Measured, write_features
from gui.widgets.dialogs import ask

if TYPE_CHECKING:
    from gui.window import MainWindow

MASK_FORMATS = {"NIfTI": "nii.gz", "PNG": "png", "DICOM SEG": "dcm"}
_PICTURES = "PNG pictures (*.png)"


class Exports:
    def __init__(self, window: "MainWindow", desk: Desk, grid: PaneGrid) -> None:
        self.with_identity = Value(False)
        self._window, self._desk, self._state, self._grid = window, desk, desk.state, grid

    def may_export_pixels(self) -> bool:
        if not any(study.scan and study.scan.header.burned_in_text for study in self._desk.library.studies):
            return True
        text = "This file declares burned-in text. The patient's name may be part of the image, and would be saved."
        return ask(self._window, "Burned-in text", text, ["Do not save", "Save anyway"]) == "Save anyway"

    def open_mask(self, path: Path | None = None) -> None:
        study = self._desk.study
        scan = study.scan
        if not scan or not (path := path or self._window.files.choose_file("Open a mask")):
            return
        self._state.opened_paths.append(path)

        def work() -> Mask:
            from core.io.masks import read_mask

            return read_mask(path, scan)

        def done(mask: Mask) -> None:
            if study.scan is not scan:
                return
            self._state.calm()
            self._desk.display.show_mask.set(True)
            study.set_mask(mask, drawn=False)
            self._desk.sizes[study].go_to_lesion()

        self._state.jobs.start(work, done, title="Opening the mask", lane="mask")

    def save_mask(self, kind: str) -> None:
        study, suffix = self._desk.study, MASK_FORMATS[kind]
        scan, mask, work, revision = study.scan, study.mask, study.work, study.work.revision
        assert scan and mask

        def write(path: Path) -> None:
            from core.io.masks import write_mask

            write_mask(path, mask, scan)

        def saved() -> None:
            if not work.rulers:
                work.saved_revision = revision
                self._window.read.keeper.protect()

        self._save("the mask", f"mask.{suffix}", f"{kind} (*.{suffix})", write, saved)

    def save_sheet(self) -> None:
        study, display = self._desk.study, self._desk.display
        assert study.scan
        if not self.may_export_pixels():
            return
        image, views = (
            study.slice(),
            display.views if display.mode.value == "views" else (self._grid.active.view,),
        )
        heading = [f"Slice {study.index() + 1} of {study.depth()}" if study.depth() > 1 else ""]
        if self.names_patient:
            heading += [study.scan.header.patient, study.series.name if study.series else ""]
        window, inverted, synthetic = study.window, study.inverted, study.synthetic
        is_shown, is_filled = display.show_mask.value, display.fill_mask.value

        def write(path: Path) -> None:
            from core.views.sheet import SheetStyle, save_sheet

            title = " · ".join(filter(None, heading))
            style = SheetStyle(
                window,
                inverted,
                "hidden" if not is_shown else "fill" if is_filled else "outline",
                synthetic,
                title,
            )
            save_sheet(path, image, views, style)

        self._save("the sheet", "sheet.png", _PICTURES, write)

    def save_panes(self) -> None:
        """As they are on screen, with rulers and diameters."""
        if not self.may_export_pixels():
            return
        picture = self._grid.photograph(anonymous=not self.names_patient)

        def write(path: Path) -> None:
            with replacing(path) as scratch:
                if path.suffix.lower() != ".png" or not picture.save(str(scratch)):
                    raise UserError(
                        f"{path}: cannot be written; choose a name that ends in .png, in a folder of yours"
                    )

        self._save("the panes", "panes.png", _PICTURES, write)

    def save_features(self, measured: Measured | None) -> None:
        series = self._desk.study.series
        name = series.name if series and self.names_patient else "image"
        if measured:
            write = partial(write_features, name=name, measured=measured)
            self._save("the features", "features.csv", "Tables (*.csv)", write)

    @property
    def names_patient(self) -> bool:
        return self.with_identity.value and not self._state.hide_identity.value

    def _save(
        self,
        noun: str,
        name: str,
        kinds: str,
        write: Callable[[Path], None],
        saved: Callable[[], None] | None = None,
    ) -> None:
        if not (path := self._window.files.choose_output(f"Save {noun}", name, kinds)):
            return
        inputs = self._desk.library.inputs()

        def work() -> None:
            refuse_overwriting([path], inputs)
            write(path)

        def done(_: None) -> None:
            self._state.say(f"Saved {noun}")
            if saved:
                saved()

        self._state.jobs.start(work, done, title=f"Saving {noun}", must_finish=True)
