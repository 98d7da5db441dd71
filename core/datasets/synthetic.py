"""The synthetic cohort: drawn heads with three kinds of lesion and none, for a first run with no data."""

import csv
from functools import partial
from pathlib import Path

import numpy as np

from core.base.errors import UserError
from core.base.files import replacing
from core.base.folders import user_folder
from core.base.threads import parallel_map
from core.datasets.phantom.lesions import CLASSES
from core.datasets.phantom.patient import SLICE_MM, Patient
from core.datasets.phantom.sketch import PIXEL_MM
from core.imaging.geometry import Geometry
from core.imaging.scan import Header, Scan
from core.imaging.volume import Mask, Volume
from core.io.locations import blaming
from core.io.pictures import write_picture

PATIENTS_A_CLASS = 10
SLICES_A_PATIENT = 4
# It names the cached folder, so it rises whenever the drawing changes.
_VERSION = 4
_COLUMNS = ("image", "mask", "label", "patient")
_SAMPLE = ("glioma", 4)
_SAMPLE_SLICES = 5


def write_cohort(folder: Path) -> Path:
    """PNGs marked as synthetic, their masks and `labels.csv`. The table comes last, so it means "whole"."""
    _refuse_other_table(folder / "labels.csv")
    numbers = range(1, len(CLASSES) * PATIENTS_A_CLASS + 1)
    written = parallel_map(partial(_write_patient, folder), numbers, "Drawing the synthetic cohort")
    rows = [row for each in written for row in each]
    with (
        replacing(folder / "labels.csv") as scratch,
        scratch.open("w", newline="", encoding="utf-8") as stream,
    ):
        csv.writer(stream).writerows([_COLUMNS, *rows])
    return folder


def ensure_cohort() -> Path:
    """The cohort's folder in the cache, written on first use."""
    folder = user_folder("cache") / f"cohort-{_VERSION}" / "synthetic"
    files = 2 * len(CLASSES) * PATIENTS_A_CLASS * SLICES_A_PATIENT
    is_whole = (folder / "labels.csv").is_file() and len(list(folder.glob("*/synthetic-*.png"))) >= files
    return folder if is_whole else write_cohort(folder)


def sample_scan() -> tuple[Scan, Mask]:
    """A few slices of one patient who is not in the cohort, made in memory."""
    pixels, masks = zip(*Patient(*_SAMPLE).slices(_SAMPLE_SLICES), strict=True)
    geometry = Geometry(Geometry.unoriented((SLICE_MM, PIXEL_MM, PIXEL_MM)).index_to_patient)
    header = Header("Synthetic head", "MR", label=_SAMPLE[0], window=(0, 230), contrast=True, synthetic=True)
    return Scan((Volume(np.stack(pixels), geometry),), header=header), Mask(
        np.array(masks, np.uint8), geometry
    )


def _refuse_other_table(table: Path) -> None:
    if table.is_file():
        with blaming(table):
            header, *rows = table.read_bytes().splitlines() or [b""]
        if header != ",".join(_COLUMNS).encode() or not all(
            row.startswith(b"images/synthetic-") for row in rows
        ):
            raise UserError(
                f"{table}: belongs to another data set, and is never overwritten; choose another folder"
            )


def _write_patient(folder: Path, number: int) -> list[tuple[str, ...]]:
    label, patient = CLASSES[(number - 1) % len(CLASSES)], f"synthetic-{number:02}"
    rows: list[tuple[str, ...]] = []
    for index, (pixels, lesion) in enumerate(Patient(label, 100 + number).slices(SLICES_A_PATIENT), start=1):
        image, mask = (f"{kind}/{patient}-{index}.png" for kind in ("images", "masks"))
        write_picture(folder / image, pixels, synthetic=True)
        write_picture(folder / mask, lesion * np.uint8(255), synthetic=True)
        rows.append((image, mask, label, patient))
    return rows
