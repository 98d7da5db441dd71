"""Options that several commands share, made from the settings' own declarations."""

import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from msgspec import inspect

from core.base.catalogue import Catalogue
from core.base.settings import AnySettings, Option, Settings, options_of, parse_settings
from core.datasets.dataset import Dataset, Reading

_FLAGS = {"kind": "protocol", "mask_labels": "label", "keep": "classes"}


def add_settings(parser: ArgumentParser, settings_type: type[Settings], title: str) -> None:
    """One flag a field. Those that the user leaves out stay None."""
    group = parser.add_argument_group(title)
    for option in options_of(settings_type):
        flag = "--" + _FLAGS.get(option.key, option.key).replace("_", "-")
        text = option.description.replace("%", "%%")
        if isinstance(option.kind, inspect.BoolType):
            group.add_argument(flag, dest=option.key, action="store_const", const=True, help=text)
        elif isinstance(option.kind, inspect.VarTupleType):
            group.add_argument(flag, dest=option.key, action="extend", type=_items, metavar="A,B", help=text)
        else:
            default = f" (default: {option.default})" if option.default != "" else ""
            group.add_argument(flag, dest=option.key, metavar=_placeholder(option), help=text + default)


def given(arguments: Namespace, settings_type: type[Settings]) -> dict[str, Any]:
    values = {key: getattr(arguments, key) for key in settings_type.__struct_fields__}
    return {key: value for key, value in values.items() if value is not None}


def settings_from(arguments: Namespace, settings_type: type[AnySettings]) -> AnySettings:
    return parse_settings(settings_type, given(arguments, settings_type))


def add_input(parser: ArgumentParser) -> None:
    """INPUT: one image or series, or a data set."""
    parser.add_argument(
        "inputs", metavar="INPUT", type=Path, nargs="+", help="an image, a series or a data set"
    )
    parser.add_argument("--mask", type=Path, help="the mask of a single image or series")
    add_settings(parser, Reading, "reading")


def open_input(arguments: Namespace) -> Dataset:
    from core.datasets.opening import open_dataset

    return open_dataset(
        arguments.inputs, settings_from(arguments, Reading), mask=getattr(arguments, "mask", None)
    )


def add_computing(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache", dest="use_cache", action="store_false", help="neither read nor keep features"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="work on the Dask cluster at this address")


def describe(*catalogues: Catalogue[Any]) -> str:
    """For --help: every declaration with its settings and their defaults."""
    lines = []
    for catalogue in catalogues:
        lines.append(f"{catalogue.noun}s, as NAME or NAME:key=value,key=value:")
        for declared in catalogue:
            settings = [f"{option.key}={_typed(option)}" for option in options_of(declared)]  # type: ignore[arg-type]
            text = f"{declared.name:17} {declared.title}" + (f": {', '.join(settings)}" if settings else "")
            lines += textwrap.wrap(
                text, 100, initial_indent="  ", subsequent_indent=" " * 20, break_on_hyphens=False
            )
        lines.append("")
    return "\n".join(lines)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _placeholder(option: Option) -> str:
    if isinstance(option.kind, inspect.LiteralType):
        return "|".join(map(str, option.kind.values))
    return "NAME" if isinstance(option.kind, inspect.StrType) else "N"


def _typed(option: Option) -> str:
    """The default as a user would type it, then the other choices."""
    if isinstance(option.default, tuple):
        return "+".join(map(str, option.default))
    others = option.kind.values if isinstance(option.kind, inspect.LiteralType) else ()
    return "|".join(str(value).lower() for value in dict.fromkeys([option.default, *others]))
