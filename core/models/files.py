"""A model's file: its recipe, card and training features."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from core.base.archive import ArchiveFormat
from core.base.errors import UserError, naming
from core.datasets.dataset import Reading
from core.evaluation.run import Fit
from core.models.model import Card, Model
from core.recipes.recipe import Recipe

MODEL_SUFFIX = ".cxmodel"


class _Document(msgspec.Struct):
    recipe: dict[str, Any]
    reading: Reading
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    seed: int
    card: Card
    fit: Fit


_FORMAT = ArchiveFormat("model", 1, _Document)
_ARRAYS = ("values", "labels", "groups", "folds", "signatures")


def save_model(path: Path, model: Model) -> None:
    document = _Document(
        model.recipe.to_table(),
        model.reading,
        model.classes,
        model.columns,
        model.seed,
        msgspec.structs.replace(model.card, data=""),
        model.settled(),
    )
    _FORMAT.save(path, document, {name: getattr(model, name) for name in _ARRAYS})


def load_model(path: Path) -> Model:
    document, arrays = _FORMAT.load(path)
    with naming(path):
        rows = (document.card.images,)
        whole = set(arrays) == set(_ARRAYS) and all(array.shape[:1] == rows for array in arrays.values())
        if not whole or arrays["values"].shape[1:] != (len(document.columns),):
            raise UserError("is damaged: its training features do not match its card")
        indices = ((document.fit.selected, document.columns), (arrays["labels"], document.classes))
        if not all(len(used) and np.isin(used, range(len(named))).all() for used, named in indices):
            raise UserError("is damaged: it refers to features or classes that it does not have")
        content: dict[str, Any] = msgspec.structs.asdict(document) | arrays
        content["recipe"] = Recipe.from_table(document.recipe)
        return Model(**content)
