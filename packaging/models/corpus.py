"""The public images that the bundled models learn from, and the rule that sets some aside."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.sparse.csgraph import connected_components

from core.imaging.geometry import Plane
from core.io.reading import read_scan
from core.opinion.type_model import CLASSES
from core.segmentation.network_frame import find_frame
from core.transforms.resizing import resize

CREDIT = (
    "Trained on Jun Cheng's brain tumor dataset (figshare 1512427, CC BY 4.0), the no_tumor images of "
    "Brain Tumor Classification (MRI) by Sartaj Bhuvaji and others (MIT), "
    "and DataLad's example-dicom-structural (PDDL)."
)
# Of every twenty groups in digest order, three are for the final figures alone and two for tuning.
_PARTS = {0: "test", 7: "test", 14: "test", 3: "validation", 11: "validation"}
_COPY_CORRELATION = 0.95
_SLICES_A_PLANE = 90


@dataclass(frozen=True)
class Item:
    image: Path
    mask: Path | None
    label: str
    group: str
    part: str

    def pixels(self) -> np.ndarray:
        return _grey(self.image)

    def region(self) -> np.ndarray:
        return _grey(self.mask) > 0 if self.mask else np.zeros(self.pixels().shape, bool)


def tumour_slices(data: Path) -> list[Item]:
    """Cheng's slices, parted by patient within each class."""
    folder = data / "cheng"
    with (folder / "labels.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    parts: dict[str, str] = {}
    for label in CLASSES:
        parts |= _parted({row["patient"] for row in rows if row["label"] == label})
    return [
        Item(folder / row["image"], folder / row["mask"], row["label"], row["patient"], parts[row["patient"]])
        for row in rows
    ]


def tumour_free_images(data: Path) -> list[Item]:
    """Sartaj's no_tumor images, with copies kept together. Its tumours repeat Cheng's, so they stay out."""
    paths = sorted((data / "sartaj").glob("*/no_tumor/*"))
    thumbnails = np.stack([framed(_grey(path), 32).ravel() for path in paths])
    _, sets = connected_components(np.corrcoef(thumbnails) > _COPY_CORRELATION)
    groups = [f"copies-{number}" for number in sets]
    parts = _parted(set(groups))
    return [Item(path, None, "none", group, parts[group]) for path, group in zip(paths, groups, strict=True)]


def study_slices(data: Path) -> list[np.ndarray]:
    """A whole head with no lesion, in three planes and with square pixels. Its pons is as bright as a tumour."""
    volume, slices = read_scan(data / "dicom" / "brain-t1").volume, []
    for plane in Plane:
        for index in np.linspace(0.15, 0.85, _SLICES_A_PLANE) * volume.depth(plane):
            cut = volume.slice(int(index), plane=plane)
            rows, columns = np.multiply(cut.pixels.shape, cut.spacing or 1).astype(int).tolist()
            slices.append(resize(cut.pixels, (rows, columns)))
    return [pixels for pixels in slices if find_frame(pixels)]


def framed(pixels: np.ndarray, side: int) -> np.ndarray:
    frame = find_frame(pixels)
    return frame.picture(pixels, side) if frame else np.zeros((side, side), np.float32)


def _parted(groups: set[str]) -> dict[str, str]:
    ordered = sorted(groups, key=lambda group: hashlib.sha256(group.encode()).digest())
    return {group: _PARTS.get(rank % 20, "train") for rank, group in enumerate(ordered)}


def _grey(path: Path) -> np.ndarray:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("L"))
