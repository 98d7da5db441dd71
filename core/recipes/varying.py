"""One recipe under several feature settings: the rows of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from core.base.errors import naming
from core.base.settings import changed, unknown
from core.recipes.recipe import Recipe


def variations(recipe: Recipe, vary: Mapping[str, Sequence[Any]]) -> list[Recipe]:
    """A recipe for each combination of values, named after it."""
    known = [key for each in recipe.features for key in each.__struct_fields__]
    with naming(f"recipe {recipe.name}"):
        for key in vary:
            if key not in known:
                raise unknown("feature setting", key, known)
        return [_with(recipe, dict(zip(vary, values, strict=True))) for values in product(*vary.values())]


def _with(recipe: Recipe, values: dict[str, Any]) -> Recipe:
    features = tuple(
        changed(each, **{key: value for key, value in values.items() if key in each.__struct_fields__})
        for each in recipe.features
    )
    words = [
        "+".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        for value in values.values()
    ]
    return replace(
        recipe, name=f"{recipe.name}: {', '.join(words)}" if words else recipe.name, features=features
    )
