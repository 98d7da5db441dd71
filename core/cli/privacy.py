"""The guard of the commands that save a scan's pixels."""

from argparse import ArgumentParser, Namespace

from core.base.errors import UserError
from core.imaging.scan import Header


def add_burned_in_text(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--allow-burned-in-text",
        action="store_true",
        help="also save a series that declares text in its pixels",
    )


def refuse_burned_in_text(name: object, header: Header, arguments: Namespace) -> None:
    if header.burned_in_text and not arguments.allow_burned_in_text:
        raise UserError(
            f"{name}: declares text burned into its pixels, which may name the patient; "
            "--allow-burned-in-text draws it anyway"
        )
