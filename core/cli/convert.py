"""Write one .nii.gz a series, in real-world values and geometry. Repeated positions make a fourth axis.

A DICOM SEG or RTSTRUCT among them is written on the grid of each series that it outlines.
The files hold nothing else, and their names hold only a series' number, modality and key.
"""

import hashlib
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.base.errors import UserError
from core.base.files import refuse_overwriting
from core.cli import privacy
from core.cli.output import list_left_out
from core.io.formats import IMAGE_SUFFIXES, Format
from core.io.masks import read_mask, write_mask
from core.io.nifti import write_nifti
from core.io.reading import read_source
from core.io.sources import Source, find_sources

_LONGEST_NAME = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a file, folder, DICOMDIR or zip")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    parser.add_argument(
        "--keep-names",
        action="store_true",
        help="put series descriptions and file names, which may identify a patient, into the new names",
    )
    privacy.add_burned_in_text(parser)


def run(arguments: Namespace) -> None:
    found = find_sources(arguments.path).or_error()
    outputs = {
        source: arguments.output / _file_name(source, arguments.keep_names) for source in found.sources
    }
    inputs = [file for source in found.sources for file in source.files]
    refuse_overwriting(outputs.values(), inputs)
    problems, failures = list(found.problems), []
    unplaced = {path: f"{path}: outlines none of the series" for path in found.masks}
    for source, output in outputs.items():
        try:
            if source.header.burned_in_text and not arguments.allow_burned_in_text:
                raise UserError(
                    f"{source.path}: series {source.name} declares text burned into its pixels, "
                    "which may name the patient; --allow-burned-in-text writes it anyway"
                )
            scan = read_source(source)
        except UserError as error:
            failures.append(str(error))
            continue
        write_nifti(output, scan.volumes, scan.header.synthetic)
        print(f"{output}  from {source.name if source.format is Format.DICOM else source.content}")
        for note in scan.notes:
            print(f"{output.name}: {note}", file=sys.stderr)
        problems += scan.problems
        for number, path in enumerate(found.masks if scan.is_dicom else [], start=1):
            try:
                mask = read_mask(path, scan)
            except UserError as error:
                if path in unplaced:
                    unplaced[path] = str(error)
                continue
            mask_output = output.with_name(output.name.replace(".nii.gz", f"-mask-{number}.nii.gz"))
            refuse_overwriting([mask_output], inputs)
            write_mask(mask_output, mask, scan)
            print(f"{mask_output}  from {path}")
            unplaced.pop(path, None)
        del scan  # Or two would be in memory at once.
    if len(failures) == len(outputs):
        raise UserError(failures[0])
    list_left_out(list(dict.fromkeys([*problems, *failures, *unplaced.values()])))


def _file_name(source: Source, keep_names: bool) -> str:
    """The key keeps two studies that go into one folder from replacing each other."""
    if source.format is Format.DICOM:
        stem, key = f"series-{source.summary.number:03}-{source.header.modality[:8]}", source.series
    else:
        stem, key = (
            "image",
            hashlib.sha256(os.fsencode(source.path.resolve() / source.series)).hexdigest()[:12],
        )
    if keep_names:
        stem = re.sub(f"({'|'.join(map(re.escape, IMAGE_SUFFIXES))})$", "", source.name, flags=re.IGNORECASE)
    return "-".join([*re.findall(r"\w+", stem[:_LONGEST_NAME]), key]) + ".nii.gz"
