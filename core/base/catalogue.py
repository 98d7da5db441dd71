"""Finding declarations by name. To add one, write a subclass in a module of the catalogue's package."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from core.base.errors import UserError, naming
from core.base.settings import Settings, parse_settings, unknown


class Declaration(Settings, frozen=True):
    """A view, feature set, selector or classifier: its fields are its settings, its docstring its help."""

    name: ClassVar[str]
    """As stored in recipes and saved files, so it never changes."""
    title: ClassVar[str]
    rank: ClassVar[int] = 50
    """Its place in menus, lowest first."""

    def to_table(self) -> dict[str, Any]:
        """Every setting, defaults too, so that a stored file keeps its meaning when a default changes."""
        return {"name": self.name, **msgspec.to_builtins(self)}


Declared = TypeVar("Declared", bound=Declaration)


class Catalogue(Generic[Declared]):
    def __init__(self, noun: str, base: type[Declared], package: str) -> None:
        self.noun = noun
        self._base = base
        self._package = package

    @cached_property
    def _by_name(self) -> dict[str, type[Declared]]:
        found = {
            declared
            for module in pkgutil.iter_modules(importlib.import_module(self._package).__path__)
            for declared in vars(importlib.import_module(f"{self._package}.{module.name}")).values()
            if inspect.isclass(declared) and issubclass(declared, self._base) and "name" in vars(declared)
        }
        return {each.name: each for each in sorted(found, key=lambda each: (each.rank, each.name))}

    def __iter__(self) -> Iterator[type[Declared]]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> type[Declared]:
        if name.lower() not in self._by_name:
            raise unknown(self.noun, name, self._by_name)
        return self._by_name[name.lower()]

    def from_table(self, table: Mapping[str, Any]) -> Declared:
        """The inverse of `to_table`. Settings that are left out take their defaults."""
        values = dict(table)
        name = values.pop("name", None)
        if not isinstance(name, str):
            raise UserError(f"a {self.noun} needs a 'name'")
        declared = self[name]
        with naming(f"{self.noun} {name}"):
            return parse_settings(declared, values)

    def from_text(self, text: str) -> Declared:
        """From `name` or `name:key=value,key=value`."""
        name, _, listed = text.partition(":")
        declared = self[name.strip()]
        table: dict[str, Any] = {"name": declared.name}
        for pair in filter(None, listed.split(",")):
            key, _, value = (part.strip() for part in pair.partition("="))
            table[key] = value
        return self.from_table(table)
