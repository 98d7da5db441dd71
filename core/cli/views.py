"""Save a sheet of views of one slice, side by side.

A volume shows the slice where its mask is largest, or else its middle one.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError
from core.base.files import refuse_overwriting
from core.cli import privacy
from core.cli.options import describe
from core.cli.output import list_left_out
from core.datasets.dataset import Case, Reading
from core.datasets.loading import case_files, chosen_slice
from core.imaging.geometry import Plane
from core.io.masks import read_mask
from core.io.reading import read_scan
from core.views.catalogue import VIEWS
from core.views.presets import PRESETS, preset_named
from core.views.sheet import SheetStyle, save_sheet


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = describe(VIEWS)
    parser.add_argument("image", type=Path, metavar="IMAGE", help="an image, a volume or a series' folder")
    parser.add_argument("-o", "--output", type=Path, metavar="X.png", required=True)
    parser.add_argument("--mask", type=Path, metavar="M")
    parser.add_argument("--fill", action="store_true", help="fill the mask as well as outlining it")
    parser.add_argument("--preset", metavar="P", help=f"{', '.join(PRESETS)} (default: Overview)")
    parser.add_argument(
        "--view",
        action="append",
        default=[],
        metavar="V",
        help="one view, after the preset's or alone; repeat it",
    )
    parser.add_argument(
        "--series", default="", metavar="S", help="its number or name, where IMAGE holds several"
    )
    parser.add_argument(
        "--plane", type=str.lower, choices=[plane.value for plane in Plane], help="default: as acquired"
    )
    parser.add_argument("--slice", type=int, metavar="N", help="counted from 1")
    privacy.add_burned_in_text(parser)


def run(arguments: Namespace) -> None:
    preset = arguments.preset or ("" if arguments.view else "Overview")
    views = [*(preset_named(preset) if preset else ()), *map(VIEWS.from_text, arguments.view)]
    scan = read_scan(arguments.image, arguments.series)
    mask = read_mask(arguments.mask, scan) if arguments.mask else scan.mask
    case = Case("", arguments.image, arguments.mask)
    refuse_overwriting([arguments.output], case_files(case, with_mask=True))
    header, volume = scan.header, scan.volume
    privacy.refuse_burned_in_text(arguments.image, header, arguments)
    plane = Plane(arguments.plane or volume.plane)
    depth = volume.depth(plane)
    if plane is not volume.plane and volume.depth() == 1:
        raise UserError(f"{arguments.image}: is a single slice, so it has no {plane} plane")
    turned = replace(scan, volumes=(replace(volume, plane=plane),))
    number = chosen_slice(turned, mask, case, Reading()) + 1 if arguments.slice is None else arguments.slice
    if not 1 <= number <= depth:
        raise UserError(f"{arguments.image}: has no slice {number}; choose from 1 to {depth}")
    place = f"{plane.capitalize()} slice" if volume.geometry.has_orientation else "Slice"
    style = SheetStyle(
        window=header.window,
        inverted=header.inverted,
        masks="fill" if arguments.fill else "outline",
        synthetic=header.synthetic,
        heading=f"{place} {number} of {depth}" if depth > 1 else "",
    )
    save_sheet(arguments.output, volume.slice(number - 1, mask, plane), views, style)
    list_left_out(scan.problems)
