"""Outline lesions: a .png a slice and a .nii.gz a volume, empty where nothing is found.

Each is named as its image, and placed as the images lie under their common folder.
Where the images have masks, the mean Dice overlap with them is printed.
"""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import NamedTuple

from core.base.errors import UserError
from core.base.names import numbered
from core.base.threads import parallel_map
from core.base.words import counted
from core.cli import options
from core.cli.output import list_left_out, print_table
from core.datasets import names
from core.datasets.dataset import Case
from core.datasets.protecting import protect_inputs
from core.imaging.volume import Mask

_SLICE, _VOLUME = ".png", ".nii.gz"


class _Outcome(NamedTuple):
    found: bool
    dice: float | None
    is_unlike: bool


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--method",
        choices=("auto", "threshold"),
        default="auto",
        help="auto: the bundled networks, for contrast T1 (default). threshold: the iterative mean threshold",
    )
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)


def run(arguments: Namespace) -> None:
    from core.io.masks import write_mask
    from core.io.stamps import is_automatic_outline
    from core.opinion.bundled import BundledJudge
    from core.opinion.cases import load_case
    from core.opinion.outlining import outline_scan, screen_scan, threshold_scan
    from core.opinion.series import unlike
    from core.segmentation.network_files import load_networks
    from core.segmentation.overlap import dice

    dataset = options.open_input(arguments)
    cases = list({(case.image, case.series): case for case in dataset.cases}.values())
    stems = [arguments.output / stem for stem in output_stems(cases)]
    outputs = [Path(f"{stem}{suffix}") for stem in stems for suffix in (_SLICE, _VOLUME)]
    protect_inputs(outputs, dataset)
    for path in outputs:
        if path.exists() and not is_automatic_outline(path):
            raise UserError(
                f"{path}: may be someone's own outline, so it is kept; choose another output folder"
            )
    if arguments.method == "auto":
        load_networks()

    def outline(job: tuple[Case, Path]) -> _Outcome | str:
        case, stem = job
        try:
            scan, truth = load_case(case, dataset.reading)
        except UserError as error:
            return str(error)
        if arguments.method == "auto":
            screening = screen_scan(scan)
            is_unlike = bool(unlike(screening, scan.header, BundledJudge.kinds))
            mask = Mask.empty_like(scan.volume) if is_unlike else outline_scan(scan, screening).mask
        else:
            mask, is_unlike = threshold_scan(scan), False
        write_mask(
            Path(f"{stem}{_SLICE if scan.volume.depth() == 1 else _VOLUME}"), mask, scan, automatic=True
        )
        overlap = dice(mask.voxels, truth.voxels) if truth else None
        return _Outcome(bool(mask.voxels.any()), overlap, is_unlike)

    outcomes = list(parallel_map(outline, zip(cases, stems, strict=True), "Outlining"))
    unread = [outcome for outcome in outcomes if isinstance(outcome, str)]
    if len(unread) == len(cases):
        raise UserError(unread[0])
    _summarise(
        [(case, each) for case, each in zip(cases, outcomes, strict=True) if isinstance(each, _Outcome)]
    )
    list_left_out([*dataset.problems, *unread])


def output_stems(cases: Sequence[Case]) -> list[str]:
    """Relative paths with no suffix, distinct even where letter case is not."""
    images = [Path(os.path.abspath(case.image)) for case in cases]  # noqa: PTH100 (links keep their own names)
    shared = Counter(images)
    # Several series in one folder are told apart by their names.
    places = [
        image / PurePosixPath(case.name).name if shared[image] > 1 else image
        for case, image in zip(cases, images, strict=True)
    ]
    try:
        root = Path(os.path.commonpath([place.parent for place in places]))
    except ValueError as error:
        raise UserError("the images lie on different drives; outline each drive's on their own") from error
    whole = [place.relative_to(root) for place in places]
    short = [
        path.with_name(names.stem(path.name)) if place.is_file() else path
        for path, place in zip(whole, places, strict=True)
    ]
    clashes = Counter(str(path).casefold() for path in short)
    stems = [str(a if clashes[str(a).casefold()] == 1 else b) for a, b in zip(short, whole, strict=True)]
    return [
        stem + mark[len(stem.casefold()) :]
        for stem, mark in zip(stems, numbered(map(str.casefold, stems)), strict=True)
    ]


def _summarise(done: Sequence[tuple[Case, _Outcome]]) -> None:
    print(
        f"Wrote {counted(len(done), 'mask')}, {sum(not outcome.found for _, outcome in done):,} of them empty."
    )
    if unlike := sum(outcome.is_unlike for _, outcome in done):
        print(f"{unlike:,} of the images do not look like contrast T1, so nothing was outlined on them.")
    by_class = defaultdict(list)
    for case, outcome in done:
        if outcome.dice is not None:
            by_class[case.label].append(outcome.dice)
    if overlaps := [value for values in by_class.values() for value in values]:
        print(f"Mean Dice {fmean(overlaps):.3f} over {len(overlaps):,} with a mask.")
    if len(by_class) > 1:
        print_table(
            [[f"  {name or 'unlabelled'}", f"{fmean(by_class[name]):.3f}"] for name in sorted(by_class)]
        )
