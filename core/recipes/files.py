"""Recipes as TOML files: those that ship with the program, and users' own."""

import tomllib
from pathlib import Path

import tomli_w

import resources
from core.base.errors import UserError, naming
from core.base.files import replacing
from core.base.settings import unknown
from core.recipes.recipe import Recipe

MAX_RECIPE_BYTES = 2**20
_BUILT_IN = resources.FOLDER / "recipes"


def recipe_names() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_recipe(name_or_path: str | Path) -> Recipe:
    path = Path(name_or_path)
    if str(name_or_path).lower() in recipe_names():
        path = _BUILT_IN / f"{str(name_or_path).lower()}.toml"
    elif not path.suffix and not path.is_file():
        raise unknown("recipe", name_or_path, recipe_names())
    with naming(path):
        try:
            if path.stat().st_size > MAX_RECIPE_BYTES:
                raise UserError("is larger than a recipe's limit of 1 MB")
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise UserError(f"cannot be read: {error.strerror}") from error
        except ValueError as error:
            raise UserError(f"is not TOML in UTF-8: {error}") from error
        return Recipe.from_table({"name": path.stem} | table)


def save_recipe(path: Path, recipe: Recipe) -> None:
    with replacing(path) as scratch:
        scratch.write_text(tomli_w.dumps(recipe.to_table()), encoding="utf-8")
