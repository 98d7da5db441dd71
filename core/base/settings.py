"""Typed settings: one class gives the form, the recipe's keys, their checks and the help."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import inspect

from core.base.errors import UserError


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Fields are `Annotated[type, msgspec.Meta(description=..., ge=..., le=...)]`, each with a default.

    A type is bool, int, float, str, a Literal, or a tuple of one of these. Never None: TOML has none.
    """


AnySettings = TypeVar("AnySettings", bound=Settings)


@dataclass(frozen=True)
class Option:
    """One field, as a form or a help text needs it."""

    key: str
    title: str
    description: str
    default: Any
    kind: inspect.Type
    """Has `ge` and `le` for numbers, `values` for a Literal and `item_type` for a tuple."""


@cache
def options_of(settings_type: type[Settings]) -> list[Option]:
    info = inspect.type_info(settings_type)
    assert isinstance(info, inspect.StructType)
    options = []
    for field in info.fields:
        kind = field.type
        notes: dict[str, str] = {}
        if isinstance(kind, inspect.Metadata):
            notes = kind.extra_json_schema or {}
            kind = kind.type
        if isinstance(kind, inspect.LiteralType):
            # msgspec sorts the choices, and the order in which they were declared means something.
            kind = inspect.LiteralType(get_args(get_type_hints(settings_type)[field.name]))
        title = notes.get("title", field.name.replace("_", " ").capitalize())
        options.append(Option(field.name, title, notes.get("description", ""), field.default, kind))
    return options


def unknown(noun: str, name: object, known: Iterable[str]) -> UserError:
    """The error for a misspelt name, with the likely one."""
    choices = list(known)
    close = difflib.get_close_matches(str(name).lower(), choices, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from: {', '.join(choices) or 'nothing'}"
    return UserError(f"unknown {noun} '{name}'; {hint}")


def parse_settings(settings_type: type[AnySettings], values: Mapping[str, Any]) -> AnySettings:
    """Check values from a recipe, a form or the command line. Numbers may come as text, and lists as a+b."""
    options = {option.key: option for option in options_of(settings_type)}
    typed = dict(values)
    for key, value in values.items():
        if key not in options:
            raise unknown("setting", key, options)
        kind = options[key].kind
        if isinstance(kind, inspect.LiteralType) and str(value) not in map(str, kind.values):
            raise unknown(key, value, map(str, kind.values))
        if isinstance(kind, inspect.VarTupleType) and isinstance(value, str):
            typed[key] = list(filter(None, value.split("+")))
    try:
        return msgspec.convert(typed, settings_type, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(str(error).replace(" - at `$.", " for `")) from error


def changed(settings: AnySettings, **values: Any) -> AnySettings:
    """A checked copy with some values replaced."""
    return parse_settings(type(settings), msgspec.structs.asdict(settings) | values)
