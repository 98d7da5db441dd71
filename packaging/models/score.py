"""Scores the bundled models on the patients that were set aside, and on images that they must decline.

Prints the model card's tables. With --record, also stores the confusion matrix that the program shows.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpus import Item, tumour_free_images, tumour_slices
from threadpoolctl import threadpool_limits
from trials import CHANGES, non_brains, scan_of

from core.base.threads import parallel_map
from core.evaluation.scores import Predictions, score
from core.imaging.sample import Sample
from core.imaging.scan import Scan
from core.imaging.volume import Mask
from core.io.masks import read_mask
from core.io.reading import read_scan
from core.opinion.bundled import RECORD, RECORD_NAME, BundledJudge, Record, bundled_version
from core.opinion.opinion import form_opinion
from core.opinion.outlining import Outline
from core.opinion.type_model import CLASSES
from core.segmentation.network_files import bundled_path
from core.segmentation.overlap import dice

_VOLUMES = {
    "nifti/brats/Brats17_2013_2_1_t1ce.nii.gz": "Brats17_2013_2_1_seg.nii.gz",
    "nifti/progression/01/Pre_Scan_T1.nii.gz": "Pre_Mask.nii.gz",
    "nifti/progression/02/Pre_Scan_T1.nii.gz": "Pre_Mask.nii.gz",
    "dicom/brain-t1": "",
    "dicom/rtstruct": "",
}
_CHANGED_EVERY = 3


@dataclass(frozen=True)
class Result:
    answer: str
    reason: str
    probabilities: dict[str, float]
    is_outlined: bool
    dice: float
    seconds: float

    @property
    def forced(self) -> str:
        """Empty where no lesion was found, which counts as wrong."""
        return max(self.probabilities, key=self.probabilities.__getitem__, default="")


def judged(scan: Scan, truth: Mask | None = None, *, given: bool = False) -> Result:
    start = time.perf_counter()
    opinion = form_opinion(scan, Outline(truth) if truth and given else None, BundledJudge())
    seconds = time.perf_counter() - start
    drawn = (opinion.outline.mask if opinion.outline else Mask.empty_like(scan.volume)).voxels
    overlap = dice(drawn, truth.voxels) if truth else np.nan
    return Result(opinion.answer, opinion.reason, opinion.probabilities, bool(drawn.any()), overlap, seconds)


def judged_slices(items: Sequence[Item], *, given: bool, change: str = "") -> list[Result]:
    def one(number: int) -> Result:
        sample = Sample(items[number].pixels(), items[number].region())
        changed = CHANGES[change](sample, np.random.default_rng(number)) if change else sample
        return judged(*scan_of(changed), given=given)

    return list(parallel_map(one, range(len(items))))


def estimate(values: np.ndarray, patients: np.ndarray, style: str) -> str:
    """The mean, and its 95% interval from resampling whole patients."""
    if not len(values):
        return "n/a"
    _, patient = np.unique(patients, return_inverse=True)
    sums, counts = np.bincount(patient, values), np.bincount(patient)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return f"{values.mean():{style}} ({low:{style}} to {high:{style}})"


def print_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header)):
        print("|", " | ".join(row), "|")
    for cells in rows:
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def new_patients(items: Sequence[Item], given: list[Result], own: list[Result]) -> Iterable[list[str]]:
    labels, patients = np.array([item.label for item in items]), np.array([item.group for item in items])
    parts = [np.ones(len(items), bool), *(labels == name for name in CLASSES)]

    def row(title: str, values: np.ndarray, among: np.ndarray = parts[0], style: str = ".1%") -> list[str]:
        return [title, *(estimate(values[part & among], patients[part & among], style) for part in parts)]

    yield ["Slices, patients", *(f"{part.sum()}, {len(set(patients[part]))}" for part in parts)]
    for outline, results in (("Expert's outline", given), ("Own outline", own)):
        answers = np.array([result.answer for result in results])
        yield row(f"{outline}, made to answer: right", np.array([one.forced for one in results]) == labels)
        yield row(f"{outline}, free to decline: answered", answers != "")
        yield row(f"{outline}, free to decline: right", answers == labels, answers != "")
    yield row("Dice", np.array([result.dice for result in own]), style=".2f")


def changed_images(items: Sequence[Item]) -> Iterable[list[str]]:
    for change in ("", *CHANGES):
        given, own = (judged_slices(items, given=each, change=change) for each in (True, False))
        right = [
            np.mean([one.forced == item.label for one, item in zip(each, items, strict=True)])
            for each in (given, own)
        ]
        answered = np.mean([bool(one.answer) for one in own])
        shares = [f"{share:.1%}" for share in (*right, answered)]
        yield [change or "None", *shares, f"{np.mean([one.dice for one in own]):.2f}"]


def others(data: Path, part: str) -> Iterable[list[object]]:
    """None of these should be given a type."""
    sets = {
        "Tumour-free, Sartaj, set aside": [
            item.image for item in tumour_free_images(data) if item.part == part
        ],
        "Tumour-free, Kaggle yes/no": sorted((data / "yes-no" / "no").iterdir()),
        "FLAIR with a glioma": sorted((data / "lgg-flair" / "images").iterdir()),
    }
    scans = {title: list(map(read_scan, paths)) for title, paths in sets.items()}
    scans["Blank or not a brain"] = [scan_of(Sample(picture))[0] for picture in non_brains()]
    for title, each in scans.items():
        results = list(parallel_map(judged, each))
        yield [
            title,
            len(results),
            sum(one.is_outlined for one in results),
            sum(bool(one.answer) for one in results),
        ]


def volumes(data: Path) -> Iterable[list[object]]:
    for name, mask_name in _VOLUMES.items():
        scan = read_scan(data / name)
        truth = read_mask((data / name).with_name(mask_name), scan) if mask_name else None
        own = judged(scan, truth)
        given = [judged(scan, truth, given=True)] if truth else []
        said = [
            f"{one.answer} {one.probabilities[one.answer]:.1%}" if one.answer else one.reason
            for one in (own, *given)
        ]
        yield [
            name,
            scan.volume.depth(),
            *[*said, ""][:2],
            f"{own.dice:.2f}" if truth else "",
            f"{own.seconds:.1f} s",
        ]


def record(items: Sequence[Item], own: list[Result]) -> None:
    scored = [(item, result) for item, result in zip(items, own, strict=True) if result.probabilities]
    predictions = Predictions(
        CLASSES,
        np.array([CLASSES.index(item.label) for item, _ in scored]),
        np.array([list(result.probabilities.values()) for _, result in scored]),
        np.array([item.group for item, _ in scored]),
    )
    missed = len(items) - len(scored)
    scored_on = (
        f"{len(scored)} slices of {len(set(predictions.groups))} new patients, own outline, made to answer"
    )
    scored_on += f"; it outlined nothing on {missed} more" if missed else ""
    RECORD.save(bundled_path(RECORD_NAME), Record(bundled_version(), score(predictions), scored_on), {})


def score_models(data: Path, part: str = "test", *, recording: bool = False) -> None:
    threadpool_limits(1)
    items = [item for item in tumour_slices(data) if item.part == part]
    given, own = (judged_slices(items, given=each) for each in (True, False))
    if recording:
        record(items, own)
    print(f"Version {bundled_version()}. One slice takes {np.median([one.seconds for one in own]):.2f} s.")
    print_rows(["", "All", *CLASSES], new_patients(items, given, own))
    print_rows(
        ["Declined, own outline", "Slices"], Counter(one.reason for one in own if one.reason).most_common()
    )
    print_rows(["Images", "Count", "Outlined", "Given a type"], others(data, part))
    print_rows(["Volume", "Slices", "Own outline", "Its mask", "Dice", "Time"], volumes(data))
    header = ["Change", "Right, given outline", "Right, own outline", "Answered", "Dice"]
    print_rows(header, changed_images(items[::_CHANGED_EVERY]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument(
        "--part", choices=("test", "validation"), default="test", help="tune on validation only"
    )
    parser.add_argument("--record", dest="recording", action="store_true")
    score_models(**vars(parser.parse_args()))
